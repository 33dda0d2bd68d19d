"""A study as HTML, for the workbench and the report alike: its figures, tables, attempts and changes to the prompt."""

import json
from collections.abc import Callable, Iterable, Iterator

from prompt2loop.checks.runtime import text_of
from prompt2loop.prompts import split
from prompt2loop.records import Attempt, Message
from prompt2loop.shrink import GONE, Fate, RuleChange, Study, Task
from prompt2loop.shrink.accounts import Account
from prompt2loop.shrink.breakdown import Breakdown
from prompt2loop.shrink.steps import Ending, StudyStep
from prompt2loop.ui.style import (
    Html,
    Tone,
    block,
    bullets,
    code,
    excerpt,
    fold,
    group,
    heading,
    html,
    join,
    line,
    marked,
    note,
    paragraph,
    pieces,
    prose,
    scrolling,
    source,
    table,
    tag,
    tile,
)
from prompt2loop.wording import clip, counted, dollars, share

_TONES: dict[Fate, Tone] = {Fate.CHECKED: "good", Fate.PUT_BACK: "info", Fate.OVERRULED: "warn"}


def steps_table(study: Study) -> Html:
    rows = study.table()
    cells = ([_cell(value) for value in row.values()] for row in rows)
    return scrolling(table([name.capitalize() for name in rows[0]], cells, numbers=range(1, len(rows[0]))))


def unmeasured_rules(study: Study) -> Html:
    rules = bullets(f"Line {rule.line}: {clip(rule.statement, 160)}" for rule in study.unmeasured)
    return fold(f"{counted(len(study.unmeasured), 'rule')} that nothing measured", rules)


def breakdown_tables(breakdown: Breakdown) -> Html:
    def sizes(title: str, rows: Iterable[tuple[str, int]]) -> Html:
        cells = ([label, f"{tokens:,}", share(tokens, breakdown.tokens)] for label, tokens in rows)
        return table([title, "Tokens", "Share"], cells, numbers=(1, 2))

    both = [
        sizes("Where they are", breakdown.parts.items()),
        sizes("What each step would leave, at best", breakdown.reach),
    ]
    return block("beside", *map(group, both)) + source(f"Estimated. {breakdown.on_sections}")


def prompts_to_copy(study: Study) -> Html:
    unproven = fold("The promising but unproven prompt", code(study.promising.prompt)) if study.promising else ""
    return fold("The recommended prompt, to copy", code(study.prompt)) + unproven


def study_tiles(study: Study) -> Html:
    def cost(step: StudyStep) -> str:
        found = step.cost_per_success(dollars=study.unit == "dollars")
        return _cost(found.value, study) if found else "–"

    steps = (study.as_is, study.before, study.after)
    figures = {
        "Prompt tokens": [f"{step.prompt_tokens:,}" for step in steps],
        "Right answers" if study.graded else "Passed the checks": [f"{step.successes}/{step.tasks}" for step in steps],
        "Mean attempts": [f"{step.mean_attempts.value:.2f}" for step in steps],
        f"{study.unit.capitalize()} per {study.success_name}": [cost(step) for step in steps],
    }
    tiles = (
        tile(label, after, f"before {before} · as is {as_is}") for label, (as_is, before, after) in figures.items()
    )
    return block("tiles", *tiles) + bullets(study.notes)


def accounts_table(study: Study) -> Html:
    def cells(account: Account) -> list[object]:
        put_back = tag("put back", "info") if account.rule.id in study.put_back else ""
        rule = html("{} {}", prose(account.rule.statement, 110), put_back)
        return [rule, f"{account.retries:.2f}", _cost(account.retry_cost, study), _cost(account.prompt_cost, study)]

    if not study.accounts:
        return Html()
    title = heading("What each rule costs", source(f"{study.unit} a task, on the tasks that chose the prompt"))
    headings = ["Rule", "Retries", "Said when broken", "Said on every call"]
    return title + scrolling(table(headings, map(cells, study.accounts), numbers=(1, 2, 3)))


def task_input(task: Task) -> str:
    return task.input if isinstance(task.input, str) else text_of(task.input[-1])


