"""Read the messages of any provider or framework into OpenAI's shape, with plain text for content.

A tool's message has `"is_error": True` where the log flags it as an error. A model's reasoning is left out, since no
rule about its reply applies to it.
"""

from typing import Any

from prompt2loop.logs.jsontext import as_object, as_text, dig, first, unpacked
from prompt2loop.logs.logfile import Fields
from prompt2loop.logs.values import error_text
from prompt2loop.records import Message

_ROLES = {
    **dict.fromkeys(["system", "developer"], "system"),
    **dict.fromkeys(["user", "human", "customer", "request"], "user"),
    **dict.fromkeys(["assistant", "ai", "model", "gpt", "bot", "chatbot", "agent", "response"], "assistant"),
    **dict.fromkeys(["tool", "function", "ipython", "observation", "toolresult"], "tool"),
}
_CONTENT = ("content", "parts", "contents", "text", "value", "message")
_CALLS = frozenset(["tool_use", "tool_call", "function_call", "custom_tool_call"])
_RESULTS = frozenset(
    ["tool_result", "tool_call_response", "tool_return", "function_call_output", "custom_tool_call_output"]
)
# Gemini and Bedrock tell a block by its key, and not by a type.
_CALL_KEYS = ("functionCall", "function_call", "toolUse")
_RESULT_KEYS = ("functionResponse", "function_response", "toolResult")
_THOUGHTS = frozenset(["thinking", "redacted_thinking", "reasoning"])
_MEDIA = ("image", "audio", "video", "file", "document", "blob", "inline_data", "inlineData")
GIVEN_ID = "unnamed-call-"  # starts the id of a tool call that was logged without one
_CALL_IDS = ("tool_call_id", "tool_use_id", "call_id", "toolCallId", "toolUseId")


def role_of(message: Any) -> str | None:
    """The role of something that is a message, and None for anything else."""
    if isinstance(message, list) and len(message) == 2 and isinstance(message[0], str):
        return _ROLES.get(message[0])
    if not isinstance(message, dict):
        return None
    if message.get("lc") and isinstance(message.get("id"), list) and message["id"]:
        return _ROLES.get(str(message["id"][-1]).removesuffix("Chunk").removesuffix("Message").lower())
    if _kind(message) in _CALLS | _RESULTS and "role" not in message:
        return "assistant" if _kind(message) in _CALLS else "tool"
    if not any(key in message for key in (*_CONTENT, "tool_calls", "function_call", "data", "refusal")):
        return None
    named = first(message, "role", "from", "speaker", "sender", "type", "kind")
    return _ROLES.get(named.lower().removesuffix("chunk").removesuffix("message")) if isinstance(named, str) else None


def _is_plain(item: Any) -> bool:
    """Most messages are in our shape already, and telling so is ten times faster than reading them."""
    plain = type(item) is dict and len(item) == 2 and type(item.get("content")) is str
    return plain and item.get("role") in ("user", "assistant", "system")


def is_conversation(value: Any) -> bool:
    return isinstance(value, list) and any(_is_plain(item) or role_of(item) for item in value[:5])


def read_messages(items: list[Any]) -> list[Message]:
    messages: list[Message] = []
    for item in items:
        if _is_plain(item):
            messages.append(item.copy())
            continue
        item = unpacked(item)
        if isinstance(item, list) and not role_of(item):
            messages += read_messages(item)
        elif isinstance(item, str):
            messages.append({"role": "user", "content": item})
        elif role := role_of(item):
            read = read_message(item, role)
            # The Responses API writes each tool call of one turn as an item of its own.
            loose_call = isinstance(item, dict) and _kind(item) in _CALLS
            if loose_call and messages and messages[-1]["role"] == "assistant":
                messages[-1].setdefault("tool_calls", []).extend(read[0].get("tool_calls", ()))
            else:
                messages += read
    return messages


def read_message(message: Any, role: str) -> list[Message]:
    """One logged message may be several of ours: Anthropic and Gemini put tool results in the user's turn."""
    if isinstance(message, list):
        message = {"content": message[1]}
    elif _kind(message) in _CALLS | _RESULTS and "role" not in message:
        message = {"content": [message]}
    elif not any(key in message for key in _CONTENT):
        message = as_object(first(message, "kwargs", "data")) or message
    content = first(message, *_CONTENT, "refusal")
    if role == "tool" and dig(content if isinstance(content, dict) else {}, "type") == "function":
        return []  # Langfuse's LangChain handler lists the tools' definitions as messages
    text, calls, others = _read_content(content)
    if role == "tool":
        return others or [_tool_result(message, content)]
    calls = calls or _listed_calls(message)
    if others and not text and not calls:
        return others
    return [*others, {"role": role, "content": text, **({"tool_calls": calls} if calls else {})}]


def content_text(content: Any) -> str:
    return _read_content(content)[0]


def result_text(value: Any) -> str:
    """For what may be content blocks, and may be any other list."""
    return content_text(value) if has_blocks(value) else as_text(value)


def without_system(messages: list[Message]) -> list[Message]:
    return [turn for turn in messages if turn["role"] != "system"]


def has_blocks(value: Any) -> bool:
    """Whether this is a list of content blocks, as opposed to a list that a model or a tool wrote."""
    return isinstance(value, list) and bool(value) and all(map(_is_block, value))


