"""Token counts and cost, under each provider's names."""

from collections.abc import Iterable
from typing import Any

from prompt2loop.logs.jsontext import as_object, dig, first
from prompt2loop.logs.logfile import Fields
from prompt2loop.logs.values import read_count, read_number
from prompt2loop.records import Usage

_PROMPT = ("prompttokens", "inputtokens", "prompttokencount", "promptevalcount", "tokenssent", "prompt", "input")
_COMPLETION = (
    *("completiontokens", "outputtokens", "candidatestokencount", "evalcount", "tokensreceived"),
    *("completion", "output"),
)
_CACHED = ("cachedtokens", "cachedcontenttokencount", "cachedinputtokens")
# Anthropic, Bedrock, Inspect and Langfuse count these beside the input tokens, not among them.
_CACHE_READS = ("cachereadinputtokens", "inputtokenscacheread", "inputcacheread", "inputcachedtokens")
_CACHE_WRITES = ("cachecreationinputtokens", "cachewriteinputtokens", "inputtokenscachewrite", "inputcachecreation")
_DETAILS = ("prompttokensdetails", "inputtokensdetails", "inputtokendetails", "promptdetails")


def read_usage(logged: Any, dollars: Any = None) -> Usage | None:
    fields = {key.lower().replace("_", ""): value for key, value in as_object(logged).items()}
    if not fields and dollars is None:
        return None
    prompt, completion = _count(fields, _PROMPT), _count(fields, _COMPLETION)
    reads, writes = _count(fields, _CACHE_READS), _count(fields, _CACHE_WRITES)
    total = _count(fields, ("totaltokens", "totaltokencount", "total"))
    # A gateway that has already added the cache in says so by OpenAI's name for the count, or by its total.
    if "prompttokens" not in fields and not (total == prompt + completion and prompt >= reads + writes):
        prompt += reads + writes
    if prompt and total > prompt + completion:
        completion = total - prompt  # reasoning that is billed as output and listed apart
    details = first(fields, *_DETAILS)
    cached = reads or _count(fields, _CACHED) or read_count(dig(details, "cached_tokens") or dig(details, "cache_read"))
    cost = read_number(first(fields, "cost", "totalcost") if dollars in (None, "") else dollars)
    if not prompt and not completion:
        return Usage(total, 0, 0, cost, estimated=bool(total)) if total or cost else None
    # Gateways log a cost of zero for a model whose price they do not know.
    return Usage(prompt, completion, min(cached or 0, prompt), cost or None)


def _count(fields: Fields, names: tuple[str, ...]) -> int:
    return next((read_count(fields[name]) or 0 for name in names if fields.get(name)), 0)


def total_usage(parts: Iterable[Usage | None]) -> Usage | None:
    known = [part for part in parts if part is not None]
    return sum(known[1:], known[0]) if known else None
