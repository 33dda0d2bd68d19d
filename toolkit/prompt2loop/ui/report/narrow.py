"""The main chart for a phone: the same figures as bars in one column, each under its label."""

from prompt2loop.charts.figure import AFTER, BEFORE, OTHER
from prompt2loop.shrink import Study, StudyStep
from prompt2loop.ui.style import Html, group, heading, html, join, source


def narrow_overview(study: Study) -> Html:
    def bar(step: StudyStep, share: float, text: str) -> Html:
        colour = BEFORE if step is study.before else AFTER if step is study.after else OTHER
        return html('<div class="bar"><i style="width:{:.0%};background:{}"></i>{}</div>', share * 0.55, colour, text)

    def row(label: str, *parts: Html) -> Html:
        return html("<div>{}{}</div>", label, join(parts))

    def attempt(number: int | None) -> Html:
        bars = (
            bar(step, counts[name][number] / max(1, step.tasks), f"{counts[name][number]:,} {name}")
            for name, step in sides.items()
        )
        return row(f"Attempt {number}" if number else "Gave up", *bars)

    def size(step: StudyStep) -> Html:
        successes = f"{step.successes} of {step.tasks} {'right' if study.graded else 'passed'}"
        return row(
            f"After: {step.title}" if step is study.after else step.title,
            bar(step, step.prompt_tokens / longest, f"{step.prompt_tokens:,} prompt tokens"),
            source(f"{successes}, {step.mean_attempts.value:.2f} attempts a task"),
        )

    sides = {"before": study.before, "after": study.after}
    counts = {name: step.attempts_to_pass() for name, step in sides.items()}
    numbers = sorted({number for each in counts.values() for number in each if number})
    longest = max(1, *(step.prompt_tokens for step in study.steps))
    return group(
        group(heading("Tasks, by the attempt that passed"), *map(attempt, [*numbers, None])),
        group(heading("Each step"), *map(size, study.steps)),
        source(study.provenance),
    )
