"""A plotly figure as a widget. Plotly's own `FigureWidget` sends 5 MB of script with each, and ignores the theme."""

import json
from collections.abc import Callable
from importlib import resources
from typing import Any

import traitlets

from prompt2loop.ui.style import STYLESHEET
from prompt2loop.ui.workbench.parts.panel import sendable
from prompt2loop.ui.workbench.parts.scripted import Scripted


class Plot(Scripted):
    """Works inside the workbench or alone in a cell. `clicked` gets the `customdata` of a first-trace bar."""

    _css = STYLESHEET.read_text(encoding="utf-8") + ".p2l-plot { overflow: hidden; }"
    figure = traitlets.Unicode().tag(sync=True)

    def __init__(self, figure: Any = None, *, clicked: Callable[[Any], object] | None = None) -> None:
        super().__init__()
        self._clicked = clicked
        self.show(figure)

    def show(self, figure: Any) -> None:
        """Draw a `Figure`, or the plain dict of one. With None, the plot takes no room."""
        if figure is None:
            self.figure = ""
        else:
            self.figure = sendable(json.dumps(figure) if isinstance(figure, dict) else figure.to_json(validate=False))

    def hear(self, message: dict[str, Any], buffers: object) -> None:
        if "wants" in message:
            self.send({}, [resources.files("plotly").joinpath("package_data", "plotly.min.js").read_bytes()])
        elif self._clicked and message["clicked"] is not None:
            self._clicked(message["clicked"])
