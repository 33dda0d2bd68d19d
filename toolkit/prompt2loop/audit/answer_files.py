"""The files in which participants hand over their answers. Reading one takes data from it, and runs nothing."""

import glob
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import tomli_w

from prompt2loop.audit.decisions import from_toml, parse_kind
from prompt2loop.decoding import read_text
from prompt2loop.masking import environment_secrets, mask_secrets
from prompt2loop.records import FilePath, InputError, Kind, Rule
from prompt2loop.store.peeking import is_database, peek_at_settings

FOLDER = Path("answers")

_HEADER = "# One person's answers to a prompt2loop quiz. audit.merge_answers() compares them with others'.\n\n"
_SUFFIXES = (".toml", ".db")
_LONGEST_NAME = 40
_COPY = re.compile(r"(?: ?\(\d{1,3}\)|(?: - | |-)[Cc]opy ?\d{0,3})$")  # what a second download or a copy adds to a name


@dataclass(frozen=True)
class Answers:
    name: str
    kinds: dict[str, Kind]  # by the id of a rule of our prompt
    lost: int  # answers on rules that our prompt does not have


def file_name_for(name: str) -> str:
    """The person's name, without what a file system refuses."""
    safe = " ".join(re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]', " ", name).split())[:_LONGEST_NAME].strip(". ")
    if not safe:
        raise InputError("Give your name first. It tells your answers from your colleagues'.")
    return safe


def write_answers(path: Path, kinds: Mapping[Rule, Kind]) -> None:
    """As a file of decisions, with no word of the tool's own reading. Another person's file is never replaced."""
    secrets = environment_secrets()
    rules = {rule.id: {"text": mask_secrets(rule.text, secrets), "kind": str(kind)} for rule, kind in kinds.items()}
    content = (_HEADER + tomli_w.dumps({"format": 1, "rules": rules})).encode(errors="replace")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.read_bytes() != content:
            raise InputError(f"{path} holds other answers. Give another name, or delete that file.")
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Work in a folder that you can write to.") from error


def find_answer_files(source: FilePath | Iterable[FilePath] | None) -> list[Path]:
    """A source is a file, a folder or a glob. The default folder may not exist yet."""
    if source is None:
        return _files_in(FOLDER) if FOLDER.is_dir() else []
    found: list[Path] = []
    for each in source if isinstance(source, Iterable) and not isinstance(source, str) else [source]:
        if not isinstance(each, str | os.PathLike):
            raise InputError(f"Answers are read from files, folders or globs, and {each!r} is none of them.")
        path = Path(each).expanduser()
        matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path))))  # noqa: PTH207 - may be absolute
        if not matches:
            raise InputError(f"There is no {each}. Give the participants' files, or the folder that holds them.")
        found += [file for match in matches for file in (_files_in(match) if match.is_dir() else [match])]
    return list({file.resolve(): file for file in found}.values())


def read_answers(path: Path, rules: Sequence[Rule]) -> Answers:
    try:
        answers = _from_audit_file(path, rules) if is_database(path) else _from_decisions(path, rules)
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from error
    if not answers.kinds:
        lack = "is about another prompt. Ask for answers on this one" if answers.lost else "holds no answers"
        raise InputError(f"{path.name} {lack}.")
    return answers


def _files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.suffix in _SUFFIXES and not file.name.startswith("."))


def _from_decisions(path: Path, rules: Sequence[Rule]) -> Answers:
    decisions, lost = from_toml(read_text(path), path.name, rules)
    name = _COPY.sub("", path.stem) or path.stem
    return Answers(name, {rule: Kind(kind) for rule, kind in decisions.kinds.items()}, len(lost))


def _from_audit_file(path: Path, rules: Sequence[Rule]) -> Answers:
    """Its quiz, or its owner's relabels if they took none."""
    name, known = path.stem.removesuffix(".audit"), {rule.id for rule in rules}
    match peek_at_settings(path):
        case {"quiz": {"answers": dict(given), "name": str(signed)}} if given:
            name = signed or name
        case {"state": {"decisions": {"kinds": dict(given)}}}:
            pass
        case _:
            given = {}
    try:
        kinds = {rule: parse_kind(kind) for rule, kind in given.items() if rule in known}
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    return Answers(name, kinds, len(given) - len(kinds))
