"""The attempts that the logs already hold, and whether they are creeping up."""

from prompt2loop.audit import Audit
from prompt2loop.ui import charts
from prompt2loop.ui.style import note, paragraph, source
from prompt2loop.ui.workbench.parts.controls import column
from prompt2loop.ui.workbench.parts.panel import Panel
from prompt2loop.ui.workbench.parts.plot import Plot

_NO_TIMES = "The logs have no times, so there is no trend. A loop that is run with record= writes logs that have them."


class HealthView:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._summary = Panel()
        self._attempts = Plot()
        self._trend = Plot()
        self._footnote = Panel()
        self.widget = column(self._summary, self._trend, self._attempts, self._footnote)

    def draw(self) -> None:
        health = self._audit.health()
        self._summary.show(note(health.summary, "warn") if health.drift else paragraph(health.summary))
        self._trend.show(charts.health_chart(health) if health.periods else None)
        self._attempts.show(charts.logged_attempts_chart(health) if health.trials else None)
        self._footnote.show(source("Logged; no model was called. " + ("" if health.periods else _NO_TIMES)))
