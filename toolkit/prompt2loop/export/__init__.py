"""Write a checker and its companions into the user's project. Nothing that is written imports this package."""

from prompt2loop.export.contents import Contents
from prompt2loop.export.folder import PlannedFile, Preview, preview, write_export
from prompt2loop.export.plan import plan_export
from prompt2loop.export.targets import TARGETS
from prompt2loop.export.targets.claude_code import Blocked, would_block

__all__ = [
    "TARGETS",
    "Blocked",
    "Contents",
    "PlannedFile",
    "Preview",
    "plan_export",
    "preview",
    "would_block",
    "write_export",
]
