"""Sort rules into context, feedback, judgement and filler, each with a reason and a confidence."""

from prompt2loop.compiler.kinds.classifier import classify
from prompt2loop.compiler.kinds.evidence import weigh_evidence

__all__ = ["classify", "weigh_evidence"]
