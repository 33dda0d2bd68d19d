"""The failures as bars of cost. A plain dict, since plotly's validation would take longer than a click should."""

from collections.abc import Sequence
from html import escape
from typing import Any

from prompt2loop.diagnose.results import Diagnosis, Failure
from prompt2loop.wording import clip, counted

_ROW_HEIGHT = 58
_MUTED = "#858b94"  # reads on light and dark
_COLOURS = {
    Diagnosis.MISSING_FEEDBACK: "#e08214",
    Diagnosis.MISSING_CONTEXT: "#3b82d6",
    Diagnosis.INFRASTRUCTURE: "#2a9d8f",
    Diagnosis.UNKNOWN: "#8a9099",
}


def cost_chart(failures: Sequence[Failure], selected: str, largest: float) -> dict[str, Any]:
    """Each row is a title, a bar and a caption. `largest` keeps one scale from page to page."""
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
        caption = f"{failure.diagnosis} · {counted(failure.count, 'run')}"
        labels += [
            _label(escape(clip(failure.title.replace("`", ""), 54), quote=False), 0, row - 0.25, "left"),
            _label(caption, 0, row + 0.24, "left") | {"font": {"color": _MUTED}},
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
