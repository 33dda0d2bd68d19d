"""Open JupyterLab on the user's own copy of the notebooks."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from prompt2loop.records import InputError
from prompt2loop.samples import bundled


def open_lab(folder: Path, options: Sequence[str]) -> int:
    first = copy_notebooks(folder)
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []  # as in most containers
    # The announcements and the check for updates would be the only requests to leave the machine.
    offline = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{first.name}"]
    command += [*offline, *as_root, *options]
    os.chdir(folder)
    if os.name != "nt":  # on Windows, exec would leave the server running behind a finished command
        os.execv(sys.executable, command)
    return subprocess.call(command)


def copy_notebooks(folder: Path) -> Path:
    """Add the notebooks that the folder lacks, and return the one to start with."""
    notebooks = sorted(bundled("notebooks").glob("*.ipynb"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in notebooks:
            if not (folder / notebook.name).exists():
                shutil.copyfile(notebook, folder / notebook.name)
    except OSError as error:
        raise InputError(f"Cannot copy the notebooks to {folder}: {error.strerror}. Give another folder.") from error
    return folder / notebooks[0].name
