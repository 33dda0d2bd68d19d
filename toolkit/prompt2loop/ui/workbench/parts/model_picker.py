"""The choice of a live model, with a test of the connection."""

from collections.abc import Callable

import ipywidgets as widgets

from prompt2loop.models import Model
from prompt2loop.models.prices import known_models
from prompt2loop.records import InputError, Progress
from prompt2loop.store.configuration import last_model, remember_model
from prompt2loop.ui.workbench.parts.activity import Activity
from prompt2loop.ui.workbench.parts.controls import across, button, column, field, labelled, number_in


class ModelPicker:
    def __init__(self, *, changed: Callable[[], object] = lambda: None) -> None:
        self._key = ""
        name, address = last_model()
        self._name = widgets.Combobox(value=name, placeholder="ollama_chat/llama3.2", continuous_update=False)
        self._server = field("the provider's own", address)
        self._key_field = widgets.Password(placeholder="from the environment", continuous_update=False)
        self._key_field.observe(lambda _: self._hold_key(), "value")
        for choice in (self._name, self._server):
            choice.observe(lambda _: changed(), "value")
        self._testing = Activity()
        fields = across(
            labelled("Model, as litellm names it", self._name),
            labelled("Server address", self._server),
            labelled("API key", self._key_field),
            button("Test the connection", self._testing.job("Calling the model", self._test)),
            style="form",
        )
        self.widget = column(fields, self._testing.widget)

    def suggest(self) -> None:
        """Offer the names that litellm knows. Reading them takes a moment, so it is not done in a click."""
        if not self._name.options:
            self._name.options = known_models()

    def model(self) -> Model:
        options = {"api_base": self._server.value.strip(), "api_key": self._key}
        model = Model(self._name.value, **{name: value for name, value in options.items() if value})
        remember_model(model.name, options["api_base"])
        return model

    def _hold_key(self) -> None:
        """Take the key out of the widget, whose state a notebook may save."""
        if self._key_field.value:
            self._key, self._key_field.value = self._key_field.value.strip(), ""
            self._key_field.placeholder = "held in memory, never saved" if self._key else "from the environment"

    def _test(self, progress: Progress) -> None:
        self._testing.tell(self.model().test())


class TokenCap:
    def __init__(self) -> None:
        self._field = field("A number of tokens", "100,000")
        self.widget = labelled("Stop at this many tokens", self._field)

    @property
    def tokens(self) -> int:
        tokens = number_in(self._field, "The token cap")
        if tokens is None:
            raise InputError("Give a number of tokens to stop at, since a live model is paid for.")
        return int(tokens)
