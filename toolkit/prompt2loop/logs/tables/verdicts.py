"""Whether a row of a table passed, from whichever columns tell."""

from collections.abc import Mapping
from typing import Any

from prompt2loop.answers import mentions, wrong_fields
from prompt2loop.checks.reading.fences import unfenced
from prompt2loop.logs.calls.scores import Threshold, is_rating
from prompt2loop.logs.jsontext import as_list, as_text, unpacked
from prompt2loop.logs.logfile import Fields, Reading
from prompt2loop.logs.tables.columns import Sample, how_to, is_free, is_status_code
from prompt2loop.logs.tables.conventions import Conventions
from prompt2loop.logs.tables.judging import never_fails, tells_of_the_call
from prompt2loop.logs.tables.names import ranks_of, words_of
from prompt2loop.logs.values import error_text, is_blank, read_number, read_verdict

_SHORT = 4  # words; a longer answer can be right in other words
_MANY = 20
_RETURNED = frozenset(["success", "successful", "succeeded", "ok", "true", "1"])


class Verdicts:
    def __init__(self, mapping: Mapping[str, str], sample: Sample, cells: Conventions, reading: Reading) -> None:
        self.mapping, self.cells, self.reading = mapping, cells, reading
        self._unknown: set[str] = set()
        judged = any(sample.get(mapping.get(role, "")) for role in ("passed", "failed"))
        column, chosen = mapping.get("passed", ""), not reading.columns.keys().isdisjoint({"passed", "failed"})
        returning = [
            name for name in sample if "passed" in ranks_of(name) and tells_of_the_call("passed", name, sample)
        ]
        # Where another column judges the replies, a call that did not return has still failed.
        self._returned = None if chosen else next((name for name in returning if is_free(name, mapping)), None)
        # "status: success" beside a score says that the call returned, and the score says whether it was right.
        graded = any(sample.get(mapping.get(role, "")) for role in ("score", "expected"))
        flagged = any(map(read_verdict, sample.get(mapping.get("failed", ""), ())))
        own = [(role, mapping[role]) for role in ("passed", "failed") if role in mapping]
        quiet = [
            role for role, name in own if tells_of_the_call(role, name, sample) and never_fails(role, name, sample)
        ]
        constant = bool(own) and (len(quiet) == len(own) or ("passed" in quiet and flagged))
        is_status = words_of(column)[-1:] == ["status"]
        self._status_only = not chosen and (is_status or (constant and (graded or flagged)))
        self._of_the_call = self._tells_only_of_the_call(sample) if is_status or not self._status_only else False
        self._threshold = self._find_threshold(sample) if not judged or self._status_only else None
        scored = self._threshold and sample[mapping["score"]]
        answered = "output" in mapping or "messages" in mapping
        judged = judged and not self._of_the_call and not (constant and self._status_only and not flagged)
        self._compare = answered and not judged and not scored and self._has_exact_answers(sample)
        ticks = sample.get(mapping.get("failed", ""), [])
        if ticks and all(map(read_verdict, ticks)) and "passed" not in mapping:
            reading.note(f"Rows with nothing under `{mapping['failed']}` were given no verdict.")

    def _tells_only_of_the_call(self, sample: Sample) -> bool:
        """Among many replies, a column that judged them would fail one. A status is then no verdict."""
        column, replies = self.mapping.get("passed", ""), sample.get(self.mapping.get("output", ""), [])
        returned = sum(str(value).strip().lower() in _RETURNED for value in sample.get(column, ()))
        if "passed" in self.reading.columns or "score" in self.mapping or not _MANY <= len(replies) <= returned:
            return False
        found = f"`{column}` fails no reply in the first rows, so it may say only that the call returned."
        if self._status_only:
            self.reading.note(f"{found} It passed no run. {how_to('passed', column)}")
        elif words_of(column)[-1] in ("success", "ok"):
            self.reading.note(f"{found} It was still read as passed. {how_to('passed', '')}")
        return self._status_only

    def _find_threshold(self, sample: Sample) -> Threshold | None:
        if "score" not in self.mapping:
            return None
        column = self.mapping["score"]
        if self._status_only and not sample[column]:
            return None
        chosen = Threshold.parse(self.reading.columns.get("score", ""))
        if chosen.comparison:
            return Threshold(column, chosen.comparison, chosen.bound)
        scores = [score for value in sample[column] if (score := self.cells.number("score", value, "")) is not None]
        if (set(scores) <= {-1, 0, 1} and -1 in scores) or set(scores) == {0, 100}:
            return Threshold(column, ">", 0)
        if set(scores) == {1} and is_rating(column):
            self.reading.note(
                f"`{column}` holds only 1, which is the best on one scale and the worst on another, so it gave no "
                f"verdicts. {Threshold(column).how_to(4)}"
            )
            return None
        if all(0 <= score <= 1 for score in scores):
            return Threshold(column)
        self.reading.note(
            f"`{column}` runs from {min(scores):g} to {max(scores):g}, and the log does not say what passes, so it "
            f"gave no verdicts. {Threshold(column).how_to(round(0.8 * max(scores)))}"
        )
        return None

    def _has_exact_answers(self, sample: Sample) -> bool:
        if "expected" not in self.mapping or not (answers := sample[self.mapping["expected"]]):
            return False
        column = self.mapping["expected"]
        if 2 * sum(_is_exact(_comparable(answer)) for answer in answers) < len(answers):
            self.reading.note(f"`{column}` is free text, so only an output equal to it has a verdict.")
        else:
            self.reading.note(f"Verdicts come from comparing each output with `{column}`. {how_to('expected', '')}")
        return True

    def read(self, values: Fields, output: str | None, row: Fields) -> tuple[bool | None, str | None]:
        error = error_text(values.get("error"))
        if self._returned and read_verdict(row.get(self._returned)) is False:
            return False, error
        passed = None
        if (logged := values.get("passed")) is not None:
            passed = read_verdict(logged)
            if passed is None and is_status_code(logged):
                if int(float(logged)) >= 400:
                    return False, f"HTTP {int(float(logged))}: {error or ''}".strip(": ")
            elif passed is None:
                self._note_unknown("passed", logged)
            elif not passed and not error and isinstance(logged, str) and _says_why(logged):
                error = logged.strip()
            elif passed and self._of_the_call:
                passed = None
        if (passed is None or (passed and self._status_only)) and (logged := values.get("failed")) is not None:
            failed = read_verdict(logged)
            if failed is None:
                self._note_unknown("failed", logged)
            else:  # under "failed", both "yes" and "FAILED" are failures
                spelled_out = str(logged).strip().lower().startswith(("fail", "pass", "err", "ok", "succ"))
                passed = failed if spelled_out else not failed
        if self._threshold and (passed is None or (passed and self._status_only)):
            score = self.cells.number("score", values.get("score"), "a row")
            passed = None if score is None else self._threshold.passes(score, self.reading)
        if self._compare and (passed is None or (passed and self._status_only)) and output is not None and not error:
            passed = None if values.get("expected") in (None, "") else _matches(output, values["expected"])
        if passed is False and not error:
            error = error_text(values.get("reason"))
        return False if error and passed is None else passed, error

    def _note_unknown(self, role: str, value: Any) -> None:
        spelled = str(value)[:40]
        if not is_blank(value) and spelled not in self._unknown and len(self._unknown) < 5:
            self._unknown.add(spelled)
            self.reading.note(
                f"`{self.mapping[role]}` holds {spelled!r}, which is no pass or fail. It gave no verdict."
            )


