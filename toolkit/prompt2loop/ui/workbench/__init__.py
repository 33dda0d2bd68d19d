"""The workbench: an audit as widgets. They hold no logic; whatever a button does is one call on the audit."""

from prompt2loop.ui.workbench.frame import Workbench
from prompt2loop.ui.workbench.parts.plot import Plot

__all__ = ["Plot", "Workbench"]
