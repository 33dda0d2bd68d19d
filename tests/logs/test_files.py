"""However a file was saved, it reads like a clean one; what is broken is counted and located."""

import csv
import gzip
import io
import json
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompt2loop.logs import limits, read_logs
from prompt2loop.logs.files import json_document, streams
from prompt2loop.records import InputError
from tests.logs.reading import as_csv, jsonl, read

ROWS = [
    {"question": "Où est le café?", "response": 'Turn left; say "hi",\nthen wait', "passed": True, "cost": 0.25},
    {"question": "Total?", "response": '{"total": 12.5, "status": "failed"}', "passed": False, "cost": 1.5},
    {"question": "Anything else?", "response": "None", "passed": True, "cost": 0.003},
]
VALUES = [tuple(row.values()) for row in ROWS]
CSV, JSONL = as_csv(ROWS), jsonl(*ROWS)
COMMAS = [row | {"cost": str(row["cost"]).replace(".", ",")} for row in ROWS]
SAVED = {
    "csv": CSV,
    "tsv": as_csv(ROWS, delimiter="\t"),
    "semicolons and decimal commas": "sep=;\n" + as_csv(COMMAS, delimiter=";"),
    "title rows": "Weekly export\nMade on Monday, by the nightly job\n\n" + CSV,
    "empty rows": CSV.replace("\r\n", "\r\n,,,\r\n\r\n"),
    "letter case": CSV.replace("question,response,passed,cost", " Question ,RESPONSE,Passed?,Cost (USD)"),
    "joined exports": as_csv(ROWS[:1]) + as_csv(ROWS[1:]),
    "units and totals": CSV.replace("\r\n", "\r\n,,-,$\r\n", 1) + "Total,,,1.753\r\n",
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "windows-1252": CSV.encode("cp1252"),
    "jsonl": JSONL,
    "jsonl in utf-16": JSONL.encode("utf-16"),
    "jsonl with old mac endings": JSONL.replace("\n", "\r"),
    "jsonl without line breaks": JSONL.replace("\n", ""),
    "jsonl with trailing commas": JSONL.replace("}\n", ",}\n"),
    "python's spelling": "\n".join(map(repr, ROWS)),
    "logger's prefix": "INFO started\n" + "".join(f"2025-01-02 10:00:00,123 INFO {jsonl(row)}" for row in ROWS),
    "gzip": gzip.compress(JSONL.encode()),
    "array": json.dumps(ROWS, indent=2),
    "array with a record a line": "[\n" + ",\n".join(map(json.dumps, ROWS)) + "\n]",
    "pretty records in a row": "\n".join(json.dumps(row, indent=1) for row in ROWS),
    "fenced": f"```json\n{json.dumps(ROWS)}\n```\n",
    "wrapper": json.dumps({"users": [{"id": 1}] * 9, "result": {"count": 3, "items": ROWS}, "error": None}),
    "pages": jsonl({"data": ROWS[:2]}, {"data": ROWS[2:]}),
    "by id": json.dumps(dict(zip("abc", ROWS, strict=True))),
    "by column": json.dumps({name: {str(at): row[name] for at, row in enumerate(ROWS)} for name in ROWS[0]}),
    "header and rows": json.dumps({"columns": list(ROWS[0]), "data": VALUES}),
}


def values(runs):
    return [(run.input, run.output, run.passed, run.usage.dollars) for run in runs]


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", ["calls.txt", "calls.csv"])
def test_a_table_reads_the_same_however_it_was_saved(way, name):
    runs, file = read(SAVED[way], name)
    assert (values(runs), file.skipped) == (VALUES, 0)


def test_a_workbook_is_read_from_the_sheet_that_has_the_calls():
    from openpyxl import Workbook

    book = Workbook()
    book.active.append(["Owner", "Team"])
    sheet = book.create_sheet("Calls")
    for row in [["March"], [], list(ROWS[0]), *VALUES]:
        sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    runs, file = read(saved.getvalue(), "calls.xlsx")
    assert values(runs) == VALUES
    assert runs[0].source == "calls.xlsx, sheet Calls, row 4"
    assert "left out: Sheet" in file.notes[0]
    with pytest.raises(InputError, match="damaged"):
        read(saved.getvalue()[:500])