def _is_block(block: Any) -> bool:
    if not isinstance(block, dict):
        return False
    kind = _kind(block)
    if kind in ("text", "output_text", "input_text"):
        return "text" in block or "content" in block
    return (
        kind in _CALLS | _RESULTS | _THOUGHTS or (kind.endswith("image") and "source" in block) or [*block] == ["text"]
    )


def _kind(block: Fields) -> str:
    kind = block.get("type") or block.get("part_kind")
    return kind.replace("-", "_") if isinstance(kind, str) else ""


def _read_content(content: Any) -> tuple[str, list[Message], list[Message]]:
    """Its text, its tool calls, and the messages of other roles that it carries."""
    if isinstance(content, dict) and (_is_block(content) or "parts" in content):
        content = content.get("parts", [content])
    if not isinstance(content, list):
        return as_text(content), [], []
    texts: list[str] = []
    calls: list[Message] = []
    others: list[Message] = []
    for block in content:
        if not isinstance(block, dict):
            texts.append(as_text(block))
            continue
        kind = _kind(block)
        if call := block if kind in _CALLS else first(block, *_CALL_KEYS):
            calls.append(tool_call(call))
        elif result := block if kind in _RESULTS else first(block, *_RESULT_KEYS):
            others.append(_tool_result(result, first(result, "content", "output", "result", "response")))
        elif kind == "system_prompt":
            others.append({"role": "system", "content": as_text(block.get("content"))})
        elif kind in _THOUGHTS or block.get("thought") is True:
            continue
        elif medium := next((name for name in _MEDIA if name in kind or block.get(name)), None):
            texts.append(f"[{medium}]")
        elif not kind.endswith("tool_result"):
            texts.append(content_text(first(block, "text", "content", "refusal", "json")))
    # A reply with citations is cut into blocks in the middle of its sentences.
    cited = len(texts) > 1 and any(isinstance(block, dict) and block.get("citations") for block in content)
    return ("" if cited else "\n").join(filter(None, texts)), calls, others


def _listed_calls(message: Fields) -> list[Message]:
    for holder in (message, as_object(message.get("additional_kwargs"))):
        listed = unpacked(first(holder, "tool_calls", "toolCalls", "invalid_tool_calls", "function_call"))
        if isinstance(listed, list | dict):
            return read_tool_calls(listed)
    return []


def read_tool_calls(listed: Any) -> list[Message]:
    listed = unpacked(listed)
    calls = map(as_object, listed if isinstance(listed, list) else [listed])
    return [tool_call(call.get("tool_call", call)) for call in calls if call]


def tool_call(call: Fields) -> Message:
    function = call["function"] if isinstance(call.get("function"), dict) else call
    name = first(function, "name", "toolName", "tool_name", "tool", "function")
    arguments = first(function, "arguments", "args", "input", "parameters")
    return {
        "id": as_text(first(call, *_CALL_IDS, "id")),
        "type": "function",
        "function": {"name": as_text(name), "arguments": as_text(arguments) or "{}"},
    }


def _tool_result(result: Fields, content: Any) -> Message:
    flagged = result.get("is_error") is True or result.get("isError") is True or result.get("status") == "error"
    if isinstance(content, dict) and content.keys() == {"type", "value"}:  # the Vercel AI SDK
        flagged, content = flagged or str(content["type"]).startswith("error"), content["value"]
    elif isinstance(content, dict) and has_blocks(content.get("content")):  # MCP
        flagged, content = flagged or content.get("isError") is True, content["content"]
    elif isinstance(content, dict) and "response" in result:  # Gemini
        flagged = flagged or bool(content.get("error"))
    error = error_text(result.get("error"))
    name = as_text(first(result, "name", "toolName", "tool_name", "function"))
    call_id = first(result, *_CALL_IDS, "id") or next(iter(result.get("tool_call_ids") or ()), "")
    return tool_message(as_text(call_id), name, error or result_text(content), is_error=flagged or bool(error))


def tool_message(call_id: str, name: str, content: str, *, is_error: bool) -> Message:
    message: Message = {"role": "tool", "tool_call_id": call_id, "content": content}
    return message | ({"name": name} if name else {}) | ({"is_error": True} if is_error else {})


def linked(messages: list[Message]) -> list[Message]:
    """Give each tool's result the id and the name of its call. Where the log has no ids, results answer in order."""
    names: dict[str, str] = {}
    waiting: dict[str, str] = {}
    result: list[Message] = []
    for message in messages:
        if calls := message.get("tool_calls"):
            names |= {call["id"]: call["function"]["name"] for call in calls}
            calls = [call | {"id": call["id"] or f"{GIVEN_ID}{len(result)}-{at}"} for at, call in enumerate(calls)]
            waiting = {call["id"]: call["function"]["name"] for call in calls}
            message = message | {"tool_calls": calls}
        elif message["role"] == "tool":
            own, name = message["tool_call_id"], message.get("name")
            if not own:
                own = min(waiting, key=lambda call: waiting[call] != name, default="")
            called = waiting.pop(own, None) or names.get(own)
            message = message | {"tool_call_id": own} | ({"name": called} if called and not name else {})
        result.append(message)
    return result


def without_given_ids(message: Any) -> Any:
    """A message as its log has it, without the ids that `linked` made up."""
    if str(message.get("tool_call_id")).startswith(GIVEN_ID):
        return message | {"tool_call_id": ""}
    calls = message.get("tool_calls")
    if isinstance(calls, list) and GIVEN_ID in str([dig(call, "id") for call in calls]):
        return message | {"tool_calls": [call | {"id": ""} if GIVEN_ID in call["id"] else call for call in calls]}
    return message
