"""What a condensed prompt has lost of the rules that it stands for. No model is asked."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from prompt2loop.logs.templates import placeholders
from prompt2loop.prompts.mood import is_directive
from prompt2loop.prompts.templates import blocks_in
from prompt2loop.records import Kind, Rule
from prompt2loop.shrink.examples import is_example
from prompt2loop.shrink.trimming import GONE, RuleChange
from prompt2loop.wording import NUMBER_WORDS, clip

_QUOTED = re.compile(
    r"`([^`\n]{1,200})`|\"([^\"\n]{1,200})\"|[“「]([^”」\n]{1,200})[”」]|(?<!\w)['‘]([^'’\n]{1,200})['’](?!\w)"
)
_IDENTIFIER = re.compile(
    r"https?://[^\s<>()]*[\w/]|</?[A-Za-z][\w-]*>|(?<![\w-])--[a-z][\w-]+|(?<![\w.+-])[\w.+-]+@[\w.-]*\w"
    r"|\b(?=[\w./-]{0,200}?(?:\w_\w|[a-z][A-Z]|[A-Za-z]-?\d|\w\w\.[A-Za-z]{2}))[A-Za-z](?:[\w./-]*\w)?",
    re.ASCII,
)
_CAPITALISED = re.compile(r"\b[A-ZÀ-ÖØ-ÞА-Я][^\W\d_]+")
_NUMBER = re.compile(r"(?<![A-Za-z\d])\d+(?:[.:]\d+|,\d{3}\b)*")
_MARKER = re.compile(r"(?m)^[ \t#>*]*\d{1,2}[.)] ")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]{4,}")
# Words that are capitalised for stress or by their place in a sentence.
_PLAIN_WORDS = """
a about after all also always an and any are as at avoid be because before both but by can critical do does don each
every exactly for from have here however if important in is it its may must never no not note of on once only or
otherwise our should since so some such that the their then there these they this those to unless use very we what
when where which while will with without would you your
"""
_PLAIN = frozenset(_PLAIN_WORDS.split())


class Loss(NamedTuple):
    kind: str  # "name", "number", "quoted string", "code", "rule" (due word for word), "fact" or "new number"
    text: str
    line: int = 0  # of the original prompt

    def __str__(self) -> str:
        if not self.line:
            return f"The number {self.text} is not in the original."
        return f"Line {self.line}: lost the {self.kind}: {clip(self.text, 300)}"


def find_losses(text: str, prompt: str, changes: Sequence[RuleChange]) -> list[Loss]:
    """Of the rules that `changes` keep. Examples may go, since a study measures whether they are needed."""
    flat, numbers, stems = _flat(text), _numbers(_MARKER.sub("", text)), _stems(text)
    lower_case = set(re.findall(r"\b[a-z]+\b", prompt))
    kept = to_condense(changes)
    losses: dict[tuple[str, str], Loss] = {}
    for change in kept:
        rule = change.rule
        found = [(kind, part) for kind, part in _parts(change, lower_case) if not _has(flat, kind, part)]
        stated = _numbers("\n".join([*_above(rule), _MARKER.sub("", rule.text)]), least=2)
        found += [("number", number) for number in stated if number not in numbers]
        said = _stems(rule.text)
        if rule.kind is Kind.CONTEXT and not found and len(said) >= 3 and 3 * len(said & stems) < len(said):
            found.append(("fact", rule.text))
        for kind, part in found:
            losses.setdefault((kind, part), Loss(kind, part, rule.line))
    for block in blocks_in(prompt):
        if inside := [c.rule for c in kept if block.tags[0][0] <= c.rule.start < block.tags[-1][1]]:
            for tag in (prompt[start:end] for start, end in block.tags if _flat(prompt[start:end]) not in flat):
                losses.setdefault(("code", tag), Loss("code", tag, inside[0].line))
    known = _numbers(prompt)
    invented = [Loss("new number", each) for each in _numbers(_MARKER.sub("", text), least=2) if each not in known]
    return [*losses.values(), *invented]


def to_condense(changes: Sequence[RuleChange]) -> list[RuleChange]:
    return [c for c in changes if c.fate not in GONE and (c.pinned or not is_example(c.rule))]


def _parts(change: RuleChange, lower_case: Collection[str]) -> Iterator[tuple[str, str]]:
    rule = change.rule
    if change.verbatim:
        yield "rule", rule.text
    elif rule.form == "code":
        lines = (line.strip() for line in rule.text.splitlines())
        yield from (("code", line) for line in lines if re.search(r"\w", line) and not line.startswith(("```", "~~~")))
    else:
        yield from _exact_parts(rule.text, lower_case, rule.kind is Kind.CONTEXT and not is_directive(rule.text))
    for above in _above(rule):  # in a heading of capitals, no word is known for a name
        yield from _exact_parts(above, re.findall(r"\w+", above.lower()) if above.isupper() else lower_case, False)


def _above(rule: Rule) -> list[str]:
    """A heading or a lead-in often holds the condition: "For orders over $50:"."""
    return [_MARKER.sub("", text) for text in (*rule.headings, rule.lead_in) if text]


def _exact_parts(text: str, lower_case: Collection[str], may_open_with_a_name: bool) -> Iterator[tuple[str, str]]:
    yield from (("code", variable) for variable in placeholders(text))
    yield from (("quoted string", found[found.lastindex or 0]) for found in _QUOTED.finditer(text))
    prose = _QUOTED.sub("_", text)
    yield from (("name", name) for name in _IDENTIFIER.findall(prose))
    prose = _IDENTIFIER.sub("_", prose)
    for found in _CAPITALISED.finditer(prose):
        word = found[0].lower()
        opens = not re.search(r"[\w,;(] ?[*(]{0,2}$", prose[max(0, found.start() - 4) : found.start()])
        may_be_a_name = not opens or found[0].isupper() or (may_open_with_a_name and not word.endswith(("ing", "ly")))
        if may_be_a_name and word not in _PLAIN and word not in lower_case:
            yield "name", found[0]


def _has(flat: str, kind: str, part: str) -> bool:
    """A plain word may change its case or its number, and all else must stand as it is."""
    if not (part := _flat(part).strip(",.")):
        return True
    if kind == "name" and part.isalpha() and not re.search("[a-z][A-Z]", part):
        return bool(re.search(rf"(?i)(?<![a-z]){re.escape(part.removesuffix('s'))}s?(?![a-z])", flat))
    edges = [r"(?<!\w)" * part[0].isalnum(), r"(?!\w)" * part[-1].isalnum()]
    return bool(re.search(re.escape(part).join(edges), flat, re.ASCII))


def _numbers(text: str, least: int = 0) -> list[str]:
    """In digits. `least` leaves out small ones that are spelled, since "one" is seldom a figure."""
    words = set(re.findall(r"[a-z]+", text.lower()))
    spelled = [str(number) for number, word in enumerate(NUMBER_WORDS) if number >= least and word in words]
    return list(dict.fromkeys([*(number.replace(",", "") for number in _NUMBER.findall(text)), *spelled]))


def _stems(text: str) -> set[str]:
    return {word[:4] for word in _WORD.findall(text.lower()) if word not in _PLAIN}


def _flat(text: str) -> str:
    return " ".join(text.replace("’", "'").replace("**", "").split())
