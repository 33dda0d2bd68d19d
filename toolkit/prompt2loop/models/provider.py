"""Models that are reached through litellm."""

import difflib
import os
import re
import time
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from prompt2loop.masking import MASK, is_secret_name
from prompt2loop.models.chat import Completion, Price, ProviderError, Request, estimate_usage, priced
from prompt2loop.models.errors import http_status, provider_error
from prompt2loop.models.functions import copy_message
from prompt2loop.models.prices import known_models, longest_reply, price_of
from prompt2loop.models.waiting import OutOfTime, in_background, in_thread, wait
from prompt2loop.records import InputError, Usage

_LENGTH_OPTIONS = ("max_completion_tokens", "max_tokens")
_ABOUT_THE_CAP = re.compile(r"max_?(?:completion_?|new_?|output_?)?tokens|context length", re.IGNORECASE)
_TOO_LARGE = re.compile(r"too (?:large|big|high)|exceed|maximum|at most|less than|<=", re.IGNORECASE)
# litellm reports these as connection errors, but no wait cures them.
_NO_SUCH_MODEL = re.compile(r"\bmodel .{1,120} not found", re.IGNORECASE)
_NOT_SET_UP = re.compile(r"No module named|ImportError|Unable to locate credentials|credentials were not found")
_NO_KEY = re.compile(r"api_key client option must be set|missing credentials|missing [\w ]{0,30}api[ _]key", re.I)
_TEST_SECONDS = 30
_NO_KEY_NEEDED = "none"  # OpenAI's client insists on a key, which a local server ignores


