"""Token counts for text that no provider has counted."""

import re

# Byte-pair vocabularies hold most short words whole, split long ones, and take digits three at a time.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,9}|[A-Z]{1,4}|\d{1,3}|[!-/:-@\[-`{-~]{1,2}|\n+|[^\x00-\x7f]")


def estimate_tokens(text: str) -> int:
    """Estimate without a tokenizer, which would need a download and would still suit only one family of models."""
    return len(_TOKEN.findall(text))
