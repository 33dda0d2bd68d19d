"""How good replies are laid out: one answer from a closed set, labelled lines, or lines that all look alike."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

import regex

from prompt2loop.authors.evidence.candidates import Candidate, Family, among, closed_set, texts
from prompt2loop.authors.evidence.sample import RunSample
from prompt2loop.checks.literals import verbatim, write_text
from prompt2loop.checks.names import lines
from prompt2loop.wording import clip, listed

_LABEL = regex.compile(r"(?m)^[ \t*#-]*+([^\W\d_][\w /'-]{0,30}?)\**:")
_MOST_LABELS = 12
_LINES = {
    "a list item": r"^\s*(?:[-*•]|\d+[.)]) ",
    "a label with its value": r"^[^:]{1,40}: *\S",
    "a row of a table": r"\|",
    "values separated by commas": ",",
    "values separated by tabs": r"\t",
    "a question": r"\?\W*$",
}
_REPLIES = {
    "a number": r"^\s*-?\d+(?:\.\d+)?\s*$",
    "one word": r"^\W*\w+\W*$",
    "a list of short items separated by commas": r"^\s*[^,:\n]{1,40}(?:,[^,:\n]{1,40})*\s*$",
    "one code block and nothing else": r"^\s*```[^`]*```\s*$",
    "wrapped in a tag, with nothing outside": r"(?s)^\s*<.*>\s*$",
}
_CASES = {
    "all in lower case": r"^[^A-Z]*$",
    "all in capitals": r"^[^a-z]*$",
    "a text that starts with a capital": r"^\W*[^\Wa-z]",
}


def layout_families(sample: RunSample) -> Iterator[Family]:
    answers = sample.by_value([turn.text.strip().rstrip(".")] for turn in sample.turns)
    yield closed_set("answers", sample, answers, partial(_one_of, "the reply", 'text.strip().rstrip(".")', ""))
    first = sample.by_value([turn.text.strip().split("\n")[0].strip(" .*")] for turn in sample.turns)
    expression = r'text.strip().split("\n")[0].strip(" .*")'
    first_line = closed_set("first_line", sample, first, partial(_one_of, "the first line", expression, ""))
    yield first_line._replace(sort="wording")
    yield from _labelled(sample)
    split = [lines(turn.text) for turn in sample.turns]
    alike = []
    for what, source in _LINES.items():
        fields = {"description": f"every line is {what}", "say": f"Every line must be {what}."}
        fields["require"] = f"all(matches({write_text(source)}, line) for line in lines(text))"
        alike.append(
            Candidate(sample.where(not all(map(regex.compile(source).search, each)) for each in split), fields)
        )
    yield among("lines_alike", alike, "shape")
    yield among("form", _matching(sample, _REPLIES), "wording")
    yield among("case", _matching(sample, _CASES))


def _matching(sample: RunSample, forms: dict[str, str]) -> Iterator[Candidate]:
    for what, source in forms.items():
        fields = {
            "description": what,
            "require": f"matches({write_text(source)}, text)",
            "say": f"The reply must be {what}.",
        }
        yield Candidate(sample.where(not regex.search(source, turn.text) for turn in sample.turns), fields)


def _one_of(what: str, expression: str, label: str, allowed: list[str]) -> dict[str, object]:
    return {
        "description": f"{what} is one of {clip(', '.join(allowed), 60)}",
        "when": f"{write_text(label)} in text" if label else "",
        "require": f"{expression} in {texts(allowed)}",
        "say": verbatim(f"{what[0].upper()}{what[1:]} must be one of these, and nothing else: {', '.join(allowed)}."),
        "passes": [f"{label} {allowed[0]}".strip()],
        "fails": [f"{label} {allowed[0]} or else {allowed[1]}".strip()],
    }


def _labelled(sample: RunSample) -> Iterator[Family]:
    found = sample.by_value(_LABEL.findall(turn.text) for turn in sample.turns)
    usual = [
        f"{label}:"
        for label, runs in found.items()
        if 2 * runs.bit_count() > len(sample.runs) and sample.is_common(runs) and sample.is_ordinary(label)
    ][:_MOST_LABELS]
    if not usual:
        return
    usual.sort(key=lambda label: sum(turn.text.find(label) for turn in sample.turns))
    named, filled = listed([f"“{label}”" for label in usual], "and"), [f"{label} x" for label in usual]
    stated = [re.escape(label[:-1]) + r"\W?:" for label in usual]

    def template(description: str, require: str, broken: Iterable[bool], wrong: list[str]) -> Candidate:
        fields = {"description": description, "let": {"labels": texts(usual)}, "require": require}
        fields |= {"say": verbatim(f"The reply must have {description}."), "passes": ["\n".join(filled)]}
        fields |= {"fails": ["\n".join(wrong)]}
        return Candidate(sample.where(broken), fields, [each[:-1] for each in usual], stated)

    replies = [turn.text for turn in sample.turns]
    counts = [[text.lower().count(label.lower()) for label in usual] for text in replies]
    starts = [[line.split(":")[0] + ":" for line in lines(text)] for text in replies]
    present = "all(label.lower() in text.lower() for label in labels)"
    once = "all(text.lower().count(label.lower()) == 1 for label in labels)"
    opening = "all(any(line.startswith(label) for line in lines(text)) for label in labels)"
    alone = '[line.split(":")[0] + ":" for line in lines(text)] == labels'
    templates = [
        template(f"the labels {named}", present, (0 in own for own in counts), filled[1:]),
        template(f"the labels {named}, once each", once, (set(own) != {1} for own in counts), filled * 2),
        template(f"lines that start with {named}", opening, (not set(usual) <= set(own) for own in starts), filled[1:]),
        template(
            f"the lines {named}, in that order, and no others",
            alone,
            (own != usual for own in starts),
            [*filled, "More"],
        ),
    ]
    yield among("template", templates, "shape")
    for label in usual:
        values = (text.split(label)[1:2] for text in replies)
        runs_with = sample.by_value([rest.split("\n")[0].strip(" .*") for rest in own] for own in values)
        expression = rf'text.split({write_text(label)})[1].split("\n")[0].strip(" .*")'
        yield closed_set("label_value", sample, runs_with, partial(_one_of, f"“{label[:-1]}”", expression, label))
