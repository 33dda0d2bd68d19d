"""A model as an optional assistant to the compiler. All that it gives is a suggestion."""

from prompt2loop.agents.assistant.drafting import Drafter, drafting_request
from prompt2loop.agents.assistant.functions import with_function
from prompt2loop.agents.assistant.kinds import kind_request, suggest_kind
from prompt2loop.agents.assistant.proving import prove
from prompt2loop.agents.assistant.suggestions import Suggestion, Suggestions

__all__ = [
    "Drafter",
    "Suggestion",
    "Suggestions",
    "drafting_request",
    "kind_request",
    "prove",
    "suggest_kind",
    "with_function",
]
