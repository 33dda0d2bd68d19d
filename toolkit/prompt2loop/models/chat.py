"""What a loop sends to a model and what it gets back. Standard library only, since exported loops carry it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from prompt2loop.checks.runtime import text_of
from prompt2loop.records import Message, Usage
from prompt2loop.tokens import estimate_tokens

# Chat formats spend a few tokens on each message's role and delimiters.
_TOKENS_PER_MESSAGE = 4


class Price(NamedTuple):
    """Dollars for one token."""

    input: float
    output: float
    cached: float

    def of(self, usage: Usage) -> float:
        fresh = usage.prompt_tokens - usage.cached_tokens
        return fresh * self.input + usage.cached_tokens * self.cached + usage.completion_tokens * self.output


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    max_tokens: int | None = None  # what the budget leaves for the reply
    settings: Mapping[str, Any] = field(default_factory=dict)  # temperature, response_format, tools
    attempt: int = 1

    def estimate_tokens(self) -> int:
        tokens = sum(_estimate_message(message) + _TOKENS_PER_MESSAGE for message in self.messages)
        if tools := self.settings.get("tools"):
            tokens += estimate_tokens(json.dumps(tools, default=str))
        return tokens

    def cut_off(self, completion: "Completion") -> bool:
        """Whether it was this request's cap that ended the reply, and not a limit of the model."""
        if self.max_tokens is None or completion.finish_reason != "length":
            return False
        return completion.usage.estimated or completion.usage.completion_tokens >= self.max_tokens


@dataclass(frozen=True)
class Completion:
    text: str
    tool_calls: tuple[Message, ...] = ()
    finish_reason: str = "stop"  # "length" if cut off, "refusal" if refused or filtered
    usage: Usage = field(default_factory=Usage)
    source: Literal["live", "replayed"] = "live"
    seconds: float = 0.0
    capped: bool = False  # cut off by the request's `max_tokens`, so a larger budget would get a longer reply

    @property
    def message(self) -> Message:
        if self.tool_calls:
            return {"role": "assistant", "content": self.text or None, "tool_calls": list(self.tool_calls)}
        return {"role": "assistant", "content": self.text}


class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def price(self) -> Price | None: ...

    async def complete(self, request: Request) -> Completion: ...


class ProviderError(Exception):
    """A model gave no reply. If `transient`, the same request may well succeed later."""

    def __init__(
        self, message: str, transient: bool = False, retry_after: float | None = None, usage: Usage | None = None
    ) -> None:
        super().__init__(message)
        self.transient = transient
        self.retry_after = retry_after
        self.usage = usage  # what the failed call was billed, if anything


def estimate_usage(request: Request, reply: Message) -> Usage:
    return Usage(request.estimate_tokens(), _estimate_message(reply), estimated=True)


def priced(usage: Usage, price: Price | None) -> Usage:
    if price is None:
        return usage
    return Usage(usage.prompt_tokens, usage.completion_tokens, usage.cached_tokens, price.of(usage), usage.estimated)


def _estimate_message(message: Message) -> int:
    tokens = estimate_tokens(text_of(message))
    if calls := message.get("tool_calls"):
        tokens += estimate_tokens(json.dumps([call.get("function") for call in calls], default=str))
    return tokens
