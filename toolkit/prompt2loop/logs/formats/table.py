"""Any table: one run a row, with the columns recognised by name or given by the user."""

from collections.abc import Iterator
from itertools import chain, islice

from prompt2loop.logs.logfile import MISSHAPEN, Fields, Reading, Record
from prompt2loop.logs.tables.columns import how_to, is_free, sample_columns
from prompt2loop.logs.tables.mapping import chosen_columns, listed, map_columns
from prompt2loop.logs.tables.names import roles_named
from prompt2loop.logs.tables.pairs import paired, pairing_column
from prompt2loop.logs.tables.rows import RowReader, Trials
from prompt2loop.logs.values import read_count
from prompt2loop.records import InputError, Run

ROWS_SAMPLED = 200
_SHAPES_KEPT = 1000
_TALLIES = ("count", "occurrences", "frequency", "attempts", "retries", "tries", "retry_count", "num_attempts")


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    top = list(islice(records, ROWS_SAMPLED))
    if column := pairing_column([row for _, row in top]):
        reading.note(f"Requests and responses are in separate records, which were joined on `{column}`.")
        records = paired(chain(top, records), column, reading)
        top = list(islice(records, ROWS_SAMPLED))
    table = _Columns([row for _, row in top], reading)
    readers: dict[tuple[str, ...], RowReader] = {}
    for where, row in chain(top, records):
        try:
            shape = tuple(row)
            if (reader := readers.get(shape)) is None:
                if len(readers) == _SHAPES_KEPT:
                    readers.clear()
                reader = readers[shape] = table.reader_for(row)
            run = reader.read(row, where)
        except MISSHAPEN as error:
            reading.skip(where, error)
        else:
            yield run


class _Columns:
    def __init__(self, rows: list[Fields], reading: Reading) -> None:
        self.reading = reading
        self.shapes = {frozenset(row) for row in rows}
        self.sample = sample_columns(rows)
        reading.file.columns = list(self.sample)
        self.chosen = chosen_columns(self.sample, reading)
        if not reading.outputs:  # a task's `answer` is the right one, and no model's
            answered = any(roles_named(column) & {"expected", "output"} == {"output"} for column in self.sample)
            self.chosen = ({} if answered else {"output": ""}) | self.chosen
        self.mapping = map_columns(self.sample, self.chosen, reading.note)
        reading.file.mapping = dict(self.mapping)
        self._check_roles()
        for name in self.sample:
            is_tally = name.lower() in _TALLIES and is_free(name, self.mapping)
            if is_tally and any((read_count(each) or 0) > 1 for each in self.sample[name]):
                reading.note(f"`{name}` was not used: each row counts as one run of one attempt.")
        self.trials = Trials(reading)
        self.readers = {frozenset(self.mapping.items()): RowReader(self.mapping, self.sample, self.trials, reading)}

    def _check_roles(self) -> None:
        mapping, reading = self.mapping, self.reading
        asked = "messages" in mapping or bool(self.sample.get(mapping.get("input", "")))
        answered = not mapping.keys().isdisjoint({"output", "messages", "tool_calls"})
        unknown = [name for name, values in self.sample.items() if is_free(name, mapping) and values]
        longest = max(unknown or self.sample, key=lambda name: len(str(self.sample[name])), default="text")
        if not reading.outputs and not asked:
            raise self._no_column("input", longest)
        if reading.outputs and not answered:
            # Text that no role accounts for is more likely the output under another name than a list of errors.
            prose = any(" " in str(value).strip() for name in unknown for value in self.sample[name][:20])
            if not self.sample.get(mapping.get("error", "")) or (asked and prose and "output" not in self.chosen):
                raise self._no_column("output", longest)
            reading.note("No column was recognised as the output, so only the rows with an error were read.")
        elif not asked and "input" not in self.chosen:
            reading.note(
                f"No column with the inputs was recognised. {how_to('input', longest[:60] if unknown else '…')}"
            )

    def _no_column(self, role: str, example: str) -> InputError:
        return self.reading.unmapped(
            f"{self.reading.file.name} has no column that is recognised as the model's {role}. Its columns are "
            f"{listed(self.sample) or 'none'}. Rename one to `{role}`, or name it, as in "
            f"columns={{{role!r}: {example[:60]!r}}}."
        )

    def reader_for(self, row: Fields) -> RowReader:
        """JSON rows differ: `error` may first appear far down the file, or a field may have been renamed."""
        own = sample_columns([row])
        present = {role: column for role, column in self.mapping.items() if column in own}
        spare = {name: values for name, values in own.items() if name not in self.mapping.values()}
        settled = present | self.chosen
        found = map_columns(spare, settled, lambda _: None)
        added = {role: name for role, name in found.items() if role not in settled and self._stands_in(role, name)}
        file = self.reading.file
        file.columns += [name for name in own if name not in file.columns][: max(0, 1000 - len(file.columns))]
        for role, name in added.items():
            if file.mapping.setdefault(role, name) != name:
                self.reading.note(f"Rows without `{file.mapping[role]}` have `{name}`, which was read as {role}.")
        mapping = self.mapping | added
        if (key := frozenset(mapping.items())) not in self.readers:
            self.readers[key] = RowReader(mapping, own | self.sample, self.trials, self.reading)
        return self.readers[key]

    def _stands_in(self, role: str, name: str) -> bool:
        if role not in self.mapping:
            return name not in self.sample
        pair = {name.partition(".")[0], self.mapping[role].partition(".")[0]}
        return not any(pair <= shape for shape in self.shapes)
