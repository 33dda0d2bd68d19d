"""Charts of a study's steps: the size of each prompt beside what it achieved."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any, NamedTuple

from prompt2loop.charts.figure import AFTER, BEFORE, OTHER, Spec, attempt_bars, caption, error_bars, figure, plain
from prompt2loop.intervals import Interval

_BARS_HEIGHT, _GAP, _ROW_HEIGHT = 170, 95, 40
_SHAPES = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x", "star", "pentagon", "hourglass")


class Rung(NamedTuple):
    """One step's figures."""

    title: str
    prompt_tokens: int
    has_feedback: bool
    passed_at: Mapping[int | None, int]  # tasks by the attempt that passed; those that gave up are under None
    attempts: Interval
    passes: Interval
    successes: Interval
    cost: Interval | None  # of a success


class Ladder(NamedTuple):
    """A study's figures. The named rungs are among `rungs`, and `after` may be either of the others."""

    rungs: Sequence[Rung]
    before: Rung
    after: Rung
    contender: Rung
    most_attempts: int
    graded: bool
    unit: str
    source: str


class _Column(NamedTuple):
    title: str
    form: str  # a format that Python and d3 read alike
    values: Sequence[Interval | None]
    limits: tuple[float, float]
    sign: str = ""

    def text(self, value: float) -> str:
        return f"{self.sign}{value:{self.form}}"

    def describe(self, found: Interval | None) -> str:
        return f"{self.text(found.value)} ({self.text(found.low)} to {self.text(found.high)})" if found else "none"

    def visible(self) -> list[Interval | None]:
        """The intervals, cut at the edge of the axis."""
        return [found and found._replace(high=min(found.high, self.limits[1])) for found in self.values]


def overview_chart(study: Ladder) -> Any:
    """Attempts before and after, over a row for each step."""
    steps = study.rungs
    height = _BARS_HEIGHT + _GAP + _ROW_HEIGHT * len(steps)
    ladder_top = _ROW_HEIGHT * len(steps) / height
    other = ("After: what is recommended", AFTER, study.after.passed_at)
    if study.after is study.before:
        other = (f"Not recommended: {plain(study.contender.title, 36)}", OTHER, study.contender.passed_at)
    data = [
        attempt_bars(name, colour, counts, counts.get(None, 0), study.most_attempts)
        for name, colour, counts in (
            ("Before: the original, blind retry", BEFORE, study.before.passed_at),
            other,
        )
    ]
    # It starts to the right of the rows' labels, where a laptop's notebook has room for no more.
    lines = textwrap.wrap(plain(f"{study.source} Lines are 95% intervals.", 400), 70)
    source, below = "<br>".join(lines), 36 + 17 * len(lines)
    labels = [caption("<b>Tasks, by the attempt that passed</b>"), caption(f"<i>{source}</i>", y=0, above=False)]
    axes: Spec = {
        "yaxis": {"visible": False, "domain": [1 - _BARS_HEIGHT / height, 1]},
        "yaxis2": {
            "domain": [0, ladder_top],
            "anchor": "x2",
            "range": [len(steps) - 0.5, -0.7],
            "tickvals": list(range(len(steps))),
            "ticktext": [_row_label(study, step) for step in steps],
            "showgrid": False,
            "zeroline": False,
        },
    }

    sizes = [Interval(*[step.prompt_tokens] * 3) for step in steps]
    columns = [_Column("Prompt tokens", ",.0f", sizes, (0, 1.35 * max(1, *(size.value for size in sizes))))]
    columns += _measures(study, steps)
    for index, measure in enumerate(columns):
        left, axis = index / len(columns), index + 2
        data.append(_column(study, measure, bars=index == 0) | {"xaxis": f"x{axis}", "yaxis": "y2"})
        labels.append(caption(f"<b>{'<br>'.join(measure.title.split(' ', 1))}</b>", left, ladder_top))
        low, high = measure.limits
        room = 0 if index == 0 else (high - low) * 0.14
        domain = [left, left + 0.92 / len(columns)]
        ticks = {"tickvals": [low, high] if index else [], "showticklabels": False, "zeroline": False}
        axes[f"xaxis{axis}"] = {"domain": domain, "anchor": "y2", "range": [low - room, high + room], **ticks}
    margin = {"l": 8, "r": 16, "t": 70, "b": below}
    legend = {"orientation": "h", "x": 0, "y": 1 + 30 / height, "yanchor": "bottom"}
    return figure(
        data, height=height + 70 + below, annotations=labels, margin=margin, legend=legend, bargap=0.35, **axes
    )


