"""Models that a loop can ask: litellm names, plain callables and recordings."""

from collections.abc import Callable
from typing import Any

from prompt2loop.models.chat import ChatModel, Completion, Price, Request
from prompt2loop.models.errors import ProviderError
from prompt2loop.models.functions import FunctionModel
from prompt2loop.models.prices import price_of
from prompt2loop.models.provider import Model
from prompt2loop.models.recording import NotRecorded, Recorded, Recording, Replies, recording_key
from prompt2loop.records import InputError, Message

__all__ = [
    "AnyModel",
    "ChatModel",
    "Completion",
    "Model",
    "NotRecorded",
    "Price",
    "ProviderError",
    "Recorded",
    "Recording",
    "Replies",
    "Request",
    "as_model",
    "price_of",
    "recording_key",
]

AnyModel = str | ChatModel | Callable[[list[Message]], Any]


def as_model(model: AnyModel) -> ChatModel:
    if isinstance(model, str):
        return Model(model)
    if callable(model):
        return FunctionModel(model)
    if isinstance(model, ChatModel):
        return model
    raise InputError(
        f"{type(model).__name__} is not a model. Give a litellm name, a Model, or a function from messages to a string."
    )