def test_dictionaries_and_data_frames_are_tables():
    import pandas as pd

    assert values(read_logs(ROWS)) == values(read_logs(pd.DataFrame(ROWS))) == VALUES
    gaps = pd.DataFrame([{"input": "a", "output": "b", "error": "timeout"}, {"input": "c", "output": "d"}])
    assert [run.error for run in read_logs(gaps)] == ["timeout", None]


def test_a_huge_cell_is_read_without_changing_the_limit_of_the_process():
    before = csv.field_size_limit()
    (run,), _ = read(as_csv([{"input": "a", "output": "word, " * 100_000}]))
    assert (len(run.output), csv.field_size_limit()) == (600_000, before)


def test_half_an_emoji_becomes_text_that_can_be_stored():
    (run,), _ = read('{"input": "\\ud83d\\ude00", "output": "cut \\ud83d"}')
    assert (run.input, run.output) == ("😀", "cut \ufffd")


@pytest.mark.parametrize(
    ("content", "where"),
    [
        (jsonl(ROWS[0]) + '{"question": "cut\n' + jsonl(*ROWS[1:]), "line 2: it is not valid JSON"),
        ('{"question": \n' + JSONL, "line 1: it is not valid JSON"),
        (JSONL + "17\n", "line 4: it is not a JSON object"),
        (JSONL + '{"question": "no reply"}\n', "line 4: it has no `response`"),
        (JSONL + '{"question": ' + "[" * 300 + "]" * 300 + "}", "line 4: it is nested deeper than the limit of 200"),
        (JSONL + "[" * 100_000, "line 4: it is nested deeper"),
        (CSV + "a,b,true,1,extra\n", "line 6: it has 5 cells"),
        (CSV.replace("\r\n", '\r\nbad,"unclosed,true,1\r\n', 1), "line 2: a quote is not closed"),
        (json.dumps([ROWS[0], {"question": 0}, *ROWS[1:]], indent=1).replace(": 0\n", ": oops\n"), "record 2 (line 8)"),
        (json.dumps([ROWS[0], {"question": 0}, *ROWS[1:]]).replace(": 0}", ": oops}"), "record 2 (line 1)"),
        (json.dumps({"calls": [*ROWS, ROWS[0]]})[:-30], "calls, record 4"),
        (gzip.compress(JSONL.encode())[:-6], "the end: the gzip archive is damaged"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "gzip",
)
def test_a_broken_record_is_counted_and_located_and_the_rest_is_read(content, where):
    runs, file = read(content)
    assert (values(runs), file.skipped) == (VALUES, 1)
    assert file.problems[0].startswith(f"calls, {where}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\x00\x01\x02\x03" * 50, "binary"),
        ("[]", "holds no model call"),
        ("question,response\n", "holds no model call"),
        ("city,people\nOslo,700000\n", "Its columns are `city`, `people`"),
        ('{"city": "Oslo"}', "no column that is recognised as the model's output"),
        ("A tale of two towns.\nThe first lay by the sea.\n", "holds no model call"),
        ('{"input": "a", "out', "not valid JSON"),
        (gzip.compress(JSONL.encode(), mtime=0)[:12], "gzip archive is damaged"),
    ],
)
def test_a_file_with_no_call_is_refused_with_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("start", ['{"input": "a", "output": "', JSONL + '{"output": "', 'input,output\na,"'])
def test_a_record_past_the_limit_is_refused(monkeypatch, start):
    monkeypatch.setattr(limits, "RECORD_SIZE", limits.MEGABYTE)
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        read(start + "x" * 3 * limits.MEGABYTE)


def test_an_archive_that_expands_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "ANY_RATIO_UP_TO", limits.MEGABYTE)
    with pytest.raises(InputError, match="600 times its size"):
        read(gzip.compress(b"\n" * 8 * limits.MEGABYTE))


