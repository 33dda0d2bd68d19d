"""Logged settings, put as the model of a study can take them. The log may be of any provider."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from prompt2loop.models import ChatModel, Completion, ProviderError, Request

_SCHEMA_NAMES = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema", "parameters_json_schema")


class Adapted:
    """A live model that is sent tools in the shape of Chat Completions, and no temperature once it has refused one."""

    def __init__(self, model: ChatModel) -> None:
        self.model, self.name, self.price = model, model.name, model.price
        self.refused_temperature = False

    async def complete(self, request: Request) -> Completion:
        settings = dict(request.settings)
        if isinstance(settings.get("tools"), list):
            settings["tools"] = [each for tool in settings["tools"] for each in _as_functions(tool)]
        if isinstance(form := settings.get("response_format"), Mapping) and {"type", "name", "schema"} <= set(form):
            settings["response_format"] = {"type": form["type"], "json_schema": _without(form, "type")}
        if "temperature" in settings and not self.refused_temperature:
            try:
                return await self.model.complete(replace(request, settings=settings))
            except ProviderError as fault:
                if fault.transient or "temperature" not in fault.message.lower():
                    raise
                self.refused_temperature = True
        return await self.model.complete(replace(request, settings=_without(settings, "temperature")))


def _as_functions(tool: Any) -> Iterator[Any]:
    """From Anthropic's, the Responses API's, Gemini's or Bedrock's shape. A provider's built-in tool stays as it is."""
    if not isinstance(tool, Mapping) or "function" in tool:
        yield tool
    elif listed := tool.get("functionDeclarations") or tool.get("function_declarations"):
        yield from (each for declared in listed for each in _as_functions(declared))
    elif isinstance(spec := tool.get("toolSpec"), Mapping):
        yield from _as_functions({**spec, "inputSchema": (spec.get("inputSchema") or {}).get("json")})
    elif "name" in tool and tool.get("type") in (None, "function", "custom") and "format" not in tool:
        schema = next((tool[name] for name in _SCHEMA_NAMES if tool.get(name)), {"type": "object", "properties": {}})
        told = {name: tool[name] for name in ("name", "description", "strict") if tool.get(name) is not None}
        yield {"type": "function", "function": {**told, "parameters": _in_lower_case(schema)}}
    else:
        yield tool


def _in_lower_case(schema: Any) -> Any:
    """Gemini writes its types as "OBJECT" and "STRING"."""
    if not isinstance(schema, Mapping):
        return [_in_lower_case(each) for each in schema] if isinstance(schema, list) else schema
    return {
        name: value.lower() if name == "type" and isinstance(value, str) else _in_lower_case(value)
        for name, value in schema.items()
    } | {name: schema[name] for name in ("default", "const", "enum", "examples") if name in schema}


def _without(fields: Mapping[str, Any], name: str) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key != name}