def accepted_answer(expected: Any, output: str) -> Any:
    """Of a list of right answers, the one that the output gives, or else the first."""
    answers = as_list(expected)
    if not answers or any(isinstance(answer, dict | list) for answer in answers):
        return expected
    return max(answers, key=lambda answer: {True: 2, None: 1, False: 0}[_matches(output, answer)])


def _says_why(verdict: str) -> bool:
    return len(verdict) > 14 or verdict.lower().startswith(("time", "rate"))


def _comparable(value: Any) -> Any:
    text = as_text(value).strip()
    if isinstance(structure := unpacked(unfenced(text)), dict | list):
        return structure
    number = read_number(text)
    return " ".join(text.casefold().strip(".!\"'*").split()) if number is None else number


def _is_exact(answer: Any) -> bool:
    return not isinstance(answer, str) or len(answer.split()) <= _SHORT


def _matches(output: str, expected: Any) -> bool | None:
    got, wanted = _comparable(output), _comparable(expected)
    if got == wanted:
        return True
    if isinstance(wanted, dict | list):
        return False
    # "The capital is Paris" is neither equal to "Paris" nor wrong.
    return False if _is_exact(wanted) and not _gives(output, got, as_text(expected)) else None


def _gives(output: str, got: Any, expected: str) -> bool:
    return mentions(output, expected) if isinstance(got, dict | list) else not wrong_fields(output, expected)
