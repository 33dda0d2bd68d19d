"""The options that limit a request: a cap on the reply in the form that a model accepts, and Ollama's window."""

import os
import re
from collections.abc import Mapping
from typing import Any

from prompt2loop.checks.runtime import text_of
from prompt2loop.models.chat import Request
from prompt2loop.models.errors import ProviderError
from prompt2loop.models.prices import longest_reply

_CAPS = ("max_completion_tokens", "max_tokens")
_USUAL_LONGEST_REPLY = 16_384  # for a model that litellm's table lacks; many servers reject a cap above their own
_LEAST_THINKING = 1024  # Anthropic's, and it must also be less than the cap
_OLLAMA_WINDOW, _OLLAMA_REPLY = 4096, 2048
_ABOUT_THE_CAP = re.compile(r"max_?(?:completion_?|new_?|output_?)?tokens|context length", re.IGNORECASE)
_TOO_LARGE = re.compile(r"too (?:large|big|high)|exceed|maximum|at most|less than|<=", re.IGNORECASE)


class NoRoom(Exception):
    """The cap leaves a reasoning model no room to answer."""


class Lengths:
    """What is known of one model's limits. It learns from the model's errors, so that each is met only once."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._cap_name = "max_tokens"
        self._window = _OLLAMA_WINDOW
        self._largest_window: float | None = None

    def capped(self, options: dict[str, Any], room: int | None) -> dict[str, Any]:
        """The options, with the reply held to the budget unless a tighter limit already does."""
        name = next((name for name in _CAPS if options.get(name)), self._cap_name)
        if room is None or (options.get(name) or longest_reply(self.model) or _USUAL_LONGEST_REPLY) <= room:
            return options
        thinking = options.get("thinking")
        is_too_long = isinstance(thinking, Mapping) and (thinking.get("budget_tokens") or 0) >= room
        return (_thinking_within(options, room) if is_too_long else options) | {name: room}

    def mended(self, options: dict[str, Any], sent: dict[str, Any], error: Exception) -> dict[str, Any]:
        """What to send after a rejection. It is `sent` again if the rejection was not about the budget's cap."""
        text, room = str(error), sent.get("max_tokens") or sent.get("max_completion_tokens")
        if sent == options or not room:
            return sent
        if "max_tokens" in sent and re.search(r"[Uu]se \W?max_completion_tokens", text):  # OpenAI's reasoning models
            self._cap_name = "max_completion_tokens"
            return {name: value for name, value in sent.items() if name != "max_tokens"} | {self._cap_name: room}
        if "budget_tokens" in text:
            return _thinking_within(sent, room)
        if "model output limit was reached" in text:  # how OpenAI may report a cap that reasoning used up
            raise NoRoom
        # The budget allows more than this model can write, so the model's own limit is the tighter one.
        return options if _ABOUT_THE_CAP.search(text) and _TOO_LARGE.search(text) else sent

    def window(self, request: Request, options: Mapping[str, Any], api_base: str | None) -> dict[str, int]:
        """Ollama cuts a prompt to its window without a word, so ask for one that holds the request, or refuse."""
        estimate = request.estimate_tokens()
        needed = estimate * 3 // 2 + max(options.get("max_tokens") or 0, _OLLAMA_REPLY)
        given = options.get("num_ctx")
        if not given and max(needed, self._window) <= _OLLAMA_WINDOW:
            return {}
        if not given and self._largest_window is None:
            self._largest_window = _largest_window(self.model, api_base)
        limit = given or self._largest_window or float("inf")
        # The estimate runs high outside ASCII, which is no reason to refuse.
        size = sum(len(text_of(message).encode(errors="replace")) for message in request.messages)
        if min(estimate, size / 4) > limit:
            fix = "Raise num_ctx" if given else "Its num_ctx can be no larger: choose another model"
            raise ProviderError(
                f"{self.model} would cut this request of about {estimate:,} tokens to {limit:,}. {fix}."
            )
        # Each new size reloads the model, so sizes double and never shrink.
        self._window = max(self._window, 1 << (needed - 1).bit_length())
        return {"num_ctx": given or int(min(self._window, limit))}


def _thinking_within(options: dict[str, Any], room: int) -> dict[str, Any]:
    if room <= _LEAST_THINKING:
        raise NoRoom
    others = {name: value for name, value in options.items() if name != "reasoning_effort"}
    return others | {"thinking": {"type": "enabled", "budget_tokens": max(_LEAST_THINKING, room // 2)}}


def _largest_window(model: str, api_base: str | None) -> float:
    """From the server, since litellm's table gives old figures for common names."""
    import httpx

    server = re.sub(r"/(?:api/\w+/?)?$", "", api_base or os.environ.get("OLLAMA_API_BASE") or "http://localhost:11434")
    try:
        facts = httpx.post(f"{server}/api/show", json={"model": model.partition("/")[2]}).json()["model_info"]
        return int(facts[f"{facts['general.architecture']}.context_length"])
    except (httpx.HTTPError, ValueError, LookupError, TypeError):  # the request itself will say what is wrong
        return float("inf")