@pytest.mark.slow
@pytest.mark.parametrize("form", ["{}", '{{"model": "m", "export": {{"calls": {}}}, "count": 1}}'])
def test_a_large_document_is_streamed(tmp_path, monkeypatch, form):
    monkeypatch.setattr(json_document, "_READ_WHOLE", 100_000)
    path = tmp_path / "big.json"
    path.write_text(form.format(json.dumps([{"input": str(n), "output": "x" * 5000} for n in range(3000)])))
    tracemalloc.start()
    inputs = [run.input for run in read_logs(path)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert inputs == [str(n) for n in range(3000)]
    assert peak < path.stat().st_size / 2


def test_folders_and_patterns_pass_over_what_is_no_log(tmp_path):
    for name, content in {
        "a/calls.jsonl": JSONL,
        "b/calls.jsonl": CSV,
        "prompt.md": "Never fail.",
        "LICENSE": "x",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode())
    logs = read_logs(tmp_path)
    assert values(logs) == values(read_logs(f"{tmp_path}/**/*.jsonl")) == VALUES * 2
    assert [(file.name, file.runs) for file in logs.files] == [
        ("a/calls.jsonl", 3),
        ("b/calls.jsonl", 3),
        ("prompt.md", 0),
    ]
    assert logs.files[2].notes[0].startswith("Not read")
    for source, cause in [("gone.csv", "does not exist"), ("*.csv", "No file matches"), ("prompt.md", "no model call")]:
        with pytest.raises(InputError, match=cause):
            list(read_logs(tmp_path / source))


def test_the_digest_is_of_the_content_and_comes_before_the_runs(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(JSONL.encode())
    (tmp_path / "b.gz").write_bytes(gzip.compress(JSONL.encode()))
    (tmp_path / "c.jsonl").write_bytes(JSONL.encode() * 2)
    a, b, c = (file.digest for file, _ in read_logs(tmp_path).by_file())
    assert a == b != c
    assert len(list(read_logs([tmp_path / "c.jsonl"] * 2))) == 6


def test_logs_can_be_stepped_through_and_read_again():
    logs = read_logs(ROWS)
    assert values([next(logs), next(logs), *logs]) == values(logs) == VALUES


def test_progress_reaches_the_total_and_can_cancel(tmp_path):
    path = tmp_path / "calls.jsonl"
    path.write_bytes(jsonl(*[{"input": "a", "output": "x" * 9000}] * 300).encode())
    reports = []
    list(read_logs(path, progress=lambda done, total: reports.append((done, total))))
    assert len(reports) > 3 and reports == sorted(reports) and reports[-1] == (path.stat().st_size,) * 2

    def cancel(done, total):
        if total / 2 < done < total:
            raise ValueError("cancelled")

    with pytest.raises(ValueError, match="cancelled"):
        list(read_logs(path, progress=cancel))


TEXTS = st.text(st.sampled_from('ab ,;"\n\r\t\\é€😀\u2028{}[]'), max_size=12).map("x{}".format)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=6), st.integers(16, 64))
def test_any_text_survives_each_container_wherever_the_pieces_end(pairs, piece):
    rows = [{"input": asked, "output": output} for asked, output in pairs]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "_PIECE", piece)
        patch.setattr(json_document, "_READ_WHOLE", piece)
        for content in (as_csv(rows), jsonl(*rows), json.dumps({"rows": rows}, ensure_ascii=False)):
            assert [(run.input, run.output) for run in read(content)[0]] == pairs


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(sorted(SAVED)), st.integers(0, 400), st.integers(0, 30), st.binary(max_size=4))
def test_damage_gives_runs_or_one_message(way, at, length, junk):
    data = SAVED[way] if isinstance(SAVED[way], bytes) else SAVED[way].encode()
    with suppress(InputError):
        runs, file = read(data[:at] + junk + data[at + length :])
        assert len(runs) == file.runs > 0


def test_a_merged_cell_holds_for_all_its_rows_but_a_merged_cost_counts_once():
    from openpyxl import Workbook

    book = Workbook()
    rows = [["Why?", "Rain.", "fail", 0.5], [None, "Snow."], ["When?", "Noon.", "pass"], [None, "Late."]]
    for row in [["question", "answer", "result", "cost"], *rows]:
        book.active.append(row)
    for cells in ("A2:A3", "C2:C3", "D2:D3"):
        book.active.merge_cells(cells)
    book.save(saved := io.BytesIO())
    runs, _ = read(saved.getvalue(), "calls.xlsx")
    assert [(run.input, run.passed) for run in runs] == [("Why?", False), ("Why?", False), ("When?", True), ("", None)]
    assert [run.usage.dollars for run in runs if run.usage] == [0.5]
