"""Put together a reply that was logged as the list of its streamed chunks."""

from typing import Any

from prompt2loop.logs.jsontext import as_list, as_object, as_text, dig
from prompt2loop.logs.logfile import Fields


def assembled(chunks: Any) -> Fields | None:
    """The response that OpenAI's or Anthropic's stream adds up to. None for anything else."""
    if not isinstance(chunks, list) or not chunks or not all(isinstance(chunk, dict) for chunk in chunks):
        return None
    if chunks[-1].get("object") == "chat.completion.chunk":
        return _completion(chunks)
    if chunks[0].get("type") == "message_start":
        return _message(chunks)
    if chunks[0].get("type") == "response.created":
        return as_object(chunks[-1].get("response")) or None  # the last event repeats the whole
    return None


def _completion(chunks: list[Fields]) -> Fields:
    choices = [choice for chunk in chunks for choice in as_list(chunk.get("choices")) if not choice.get("index")]
    deltas = [as_object(choice.get("delta")) for choice in choices]
    calls: dict[int, Fields] = {}
    for piece in (piece for delta in deltas for piece in as_list(delta.get("tool_calls"))):
        opened = {"id": piece.get("id"), "name": dig(piece, "function", "name"), "arguments": ""}
        calls.setdefault(piece.get("index", 0), opened)["arguments"] += as_text(dig(piece, "function", "arguments"))
    texts = {key: "".join(as_text(delta.get(key)) for delta in deltas) for key in ("content", "refusal")}
    message = {"role": "assistant", **texts, "tool_calls": list(calls.values())}
    ending = next((choice["finish_reason"] for choice in choices if choice.get("finish_reason")), None)
    return chunks[-1] | {"choices": [{"message": message, "finish_reason": ending}]}


def _message(events: list[Fields]) -> Fields:
    message = as_object(events[0].get("message")) | {"role": "assistant"}
    blocks: dict[int, Fields] = {}
    for event in events:
        delta = as_object(event.get("delta"))
        match event.get("type"):
            case "content_block_start":
                blocks[event["index"]] = event["content_block"] | {"input": ""}
            case "content_block_delta":
                block = blocks.setdefault(event["index"], {"type": "text", "input": ""})
                block["text"] = block.get("text", "") + delta.get("text", "")
                block["input"] += delta.get("partial_json", "")
            case "message_delta":
                message |= delta | {"usage": as_object(message.get("usage")) | as_object(event.get("usage"))}
            case "error":
                message["error"] = event.get("error")
    return message | {"content": list(blocks.values())}
