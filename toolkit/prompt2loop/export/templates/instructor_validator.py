"""The checker as an instructor validator: response_model=checked(YourModel, input=question)."""

from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, create_model, model_validator

if TYPE_CHECKING or not __package__:
    from checker import check
else:
    from .checker import check

Model = TypeVar("Model", bound=BaseModel)


def checked(model: type[Model], *, input: str = "", field: str | None = None) -> type[Model]:
    """A subclass of `model` that is valid only if its JSON, or the text in `field`, passes the checker.

    `input` is what the model is given. It is not passed in instructor's `context`, since with a context instructor
    renders every message as a template.
    """

    def obeys_the_rules(self: Model) -> Model:
        output = getattr(self, field) if field else self.model_dump_json(by_alias=True, exclude_unset=True)
        verdict = check(output, input)
        if not verdict.passed:
            raise ValueError(verdict.feedback)
        return self

    validators: dict[str, Any] = {"obeys_the_rules": model_validator(mode="after")(obeys_the_rules)}
    return create_model(model.__name__, __base__=model, __doc__=model.__doc__, __validators__=validators)
