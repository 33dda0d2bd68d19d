"""Sort rules into context, feedback, judgement and filler, each with a reason and a confidence."""

from prompt2loop.prompts.kinds.classifier import UNSURE_BELOW, classify, weigh_evidence

__all__ = ["UNSURE_BELOW", "classify", "weigh_evidence"]
