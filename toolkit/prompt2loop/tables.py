"""Lists of results that convert to DataFrames."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any, TypeVar

from prompt2loop.records import InputError, Rule

Row = TypeVar("Row")


class Table(list[Row]):
    """A list of dataclasses."""

    def to_dicts(self) -> list[dict[str, Any]]:
        """Each row as JSON values, with a rule given by its text."""
        return [_columns(row) for row in self]

    def to_dataframe(self) -> Any:
        return dataframe(self.to_dicts())


class Page(Table[Row]):
    """Some rows out of `total`, starting at `offset`."""

    def __init__(self, rows: Iterable[Row], *, offset: int, total: int) -> None:
        super().__init__(rows)
        self.offset = offset
        self.total = total


def dataframe(rows: list[dict[str, Any]]) -> Any:
    try:
        import pandas
    except ImportError:
        raise InputError("to_dataframe() needs pandas. Install it with: pip install pandas") from None
    return pandas.DataFrame(rows)


def _columns(row: Any) -> dict[str, Any]:
    return {column.name: _plain(getattr(row, column.name)) for column in fields(row) if column.repr}


def _plain(value: Any) -> Any:
    if isinstance(value, Rule):
        return value.text
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return _columns(value) if is_dataclass(value) else value
