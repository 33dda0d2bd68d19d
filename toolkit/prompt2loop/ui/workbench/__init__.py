"""The workbench: an audit as widgets. They hold no logic; whatever a button does is one call on the audit."""

from prompt2loop.ui.workbench.frame import Workbench

__all__ = ["Workbench"]
