"""Turn whatever a user gives as a checker into one function from an output to a `Verdict`."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from prompt2loop.loop.budget import StopReason
from prompt2loop.loop.meter import Meter
from prompt2loop.records import InputError, Message, Unjudged, Verdict, Violation

AnyChecker = Callable[..., Any]
MeteredCheck = Callable[[str | Message], Awaitable[Verdict]]


def metered_check(checker: AnyChecker, input: str | Sequence[Message], meter: Meter) -> MeteredCheck:
    if hasattr(checker, "check_within"):  # a judge asks a model, and that is paid from the loop's budget
        return partial(checker.check_within, meter, input)
    call_for = with_input(checker)

    async def check(output: str | Message) -> Verdict:
        found = await meter.check(call_for(output, input))
        try:
            return as_verdict(found)
        except TypeError as error:
            raise meter.failure(StopReason.CHECKER, str(error), str(error)) from None

    return check


def with_input(checker: AnyChecker) -> Callable[[Any, Any], Callable[[], Any]]:
    """From an output and its input to the checker's call, ready to be made.

    The input goes to a parameter that is named `input`, or else to a second one that is required.
    """
    if not callable(checker):
        raise InputError(
            f"{type(checker).__name__} is not a checker. Give compile_checker(rules), "
            "or a function of the output that returns an error text or None."
        )
    for position, parameter in enumerate(_parameters(checker)[1:], 1):
        is_second = position == 1 and parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
        if is_second and (parameter.name == "input" or parameter.default is parameter.empty):
            return lambda output, input: partial(checker, output, input)
        if parameter.name == "input" and parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            return lambda output, input: partial(checker, output, input=input)
    return lambda output, input: partial(checker, output)


def _parameters(checker: AnyChecker) -> list[inspect.Parameter]:
    code = checker.__code__ if inspect.isfunction(checker) else None
    if code and code.co_argcount == 1 and not code.co_kwonlyargcount:  # the usual case, and `signature` is slow
        return []
    try:
        return list(inspect.signature(checker).parameters.values())
    except ValueError:  # some built-in functions have no signature
        return []


def as_verdict(found: Any) -> Verdict:
    """Go by attributes, because an exported checker has its own copies of the record classes."""
    if isinstance(found, Verdict):
        return found
    if found is None or isinstance(found, str):
        return Verdict([Violation("", "", found)] if found else [])
    if isinstance(found, list | tuple) or inspect.isgenerator(found):
        return Verdict([_as_violation(item) for item in found])
    if not hasattr(found, "passed"):
        raise _not_a_verdict(found)
    unjudged = [Unjudged(item.check, item.rule, item.reason) for item in getattr(found, "unjudged", ())]
    if found.passed:
        return Verdict([], unjudged)
    violations = getattr(found, "violations", None) or [getattr(found, "feedback", "") or "the checker rejected this"]
    return Verdict([_as_violation(item) for item in violations], unjudged)


def _as_violation(item: Any) -> Violation:
    if isinstance(item, str):
        return Violation("", "", item)
    if not all(hasattr(item, name) for name in ("where", "expected", "got")):
        raise _not_a_verdict(item)
    extras = {name: getattr(item, name) for name in ("check", "rule", "span", "schema") if hasattr(item, name)}
    return Violation(item.where, item.expected, item.got, **extras)


def _not_a_verdict(found: Any) -> TypeError:
    # True could mean "passed" or "found an error", and a wrong guess would return bad output as success.
    return TypeError(f"The checker returned {type(found).__name__}. Return an error text, or None to pass.")