class Model:
    """A litellm model name, with options for `litellm.acompletion` such as `api_base`, `api_key` or `temperature`.

    `input_cost_per_token` and `output_cost_per_token` give a price to a model that litellm's table lacks.
    """

    def __init__(self, name: str, **litellm_options: Any) -> None:
        if not isinstance(name, str) or not name.strip():
            raise InputError("The model has no name. Give a litellm name, such as 'ollama_chat/llama3.2'.")
        self.name = name.strip()
        self.options = litellm_options
        self.ready = False
        self._keyless = False

    def __repr__(self) -> str:
        options = (f", {name}={MASK if _is_private(name) else repr(value)}" for name, value in self.options.items())
        return f"Model({self.name!r}{''.join(options)})"

    @cached_property
    def price(self) -> Price | None:
        input, output = self.options.get("input_cost_per_token"), self.options.get("output_cost_per_token")
        if input is None or output is None:
            return price_of(self.name)
        return Price(input, output, self.options.get("cache_read_input_token_cost", input))

    def prepare(self) -> None:
        """Import litellm, and raise InputError for an unknown model or a missing key. Nothing is sent."""
        if self.ready:
            return
        litellm = _litellm()
        try:
            _, provider, *_ = litellm.get_llm_provider(
                self.name, self.options.get("custom_llm_provider"), self._api_base, self.options.get("api_key")
            )
        except litellm.BadRequestError:
            raise InputError(self._unknown_model()) from None
        if variable := self._missing_key(provider):
            raise InputError(self._no_key(variable))
        keys = (self.options.get("api_key"), litellm.api_key, litellm.openai_key, os.environ.get("OPENAI_API_KEY"))
        self._keyless = provider == "openai" and bool(self._api_base) and not any(keys)
        self.ready = True

    def test(self) -> str:
        """Make one tiny call. Return a line that says it worked, or raise InputError with the cause and the fix."""
        self.prepare()
        request = Request([{"role": "user", "content": "Reply with OK."}], max_tokens=16)
        try:
            completion = wait(self.complete(request), _TEST_SECONDS)
        except OutOfTime:
            raise InputError(f"{self.name} gave no answer in {_TEST_SECONDS} seconds. Check its server.") from None
        except ProviderError as error:
            raise InputError(str(error)) from None
        return f"{self.name} answered in {completion.seconds:.1f} seconds."

    async def complete(self, request: Request) -> Completion:
        if not self.ready:
            await in_thread(self.prepare)
        # Retries are the loop's, where they stay inside its deadline.
        options = {**self.options, **request.settings, "max_retries": 0, "num_retries": 0, "stream": False}
        if self._keyless and not options.get("api_key"):
            options["api_key"] = _NO_KEY_NEEDED
        cap = self._cap(request, options)
        messages = [copy_message(message) for message in request.messages]
        started = time.perf_counter()
        try:
            call = _litellm().acompletion(model=self.name, messages=messages, **(options | cap))
            response = await (call if "client" in options else in_background(call))  # a client belongs to its loop
        except Exception as error:
            if cap and _is_cap_too_large(error):
                # The budget allows more than this model can write, so the model's own limit is the tighter one.
                return await self.complete(replace(request, max_tokens=None))
            raise self._explain(error) from None  # the original may quote the key
        return self._completion(request, response, time.perf_counter() - started)

    @property
    def _api_base(self) -> str | None:
        return self.options.get("api_base") or self.options.get("base_url")

    def _cap(self, request: Request, options: dict[str, Any]) -> dict[str, int]:
        """The option that holds the reply to the budget, unless a tighter limit already does."""
        if request.max_tokens is None:
            return {}
        option = next((name for name in _LENGTH_OPTIONS if options.get(name)), "max_tokens")
        limit = options.get(option) or longest_reply(self.name)
        return {} if limit and limit <= request.max_tokens else {option: request.max_tokens}

    def _completion(self, request: Request, response: Any, seconds: float) -> Completion:
        if not response.choices:
            raise ProviderError(f"{self.name} sent a response with no reply in it.", transient=True)
        choice = response.choices[0]
        reply = choice.message
        refusal = getattr(reply, "refusal", None) or _provider_field(reply, "refusal")
        calls = tuple(_tool_call(call) for call in reply.tool_calls or ())
        text = reply.content or refusal or ""
        usage = _reported_usage(response) or estimate_usage(request, {"content": text, "tool_calls": calls})
        usage = priced(usage, self.price)
        native = _provider_field(choice, "native_finish_reason")
        if native == "error":  # litellm reports this as an ordinary stop
            raise ProviderError(f"{self.name} failed in the middle of its reply.", transient=True, usage=usage)
        refused = refusal or native == "refusal" or choice.finish_reason == "content_filter"
        return Completion(text, calls, "refusal" if refused else choice.finish_reason, usage, seconds=seconds)

    def _missing_key(self, provider: str) -> str | None:
        litellm = _litellm()
        # These have other ways to sign in, or need no key; if one is wanted after all, the call says so.
        if self._api_base or any(_is_private(name) or name == "client" for name in self.options):
            return None
        if litellm.api_key or getattr(litellm, f"{provider}_key", None) or self.options.get("mock_response"):
            return None
        missing = litellm.validate_environment(self.name)["missing_keys"]
        return " or ".join(sorted(missing)) if all(name.endswith("_API_KEY") for name in missing) else None

    def _no_key(self, variable: str) -> str:
        return f"No API key for {self.name}. Set {variable}, or pass Model({self.name!r}, api_key=...)."

    def _unknown_model(self) -> str:
        close = difflib.get_close_matches(self.name, known_models(), n=1, cutoff=0.8)
        guess = f" Did you mean {close[0]!r}?" if close else ""
        return (
            f"Unknown model {self.name!r}.{guess} Name it as provider/model, such as 'ollama_chat/llama3.2', "
            "or as 'openai/NAME' with api_base for an OpenAI-compatible server."
        )

    def _explain(self, error: Exception) -> Exception:
        if _NO_KEY.search(str(error)) and not self.options.get("api_key"):
            provider = getattr(error, "llm_provider", None) or "openai"
            return InputError(self._no_key(f"{provider.upper()}_API_KEY"))
        status = http_status(error)
        advice = ""
        if status in (401, 403) and self._keyless:
            advice = self._no_key("OPENAI_API_KEY")
        elif status in (401, 403):
            advice = f"The key for {self.name} was rejected. Check it, and that it may use this model."
        elif status == 404 or _NO_SUCH_MODEL.search(str(error)):
            advice = f"The server has no model {self.name!r}. Check the name, and api_base if you gave one."
        elif re.search(r"connection error|cannot connect|connection refused", str(error), re.IGNORECASE):
            advice = f"Cannot reach the server of {self.name}. Check that it is running, and api_base if you gave one."
        secrets = tuple(value for name, value in self.options.items() if _is_private(name) and isinstance(value, str))
        explained = provider_error(error, advice=advice, secrets=tuple(each for each in secrets if len(each) >= 8))
        if _NO_SUCH_MODEL.search(str(error)) or _NOT_SET_UP.search(str(error)):
            explained.transient = False
        return explained


def _is_cap_too_large(error: Exception) -> bool:
    return http_status(error) in (400, 422) and bool(
        _ABOUT_THE_CAP.search(str(error)) and _TOO_LARGE.search(str(error))
    )


def _is_private(option: str) -> bool:
    return "headers" in option or (is_secret_name(option) and "cost" not in option)


def _provider_field(holder: Any, name: str) -> Any:
    return (getattr(holder, "provider_specific_fields", None) or {}).get(name)


def _tool_call(call: Any) -> dict[str, Any]:
    function = {"name": call.function.name, "arguments": call.function.arguments}
    return {"id": call.id, "type": "function", "function": function}


def _reported_usage(response: Any) -> Usage | None:
    usage = getattr(response, "usage", None)
    if usage is None or not (usage.prompt_tokens or usage.completion_tokens):  # litellm fills in zeros
        return None
    cached = getattr(usage.prompt_tokens_details, "cached_tokens", None)
    return Usage(usage.prompt_tokens or 0, usage.completion_tokens or 0, cached or 0)


@cache
def _litellm() -> Any:
    # Otherwise the import fetches a price list, and errors print advertisements on standard output.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    import litellm

    litellm.suppress_debug_info = True
    return litellm
