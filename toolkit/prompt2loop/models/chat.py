"""What a loop sends to a model and what it gets back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from prompt2loop.checks.runtime import text_of
from prompt2loop.records import Message, Usage
from prompt2loop.tokens import estimate_tokens


class Price(NamedTuple):
    """Dollars for one token."""

    input: float
    output: float
    cached: float
    tiers: tuple[tuple[int, float, float, float], ...] = ()  # the prices for a prompt of more than so many tokens

    def at(self, prompt_tokens: int) -> "Price":
        """The price of one request with a prompt of this size."""
        reached = [tier for tier in self.tiers if prompt_tokens > tier[0]]
        return Price(*max(reached)[1:]) if reached else self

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
        return estimate_messages(self.messages) + _estimate_tools(self.messages, self.settings.get("tools"))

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
    reasoning: Mapping[str, Any] = field(default_factory=dict)  # the fields that a provider needs back with the calls

    @property
    def message(self) -> Message:
        if not self.tool_calls:
            return {"role": "assistant", "content": self.text}
        return {
            "role": "assistant",
            "content": self.text or None,
            "tool_calls": list(self.tool_calls),
            **self.reasoning,
        }


REASONING_FIELDS = ("thinking_blocks", "reasoning_content", "reasoning_items", "reasoning_details")


@runtime_checkable
class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def price(self) -> Price | None: ...

    async def complete(self, request: Request) -> Completion: ...


def estimate_messages(messages: Sequence[Message]) -> int:
    return sum(estimate_tokens(text_of(message)) + 4 for message in messages)  # a role and its delimiters take 4


def estimate_usage(request: Request, reply: Message) -> Usage:
    return Usage(request.estimate_tokens(), estimate_tokens(text_of(reply)) + _estimate_tools([reply]), estimated=True)


def priced(usage: Usage, price: Price | None) -> Usage:
    return usage if price is None else replace(usage, dollars=price.at(usage.prompt_tokens).of(usage))


def _estimate_tools(messages: Sequence[Message], tools: Any = None) -> int:
    calls = [[call.get("function") for call in message.get("tool_calls") or ()] for message in messages]
    return sum(estimate_tokens(json.dumps(each, default=str)) for each in [*calls, tools] if each)
