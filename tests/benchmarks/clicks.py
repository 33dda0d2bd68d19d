"""How long a click in the workbench takes with 500 rules and 100,000 runs loaded.

    python -m tests.benchmarks.clicks [--runs 100000] [--browser] [--db FILE]

The log is synthetic. In the kernel, a click is the CPU time from the browser's message until the step is drawn. With
--browser it is also the wall time in real JupyterLab, from the press until the frame after the page's last change.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import prompt2loop as p2l
from prompt2loop.ui.workbench.parts.prompt_view import PromptView
from tests.benchmarks.scale import PROMPT, RULES, seconds_for, write_log
from tests.ui.user import User

RULE_COUNT = 500
REPEATS = 5
STEPS = ("rules", "failures", "checker", "shrink", "export")

_STOPWATCH = """() => {
  const watch = (window.stopwatch = { pressed: 0, changed: 0 });
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, (e) => (watch.pressed = e.timeStamp), true);
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => (watch.changed = performance.now()))))
    .observe(document.querySelector(".p2l-workbench"), { subtree: true, childList: true, attributes: true });
}"""
_SETTLED = "stopwatch.changed > stopwatch.pressed && performance.now() - stopwatch.changed > 2000"


def build(db, runs):
    facts = (f"- Shelf {n} of the depot holds item K{n * 7}.\n" for n in range(RULE_COUNT - 1 - len(RULES)))
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "calls.jsonl")
        write_log(log, runs)
        p2l.Audit.from_text(PROMPT + "\n## Stock\n\n" + "".join(facts), log, db=db).close()


def in_the_kernel(audit):
    """Yields each click's name and a function that makes it."""
    user = User(audit, "load")
    for step in STEPS:
        yield f"first visit to {step}", lambda step=step: user.go(step)
    for number in range(REPEATS):
        user.go("rules")
        [view], rule = user.find(PromptView), audit.rules[number + 1].id
        yield "select a rule", lambda rule=rule: user.go("rules", rule)
        relabel = {"action": "relabel", "rule": rule, "kind": "judgement"}
        yield "relabel a rule", lambda view=view, relabel=relabel: user.send(view, relabel)
        yield "undo", lambda: user.press("Undo")
        yield "pin a rule", lambda: user.press("Pin")
        user.press("Undo")

        yield "return to failures", lambda: user.go("failures")
        yield "choose a failure", lambda: user.press("›")
        yield "relabel a run", lambda: user.press("Mark as")
        audit.undo()
        user.open_tab("Runs")
        yield "filter the runs", lambda: user.choose("Which runs", "failed")
        user.open_tab("By cost")

        yield "return to checker", lambda: user.go("checker")
        check = audit.checks[number].name
        yield "select a check", lambda check=check: user.go("checker", check)
        yield "switch a check off", lambda check=check: user.choose(f"Use {check}", False)
        audit.undo()


def in_the_browser(notebook):
    for step in STEPS:
        yield f"first visit to {step}", lambda step=step: notebook.step(step.capitalize())
    keyboard = notebook.page.keyboard
    for number in range(REPEATS):
        rules = notebook.step("Rules")
        yield "select a rule", rules.locator(".p2l-rule").nth(number + 1).click
        yield "relabel a rule", lambda: keyboard.press("j")
        yield "undo", lambda: keyboard.press("u")
        yield "return to failures", lambda: notebook.step("Failures")
        yield "choose a failure", notebook.page.get_by_title("Next failure").click
        checker = notebook.step("Checker")
        yield "select a check", checker.locator("tbody tr").nth(number).click
        yield "switch a check off or on", checker.get_by_role("checkbox").nth(number).click
        yield "switch a check off or on", checker.get_by_role("checkbox").nth(number).click


def time_in_the_browser(db):
    from tests.browser.lab import Notebook, chromium, jupyterlab

    with tempfile.TemporaryDirectory() as home, jupyterlab(Path(home)) as lab, chromium() as browser:
        page = browser.new_context(viewport={"width": 1366, "height": 1000}).new_page()
        notebook = Notebook(lab, page, "clicks")
        notebook.open(f"import prompt2loop as p2l\np2l.Audit(db={str(db)!r})")
        page.evaluate(_STOPWATCH)
        for name, click in in_the_browser(notebook):
            click()
            page.wait_for_function(_SETTLED, polling=500)
            yield name, page.evaluate("stopwatch.changed - stopwatch.pressed") / 1000
        notebook.close()


def report(title, timings):
    by_click = {}
    for name, seconds in timings:
        by_click.setdefault(name, []).append(seconds * 1000)
    print(f"{title:32}median  slowest")
    for name, times in by_click.items():
        print(f"  {name:28}{statistics.median(times):8.0f} {max(times):8.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=100_000)
    parser.add_argument("--browser", action="store_true", help="also measure in JupyterLab, with Chromium")
    parser.add_argument("--db", type=Path, help="keep the audit in this file, so that a second run need not build it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db = (options.db or Path(folder, "clicks.audit.db")).absolute()
        if not db.exists():
            build(db, options.runs)
        audit = p2l.Audit(db=db)
        print(f"{len(audit.rules)} rules, {len(audit.checks)} checks, {audit.logs.read:,} runs. The target is 300 ms.")
        report("Kernel, ms of CPU", ((name, seconds_for(click)) for name, click in in_the_kernel(audit)))
        audit.close()
        if options.browser:
            report("Browser, ms", time_in_the_browser(db))


if __name__ == "__main__":
    main()
