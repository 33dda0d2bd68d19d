"""A real JupyterLab on loopback, and a notebook in it that Chromium drives."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

PATIENCE = 180  # seconds; reached only when something is broken, so it can suit the slowest machine

_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_CHROMIUM_FLAGS)
        yield browser
        browser.close()


@dataclass(frozen=True)
class Lab:
    url: str
    token: str
    root: Path


@contextmanager
def jupyterlab(home: Path) -> Iterator[Lab]:
    """A server that reads and writes nothing of the user's, and asks the internet for nothing."""
    root = home / "work"
    root.mkdir(parents=True, exist_ok=True)
    for plugin, values in _SETTINGS.items():
        file = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    folders = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "JUPYTER_CONFIG_DIR": "jupyter",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "IPYTHONDIR": "ipython",
        "PROMPT2LOOP_CONFIG": "config",
    }
    token = secrets.token_hex()
    environment = os.environ | {name: str(home / folder) for name, folder in folders.items()} | {"JUPYTER_TOKEN": token}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
        f"--ServerApp.root_dir={root}",
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log = home / "jupyter.log"
    with log.open("w") as output, subprocess.Popen(command, env=environment, stdout=output, stderr=output) as server:
        try:
            yield Lab(_address(server, home / "runtime", log), token, root)
        finally:
            server.terminate()


def _address(server: subprocess.Popen, runtime: Path, log: Path) -> str:
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for file in runtime.glob("jpserver-*.json"):
            if (text := file.read_text()).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")


class Notebook:
    """A notebook in a folder of its own, which is the kernel's working directory."""

    def __init__(self, lab: Lab, page: Page, name: str) -> None:
        self.lab, self.page, self.name = lab, page, name
        self.folder = lab.root / name
        self.folder.mkdir(exist_ok=True)
        self.foreign_requests: list[str] = []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("request", self._note_request)

    def open(self, *cells: str) -> None:
        """Open a notebook of these cells, and run them."""
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel)
        nbformat.write(notebook, self.folder / "audit.ipynb")
        self.page.goto(
            f"{self.lab.url}lab/workspaces/{self.name}/tree/{self.name}/audit.ipynb?reset&token={self.lab.token}"
        )
        self.run_all()

    def run_all(self) -> None:
        self.page.wait_for_function(_READY, polling=200)
        self.command("notebook:run-all-cells")
        errors = self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']", has_text="Traceback")
        expect(
            self.page.locator(".p2l-workbench:not(.jupyter-widgets-disconnected) h3").or_(errors).first
        ).to_be_visible()
        assert not errors.count(), errors.first.inner_text()

    def restart_kernel(self) -> None:
        self.page.evaluate(f"({_KERNEL})().restart()")

    def close(self) -> None:
        self.page.evaluate(f"({_KERNEL})()?.shutdown()")
        self.page.context.close()

    def command(self, name: str, **arguments: object) -> None:
        script = "([name, args]) => jupyterapp.commands.execute(name, args).then(() => null)"
        self.page.evaluate(script, [name, arguments])

    @property
    def workbench(self) -> Locator:
        return self.page.locator(".p2l-workbench").first

    def step(self, name: str) -> Locator:
        """Go to a step by its tab, and wait until it has said what it found."""
        self.workbench.locator(".p2l-path > .lm-TabBar").get_by_text(name).click()
        step = self.workbench.locator(f".p2l-step-{name.lower()}")
        expect(step.locator(".p2l-lead h3")).to_be_visible()
        return step

    def _note_request(self, request) -> None:
        if not request.url.startswith((self.lab.url, "blob:", "data:")):
            self.foreign_requests.append(request.url)


_KERNEL = "() => globalThis.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
_READY = """() => {
  const panel = globalThis.jupyterapp?.shell.currentWidget;
  return panel?.context?.isReady && panel.sessionContext.isReady && panel.sessionContext.kernelDisplayStatus === "idle";
}"""