def turn_text(message: Message) -> str:
    calls = (json.dumps(call.get("function", call), ensure_ascii=False) for call in message.get("tool_calls") or ())
    return "\n".join(filter(None, [text_of(message), *calls]))


def task_attempts(step: StudyStep, task: str) -> Html:
    outcome: Ending | None = next((each for each in step.outcomes if each.task == task), None)
    if outcome is None:
        return paragraph("This step stopped early." if step.stopped else "An outage ended this task here.", muted=True)
    ending = tag("passed", "good") if outcome.passed else tag(f"gave up: {outcome.gave_up}", "bad")
    graded = outcome.passed and outcome.correct is not None
    answer = tag("right answer", "good") if outcome.correct else tag("wrong answer", "bad")
    used = source(f"{counted(len(outcome.attempts), 'attempt')}, {counted(outcome.usage.tokens, 'token')}")
    return line(ending, answer if graded else "", used) + join(map(_attempt, outcome.attempts))


def _attempt(attempt: Attempt) -> Html:
    violations = attempt.verdict.violations
    text = turn_text({"content": attempt.output, "tool_calls": attempt.tool_calls})
    repairs = f"repaired in code: {', '.join(attempt.repairs)}" if attempt.repairs else ""
    return pieces(
        line(html("<b>Attempt {}</b>", attempt.number), source(repairs)),
        fold("What the model was told", excerpt(attempt.feedback)),
        code(marked(text, [violation.span for violation in violations])),
        block("bad toned", bullets(dict.fromkeys(map(str, violations)))) if violations else "",
        source(f"Changed unasked: {', '.join(attempt.unasked_changes)}") if attempt.unasked_changes else "",
    )


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}" if value >= 1 else f"{value:.6f}"
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def _cost(amount: float, study: Study) -> str:
    return dollars(amount) if study.unit == "dollars" else f"{amount:,.0f}"


def prompt_diff(study: Study, anchor: Callable[[str], str] | None = None) -> Html:
    """The original prompt with the removals struck out. Each opens to its reason, and to its checks.

    `anchor` gives the id of the place on the same page where a check's source stands.
    """
    contender = study.step(study.contender)
    warning = f"This is “{contender.title}”, which is not recommended." * (contender is not study.after)
    return note(warning, "warn") + block("changes", *_rows(study, anchor))


def _rows(study: Study, anchor: Callable[[str], str] | None) -> Iterator[Html]:
    prompt, position = study.before.prompt, 0
    changed = study.step(study.contender).prompt
    for change in study.changes:
        rule = change.rule
        *lines, marker = prompt[position : rule.start].split("\n")
        for between in filter(str.strip, lines):  # headings and tags, which go with their last rule
            yield block("muted", between if between.strip() in changed else html("<del>{}</del>", between))
        yield _changed(change, marker.lstrip(",; ") + rule.text, anchor)
        position = rule.end
    known = {change.rule.id for change in study.changes if change.fate not in GONE}
    kept = [change.rule.text for change in study.changes if change.fate not in GONE]
    for rule in split(changed):
        if rule.id not in known and not any(rule.text in each for each in kept):
            yield html('<div class="p2l-added"><ins>{}</ins> {}</div>', rule.text, tag("added", "info"))


def _changed(change: RuleChange, text: str, anchor: Callable[[str], str] | None) -> Html:
    if change.fate is Fate.KEPT:
        return html('<div title="{}">{}</div>', change.reason, text)
    links = [
        html('<a href="#{}"><code>{}</code></a>', anchor(name), name) if anchor else html("<code>{}</code>", name)
        for name in change.checks
    ]
    return html(
        '<details class="{}"><summary>{} {}</summary><p>Line {}. {} {}</p></details>',
        "p2l-removed" if change.fate in GONE else "",
        html("<del>{}</del>", text) if change.fate in GONE else text,
        tag(change.fate, _TONES.get(change.fate, "plain")),
        change.rule.line,
        change.reason,
        html("Checked by {}.", join(links, ", ")) if links else "",
    )
