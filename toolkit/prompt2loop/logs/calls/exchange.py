"""What a model was given and what it wrote, read from the bodies of a request and a response."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from prompt2loop.logs.calls.chunks import assembled
from prompt2loop.logs.calls.messages import (
    content_text,
    has_blocks,
    is_conversation,
    linked,
    read_message,
    read_messages,
    role_of,
    without_system,
)
from prompt2loop.logs.calls.usage import read_usage
from prompt2loop.logs.jsontext import as_list, as_object, as_text, dig, first, unpacked
from prompt2loop.logs.logfile import Fields
from prompt2loop.logs.values import error_text, is_response_id
from prompt2loop.records import Message, Run, Usage

_SYSTEM = ("system", "system_prompt", "systemPrompt", "instructions", "system_instruction", "systemInstruction")
_CONVERSATION = ("messages", "contents", "input", "prompt", "prompts", "chat_history", "history")
_QUESTION = ("input", "prompt", "prompts", "question", "query", "user", "text", "message", "content")
_TRACERS_KEYS = ("output_text", "output", "text", "content", "completion")
_ANSWER = (*_TRACERS_KEYS, "response", "answer", "result", "message")
_AUTHORS = ("assistant", "model", "ai")
_SETTINGS = ("temperature", "response_format", "tools")
_PARAMETERS = frozenset(
    (*_SYSTEM, *_SETTINGS, "model", "max_tokens", "max_output_tokens", "top_p", "stream", "stop", "seed", "n", "config")
)
_USAGE = ("usage", "usage_metadata", "usageMetadata", "token_usage", "tokenUsage")
_FINISH = ("finish_reason", "stop_reason", "finishReason", "stopReason", "done_reason")
_ENVELOPE = frozenset((*_USAGE, *_FINISH, "model", "status_code", "latency_ms", "tool_calls", "headers"))
_OPENING = re.compile(r"""[{\[][\s{]{0,9}(?:"\w{1,40}"(?:: ?["\[{]?)?)?|<\w{1,40}>|```\w{0,12}\n?""")
_FINISH_NAMES = {
    **dict.fromkeys(["end_turn", "stop_sequence"], "stop"),
    **dict.fromkeys(["max_tokens", "max_output_tokens", "model_length"], "length"),
    **dict.fromkeys(["tool_use", "tool-calls", "tool_call"], "tool_calls"),
}


@dataclass
class Exchange:
    given: list[Message] = field(default_factory=list)  # with the system prompt
    written: list[Message] = field(default_factory=list)  # the model's turns, and whatever answered them
    usage: Usage | None = None
    model: str = ""
    finish_reason: str = ""
    settings: Fields | None = None
    error: str | None = None
    id: str = ""  # the provider's, for the response

    @classmethod
    def of_conversation(cls, messages: list[Message]) -> "Exchange":
        """A transcript in which every assistant turn is the model's own."""
        start = next((at for at, message in enumerate(messages) if message["role"] == "assistant"), len(messages))
        return cls(messages[:start], messages[start:])

    @property
    def system(self) -> str:
        return "\n\n".join(turn["content"] for turn in self.given if turn["role"] == "system" and turn["content"])

    @property
    def input(self) -> str:
        return _last_text(self.given, "user")

    @property
    def output(self) -> str:
        return _last_text(self.written, "assistant")

    def add_system(self, system: Any) -> None:
        if (text := content_text(system)) and not self.system:
            self.given.insert(0, {"role": "system", "content": text})

    def take_reply_from_request(self) -> None:
        """Some loggers write the conversation after the reply was added to it, and the reply again or not at all."""
        if self.error or len(self.given) < 2 or self.given[-1]["role"] != "assistant":
            return
        if (
            len(self.written) < 2
            and self.output in ("", "{}", "[]", self.given[-1]["content"])
            and not any("tool_calls" in turn for turn in self.written)
        ):
            whole = self.of_conversation(self.given)
            self.given, self.written = whole.given, whole.written

    def run(self, **known: Any) -> Run:
        """The run that this exchange was. What the format knows beyond it comes in `known`, and outranks it."""
        if self._is_prefilled(known.get("model") or self.model):
            whole = self.written[0] | {"content": self.given[-1]["content"] + self.written[0]["content"]}
            return replace(self, given=self.given[:-1], written=[whole, *self.written[1:]]).run(**known)
        given = without_system(self.given)
        messages = given + without_system(self.written)
        roles = [turn["role"] for turn in messages]
        plain = roles in (["user", "assistant"], ["user"], ["assistant"]) and "tool_calls" not in messages[-1]
        fields: Fields = {
            "input": self.input,
            "output": self.output,
            "error": self.error,
            "system": self.system,
            "messages": () if plain else tuple(linked(messages)),
            "history": 0 if plain else len(given),
            "model": self.model,
            "usage": self.usage,
            "finish_reason": self.finish_reason,
            "settings": self.settings,
            "request_id": self.id,
        }
        fields |= {name: value for name, value in known.items() if value is not None and value != ""}
        if fields["error"]:
            fields.setdefault("passed", False)
        return Run(**fields)

    def _is_prefilled(self, model: str) -> bool:
        """A request may end in the first characters of the reply, which the response does not repeat."""
        if len(self.given) < 2 or self.given[-1]["role"] != "assistant" or "tool_calls" in self.given[-1]:
            return False
        if not self.written or (self.given[-2]["role"], self.written[0]["role"]) != ("user", "assistant"):
            return False
        start = self.given[-1]["content"]
        plausible = bool(_OPENING.fullmatch(start)) or ("claude" in model and len(start) < 200)
        return plausible and not self.written[0]["content"].startswith(start)


def _last_text(messages: list[Message], role: str) -> str:
    return next((turn["content"] for turn in reversed(messages) if turn["role"] == role and turn["content"]), "")


def read_exchange(request: Any, response: Any, *, wrapped: bool = False) -> Exchange:
    """`wrapped` says that the logger encodes every value and puts it under a key, as tracers do.

    Otherwise a reply such as `{"answer": "Paris"}` is the model's own JSON, and stays as it is.
    """
    exchange = Exchange()
    _read_request(exchange, request, wrapped)
    _read_response(exchange, response, wrapped)
    return exchange


def read_settings(parameters: Any) -> Fields | None:
    fields = as_object(parameters)
    return {name: unpacked(fields[name]) for name in _SETTINGS if first(fields, name) is not None} or None


def finish_reason(logged: Any) -> str:
    logged = unpacked(logged)
    name = as_text(logged[0] if isinstance(logged, list) and logged else logged or "").lower()
    return _FINISH_NAMES.get(name, name)


def _read_request(exchange: Exchange, logged: Any, wrapped: bool) -> None:
    body = unpacked(logged)
    if isinstance(body, dict) and ("url" in body or "headers" in body):
        logged = body = as_object(first(body, "body", "json")) or body
    if isinstance(body, dict) and role_of(body) and "messages" not in body:
        body = [body]
    if is_conversation(body):
        exchange.given = read_messages(body)
    elif isinstance(body, dict) and _read_request_body(exchange, body, wrapped, parsed=body is logged):
        exchange.model = as_text(body.get("model"))
        exchange.settings = read_settings(body)
        exchange.add_system(first(body, *_SYSTEM) or first(as_object(body.get("config")), *_SYSTEM))
    elif text := content_text(body) if has_blocks(body) else as_text(logged):
        exchange.given += [{"role": "user", "content": text}]


def _read_request_body(exchange: Exchange, body: Fields, wrapped: bool, *, parsed: bool) -> bool:
    for key in _CONVERSATION:
        turns = unpacked(body.get(key))
        if isinstance(turns, list) and (is_conversation(turns) or any(map(is_conversation, turns[:1]))):
            exchange.given = read_messages(turns)
            if key.endswith("history") and (question := first(body, *_QUESTION)):
                exchange.given.append({"role": "user", "content": as_text(question)})
            return True
    if body.keys() == {"args", "kwargs"}:  # the arguments of a traced function
        body = {f"argument {at}": value for at, value in enumerate(body["args"], 1)} | as_object(body["kwargs"])
    if not (wrapped or parsed or "model" in body):
        return False
    values = {key: value for key, value in body.items() if key not in _PARAMETERS and value is not None}
    if "model" in body and (asked := next((key for key in ("input", "prompt", "contents") if key in values), None)):
        values = {asked: values[asked]}  # the rest are the API's parameters
    if len(values) == 1:
        (only,) = values.values()
        _read_request(exchange, only[0] if isinstance(only, list) and len(only) == 1 else only, wrapped)
    elif values:
        lines = "\n".join(f"{key}: {as_text(value)}" for key, value in values.items())
        exchange.given = [{"role": "user", "content": lines}]
    return True


def _read_response(exchange: Exchange, logged: Any, wrapped: bool) -> None:
    body = unpacked(logged)
    if whole := assembled(body):
        logged = body = whole
    if isinstance(body, dict):
        if _read_response_body(exchange, body, wrapped, parsed=body is logged):
            _read_envelope(exchange, body)
            return
    elif is_conversation(body) and (written := _beyond(exchange, body)):
        exchange.written = written
        _read_envelope(exchange, as_object(body[-1]))
        return
    elif has_blocks(body) and (wrapped or body is logged):
        exchange.written = read_message({"content": body}, "assistant")
        return
    if logged is not None and not (wrapped and body in ("", {}, [])):
        exchange.written = [{"role": "assistant", "content": as_text(logged)}]


def _read_response_body(exchange: Exchange, body: Fields, wrapped: bool, *, parsed: bool) -> bool:
    """Fill in what was written, and say whether `body` is a provider's envelope and not the reply itself."""
    trusted = wrapped or parsed
    if (choice := _first_choice(body)) is not None:
        message = first(choice, "message", "delta", "content") or {"content": choice.get("text")}
        exchange.written = read_message(message, "assistant")
        _read_envelope(exchange, choice | as_object(choice.get("generation_info")))
        _read_envelope(exchange, as_object(message))
        if dig(message, "refusal"):
            exchange.finish_reason = "refusal"
    elif role_of(body) == "assistant" and (wrapped or "lc" in body or body.get("role", body.get("type")) in _AUTHORS):
        exchange.written = read_message(body, "assistant")
    elif body.get("object") == "response" or (trusted and is_conversation(body.get("output"))):
        exchange.written = read_messages(body.get("output") or [])
        exchange.add_system(body.get("instructions"))
        exchange.finish_reason = finish_reason(dig(body, "incomplete_details", "reason"))
        if any(dig(part, "refusal") for item in as_list(body.get("output")) for part in as_list(dig(item, "content"))):
            exchange.finish_reason = "refusal"
    elif role_of(message := body.get("message") or dig(body, "output", "message")) == "assistant":
        exchange.written = read_message(message, "assistant")
    elif trusted and isinstance(body.get("content"), dict) and role_of(body["content"]) == "assistant":
        exchange.written = read_message(body["content"], "assistant")
    elif trusted and is_conversation(body.get("messages")):
        exchange.written = _beyond(exchange, body["messages"])
    elif "body" in body and ("status_code" in body or "headers" in body):
        _read_response(exchange, body["body"], True)
    elif not (trusted and _is_api_error(body)):
        return _read_wrapped_answer(exchange, body, wrapped, parsed=parsed)
    return True


def _first_choice(body: Fields) -> Fields | None:
    choices = first(body, "choices", "candidates", "generations")
    while isinstance(choices, list) and choices:
        choices = choices[0]
    if not isinstance(choices, dict):
        return {} if body.get("choices") == [] and ("usage" in body or "model" in body) else None
    message = first(choices, "message", "delta", "content")
    # A model that writes a quiz also has "choices", each with a "text".
    completion = "text" in choices and ("generations" in body or not _ENVELOPE.isdisjoint([*choices, *body]))
    is_reply = isinstance(message, dict) or (message is None and (completion or "finishReason" in choices))
    return choices if is_reply else None


def _is_api_error(body: Fields) -> bool:
    return isinstance(body.get("error"), dict) and body.keys() <= {"error", "type", "request_id", "status_code"}


def _read_wrapped_answer(exchange: Exchange, body: Fields, wrapped: bool, *, parsed: bool) -> bool:
    key = next((key for key in _ANSWER if key in body), None)
    enveloped = key is not None and (wrapped or parsed) and not _ENVELOPE.isdisjoint(body)
    alone = wrapped and len(body) == 1 and key in _TRACERS_KEYS
    if key is None or not (enveloped or alone or has_blocks(body[key])):
        return False
    if has_blocks(body[key]) or "tool_calls" in body:
        exchange.written = read_message({"content": body[key], "tool_calls": body.get("tool_calls")}, "assistant")
    else:
        _read_response(exchange, body[key], False)
    return True


def _beyond(exchange: Exchange, logged: list[Any]) -> list[Message]:
    """An agent's output is often its whole state, which repeats its input."""
    whole = Exchange.of_conversation(read_messages(logged))
    asked, turns = without_system(exchange.given), without_system(whole.given + whole.written)
    exchange.add_system(whole.system)
    if asked and turns[: len(asked)] == asked:
        return turns[len(asked) :]
    if not asked and whole.written:
        exchange.given += without_system(whole.given)
    return whole.written


def _read_envelope(exchange: Exchange, body: Fields) -> None:
    body = as_object(body.get("kwargs")) or body
    for fields in (body, as_object(body.get("llm_output")), as_object(body.get("response_metadata"))):
        exchange.usage = exchange.usage or read_usage(
            first(fields, *_USAGE) or (fields if "eval_count" in fields else {})
        )
        exchange.model = as_text(first(fields, "model", "model_name", "modelVersion")) or exchange.model
        exchange.finish_reason = exchange.finish_reason or finish_reason(first(fields, *_FINISH))
    exchange.error = exchange.error or error_text(body.get("error"))
    if not exchange.id and is_response_id(logged := first(body, "id", "responseId")):
        exchange.id = logged
    status = body.get("status_code")
    if isinstance(status, int) and status >= 400:
        exchange.error = f"HTTP {status}: {exchange.error or exchange.output}".strip(": ")
        exchange.written = []
