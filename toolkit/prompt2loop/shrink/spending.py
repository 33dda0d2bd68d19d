"""The cap on what a live study may spend."""

import asyncio
import math
from dataclasses import replace

from prompt2loop.loop import Budget, StopReason
from prompt2loop.loop.chat_loop import required_price, room_for_reply
from prompt2loop.models import ChatModel, Completion, Request
from prompt2loop.models.chat import priced
from prompt2loop.records import InputError, Usage
from prompt2loop.shrink.setup import Options

_RESERVED_REPLY_TOKENS = 4096


class Capped:
    """A live model under the study's cap. A call waits while those under way could use up what is left."""

    def __init__(self, model: ChatModel, options: Options) -> None:
        if options.dollars is not None:
            required_price(model)
        self.model, self.name, self.price = model, model.name, model.price
        self.cap = Budget(tokens=options.tokens, dollars=options.dollars)
        self.spent = Usage()
        self._under_way: list[Usage] = []
        self._settled = asyncio.Condition()
        self._ended_by: StopReason | None = None

    async def complete(self, request: Request) -> Completion:
        size = request.estimate_tokens()
        async with self._settled:
            await self._settled.wait_for(lambda: not self._under_way or self._room(size)[0] >= _RESERVED_REPLY_TOKENS)
        room, cap = self._room(size)
        # A smaller request may still fit, but the study is ending: it would be paid for, cancelled and never saved.
        if self._ended_by or room < 1:
            raise self._reached(self._ended_by or cap)
        # With room to spare the request goes as it is, since some providers refuse a limit above their own.
        limited = replace(request, max_tokens=int(room)) if room < _RESERVED_REPLY_TOKENS else request
        reserved = priced(Usage(size, math.ceil(min(room, _RESERVED_REPLY_TOKENS))), self.price)
        self._under_way.append(reserved)
        try:
            completion = await self.model.complete(limited)
            self.spent += completion.usage
        finally:
            self._under_way.remove(reserved)
            async with self._settled:
                self._settled.notify_all()
        if limited.cut_off(completion):  # the cap's doing, so it must not be saved and counted against the prompt
            raise self._reached(cap)
        return completion

    def _room(self, prompt_tokens: int) -> tuple[float, StopReason]:
        return room_for_reply(self.cap, sum(self._under_way, self.spent), prompt_tokens, self.model)

    def _reached(self, cap: StopReason) -> InputError:
        self._ended_by = cap
        limit = f"${self.cap.dollars:g}" if cap is StopReason.DOLLARS else f"{self.cap.tokens:,} tokens"
        return InputError(
            f"The study reached its cap of {limit} before it finished. Its replies are saved: "
            "run it again to go on from here, with a new cap for the rest."
        )