def size_chart(study: Ladder) -> Any:
    """Prompt tokens against each measure, for the steps that have feedback, with `before` as the mark to beat."""
    steps = _sized(study)
    measures = _measures(study, steps)
    data, labels = [], []
    axes: Spec = {}
    for index, measure in enumerate(measures):
        left, axis = index / len(measures), "" if index == 0 else index + 1
        data.append(
            _points(study, steps, measure)
            | {"x": [step.prompt_tokens for step in steps], "y": [found and found.value for found in measure.values]}
            | {"error_y": error_bars(measure.visible()), "xaxis": f"x{axis}", "yaxis": f"y{axis}"}
        )
        labels.append(caption(f"<b>{measure.title}</b>", left + 0.03))
        domain = [left + 0.03, left + 0.84 / len(measures)]
        along = {"title": {"text": "prompt tokens"}, "rangemode": "tozero", "showgrid": False}
        up = {"range": measure.limits, "tickformat": measure.form, "tickprefix": measure.sign, "nticks": 6}
        axes |= {f"xaxis{axis}": {"domain": domain, "anchor": f"y{axis}", **along}}
        axes |= {f"yaxis{axis}": {"anchor": f"x{axis}", **up}}
    key = {"type": "scatter", "mode": "markers", "x": [None], "y": [None]}
    data += [key | {"name": plain(step.title, 44), "marker": _markers(study, [step])} for step in steps]
    legend = {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom", "itemclick": False}
    return figure(data, height=310 + 10 * len(steps), annotations=labels, legend=legend, **axes)


def _measures(study: Ladder, steps: Sequence[Rung]) -> list[_Column]:
    priced = study.unit == "dollars"
    costs = [step.cost for step in steps]
    known = [found for found in costs if found] or [Interval(1, 1, 1)]
    # One very wide interval must not squeeze all the others into a corner.
    dearest = min(max(found.high for found in known), 1.5 * max(found.value for found in known))
    digits = max(2, 1 - math.floor(math.log10(min(found.value for found in known)))) if priced else 0
    most = max(2, study.most_attempts)
    right = [_Column("Right answers", ".0%", [step.successes for step in steps], (0, 1))] if study.graded else []
    cost_title = f"{study.unit.capitalize()} per {'right' if study.graded else 'pass'}"
    return [
        _Column("Mean attempts", ".2f", [step.attempts for step in steps], (1, most)),
        _Column("Pass the checks", ".0%", [step.passes for step in steps], (0, 1)),
        *right,
        _Column(cost_title, f",.{digits}f", costs, (0, dearest), "$" if priced else ""),
    ]


def _column(study: Ladder, measure: _Column, *, bars: bool) -> Spec:
    column: Spec = _points(study, study.rungs, measure) | {
        "x": [found and found.value for found in measure.values],
        "y": list(range(len(study.rungs))),
        "text": [measure.text(found.value) if found else "" for found in measure.values],
    }
    if not bars:
        return column | {"mode": "markers+text", "textposition": "top center", "error_x": error_bars(measure.visible())}
    del column["mode"]
    marker = {"color": column["marker"]["color"], "cornerradius": 3}
    look = {"orientation": "h", "width": 0.42, "textposition": "outside", "constraintext": "none", "hoverinfo": "skip"}
    return column | {"type": "bar", "marker": marker, **look}


def _points(study: Ladder, steps: Sequence[Rung], measure: _Column) -> Spec:
    told = zip(steps, measure.values, strict=True)
    return {
        "type": "scatter",
        "mode": "markers",
        "marker": _markers(study, steps),
        "hovertext": [f"{plain(step.title)}<br>{measure.describe(found)}" for step, found in told],
        "hoverinfo": "text",
        "cliponaxis": False,
        "showlegend": False,
    }


def _markers(study: Ladder, steps: Sequence[Rung]) -> Spec:
    shapes = {id(step): shape for step, shape in zip(_sized(study), cycle(_SHAPES))}
    symbols = [shapes.get(id(step), "circle") for step in steps]
    return {"size": 9, "color": [_colour(study, step) for step in steps], "symbol": symbols}


def _sized(study: Ladder) -> list[Rung]:
    return [study.before, *(step for step in study.rungs if step.has_feedback)]


def _colour(study: Ladder, step: Rung) -> str:
    return BEFORE if step is study.before else AFTER if step is study.after else OTHER


def _row_label(study: Ladder, step: Rung) -> str:
    title = plain(step.title, 44)
    if step is study.after is study.before:
        return f"<b>{title.replace('Before', 'Before and after')}</b>  "
    if step is study.after:
        return f"<b>After: {title[:1].lower()}{title[1:]}</b>  "
    return f"<b>{title}</b>  " if step is study.before else f"{title}  "
