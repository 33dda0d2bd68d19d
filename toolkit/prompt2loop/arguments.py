"""Checks of the arguments that several public calls take."""

from prompt2loop.records import InputError


def require_whole_number(name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, int) or value < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def require_limit(limit: object, of: str) -> None:
    """`of` says what it limits, such as "runs to review"."""
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise InputError(f"limit is how many {of}, or None for all of them. It is {limit!r}.")
