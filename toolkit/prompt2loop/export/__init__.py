"""Write a checker and its companions into the user's project. Nothing that is written imports this package."""

from prompt2loop.export.blocks import Blocked, would_block
from prompt2loop.export.contents import Contents
from prompt2loop.export.folder import PlannedFile, Preview, preview, write_export
from prompt2loop.export.plan import plan_export, target_names
from prompt2loop.export.targets import HOOK_TARGETS, TARGETS

__all__ = [
    "HOOK_TARGETS",
    "TARGETS",
    "Blocked",
    "Contents",
    "PlannedFile",
    "Preview",
    "plan_export",
    "preview",
    "target_names",
    "would_block",
    "write_export",
]
