"""Charts of attempts, of their causes, and of what failures cost. They read on light and dark pages alike."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from prompt2loop.charts.figure import AFTER, BAD, BEFORE, OTHER, attempt_bars, caption, error_bars, figure, plain
from prompt2loop.diagnose.results import Diagnosis, Failure, Health
from prompt2loop.intervals import Interval
from prompt2loop.shrink import Study
from prompt2loop.wording import counted

_MOST_CAUSES = 10
_ENDINGS = {
    "truncated": "The reply was cut off",
    "refused": "The model refused",
    "provider": "The call failed",
    "checker": "A check crashed",
    "seconds": "Time ran out",
    "": "The checker",
}
_ROW_HEIGHT = 58
_MUTED = "#858b94"  # reads on light and dark
_COLOURS = {
    Diagnosis.MISSING_FEEDBACK: BEFORE,
    Diagnosis.MISSING_CONTEXT: AFTER,
    Diagnosis.INFRASTRUCTURE: "#2a9d8f",
    Diagnosis.UNKNOWN: OTHER,
}


def retries_chart(study: Study) -> Any:
    """The checks behind the failed attempts, before and after."""
    before, after = study.before.failed_checks(), study.after.failed_checks()
    causes = [name for name, _ in (before + after).most_common(_MOST_CAUSES)]
    labels = [plain(study.checks.get(name) or _ENDINGS.get(name, name), 56) + "  " for name in causes]
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": [counts[cause] for cause in causes],
            "y": list(range(len(causes))),
            "texttemplate": "%{x:,}",
            "textposition": "outside",
            "cliponaxis": False,
            "marker": {"color": colour, "cornerradius": 3},
            "hoverinfo": "skip",
        }
        for name, colour, counts in (("Before", BEFORE, before), ("After", AFTER, after))
    ]
    return figure(
        bars,
        height=80 + 42 * max(1, len(causes)),
        annotations=[
            caption("<b>Failed attempts, by the rule that was broken</b>" if causes else "No attempt failed.")
        ],
        xaxis={"visible": False},
        yaxis={"tickvals": list(range(len(causes))), "ticktext": labels, "autorange": "reversed"},
    )


def logged_attempts_chart(health: Health) -> Any:
    bars = attempt_bars("logged", AFTER, health.passed_at, health.gave_up, max(health.passed_at, default=1))
    title = caption("<b>Trials, by the attempt that passed</b> (logged)")
    return figure([bars], height=260, annotations=[title], yaxis={"visible": False}, bargap=0.45)


def health_chart(health: Health) -> Any:
    """Mean attempts over time, with the start of a drift marked."""
    periods = health.periods
    line = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": [_moment(period.start) for period in periods],
        "y": [period.mean_attempts for period in periods],
        "error_y": error_bars([Interval(period.mean_attempts, period.low, period.high) for period in periods]),
        "customdata": [period.trials for period in periods],
        "line": {"color": AFTER},
        "hovertemplate": "%{y:.2f} attempts over %{customdata:,} trials<extra>%{x}</extra>",
    }
    labels, shapes = [caption("<b>Mean attempts over time</b> (logged, UTC, with 95% intervals)")], []
    if drift := health.drift:
        at = {"x0": _moment(drift.since), "x1": _moment(drift.since), "y0": 0, "y1": 1, "yref": "paper"}
        shapes.append({"type": "line", "line": {"color": BAD, "dash": "dot"}, **at})
        text = f"Up from {drift.before:.2f} to {drift.after:.2f}" + (
            f":<br>{plain(drift.cause, 40)}" * bool(drift.cause)
        )
        place = {"x": _moment(drift.since), "y": 1, "yref": "paper", "xanchor": "right", "yanchor": "top"}
        labels.append({"text": text, "showarrow": False, "align": "right", "font": {"color": BAD}, **place})
    return figure([line], height=300, annotations=labels, shapes=shapes, xaxis={"showgrid": False})


def _moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S}"


def cost_chart(failures: Sequence[Failure], selected: str, largest: float) -> dict[str, Any]:
    """Each row is a title, a bar and a caption. `largest` keeps one scale from page to page.

    It is a plain dict, since plotly's validation would take longer than a click should.
    """
    rows = list(range(len(failures)))
    largest = largest or 1
    shared = {"type": "bar", "orientation": "h", "y": rows, "customdata": [each.id for each in failures]}
    # A full-width bar behind each row takes the click, so that a failure that costs little can be chosen too.
    targets = {
        "x": [largest * 1.06] * len(rows),
        "base": -largest * 0.03,
        "width": 0.96,
        "marker": {"color": [f"rgba(59,130,214,{0.12 if each.id == selected else 0})" for each in failures]},
        "hoverinfo": "none",
    }
    bars = {
        "x": [each.cost for each in failures],
        "width": 0.12,
        "marker": {"color": [_COLOURS[each.diagnosis] for each in failures], "cornerradius": 3},
        "hoverinfo": "skip",
    }
    labels = []
    for row, failure in enumerate(failures):
        about = f"{failure.diagnosis} · {counted(failure.count, 'run')}"
        labels += [
            _label(plain(failure.title.replace("`", ""), 54), 0, row - 0.25, "left"),
            _label(about, 0, row + 0.24, "left") | {"font": {"color": _MUTED}},
            _label(f"<b>{failure.cost_text}</b>", largest, row + 0.24, "right"),
        ]
    hidden = {"visible": False, "fixedrange": True}
    return {
        "data": [shared | targets, shared | bars],
        "config": {"displayModeBar": False},
        "layout": {
            "height": _ROW_HEIGHT * len(rows),
            "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
            "barmode": "overlay",
            "showlegend": False,
            "dragmode": False,
            "xaxis": hidden | {"range": [-largest * 0.03, largest * 1.03]},
            "yaxis": hidden | {"range": [len(rows) - 0.5, -0.5]},
            "annotations": labels,
        },
    }


def _label(text: str, x: float, y: float, anchor: str) -> dict[str, Any]:
    return {"text": text, "x": x, "y": y, "xanchor": anchor, "showarrow": False, "borderpad": 0}
