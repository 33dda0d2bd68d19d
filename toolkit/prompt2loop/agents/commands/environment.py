"""The environment of a command. A key can go by any name, so only the variables that are known to be safe pass."""

import os
import re
import sys
from pathlib import Path

from prompt2loop.masking import find_secrets

_NEEDED = re.compile(
    r"""
      HOME | USER | LOGNAME | SHELL | TZ | LANG | LANGUAGE | LC_\w+ | XDG_\w+_(?:HOME|DIRS?) | SSL_CERT_(?:FILE|DIR)
    | SYSTEMROOT | SYSTEMDRIVE | WINDIR | COMSPEC | PATHEXT | USERPROFILE | (?:LOCAL)?APPDATA | PROGRAM(?:DATA|FILES.*)
    | PYTHON(?:PATH|HOME|USERBASE) | VIRTUAL_ENV | CONDA_PREFIX | (?:PYENV|DOTNET)_ROOT | NODE_PATH | NVM_DIR
    | (?:JAVA|CARGO|RUSTUP|GEM|GRADLE_USER)_HOME | CLASSPATH | GEM_PATH | GO(?:PATH|ROOT|CACHE|MODCACHE)
    | CC | CXX | CPATH | (?:LD_|DYLD_)?LIBRARY_PATH | PKG_CONFIG_PATH | SDKROOT | DOCKER_(?:HOST|CONTEXT)
    """,
    re.VERBOSE | re.IGNORECASE,
)
# The same error must print the same text, or a loop cannot tell that it is stuck.
_STEADY = {"PYTHONHASHSEED": "0", "NO_COLOR": "1", "TERM": "dumb", "COLUMNS": "120"}
_PYTHON = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}


def search_path() -> str:
    """This Python's own tools come first: a notebook's kernel often runs without its environment being activated."""
    return os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])


def clean_environment(temporary: Path) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if _NEEDED.fullmatch(name) and not find_secrets(value)}
    folders = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
    return {**kept, **_STEADY, **_PYTHON, **folders, "PATH": search_path()}
