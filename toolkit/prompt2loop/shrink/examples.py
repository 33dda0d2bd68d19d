"""A prompt's examples, and the prompt with fewer of them."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from prompt2loop.logs.templates import placeholders
from prompt2loop.prompts import remove_rules, split
from prompt2loop.records import Rule
from prompt2loop.tokens import estimate_tokens

_NAMES_AN_EXAMPLE = re.compile(r"(?i)\b(?:examples?|sample (?:in|out)puts?)\b|示例|例子|样例")
_NAMES_ONE = re.compile(r"(?i)\W*example\b")
_OPENING = re.compile(r"[-*•] |(?:[-*•] )?\W{0,2}[^\W\d][\w ]{0,24}\W{0,2}[:：]")
_NUMBERED_PAIR = re.compile(r"\d+[.)] (?=.*(?:->|→|=>))")
_ANOTHER = r".{0,40}\b(?:another|second|third|more) examples?\b.{0,40}:\s*$"
_SMALLEST_BLOCK = 10  # tokens; a shorter "for example" is part of the rule before it


@dataclass(frozen=True)
class PromptExample:
    rule: Rule  # one block may hold several examples
    text: str
    place: int  # in that block


def is_example(rule: Rule) -> bool:
    introduced = rule.form == "code" and _NAMES_AN_EXAMPLE.search(" ".join([*rule.headings[-1:], rule.lead_in[-60:]]))
    return (rule.form == "example" or bool(introduced)) and estimate_tokens(rule.text) >= _SMALLEST_BLOCK


def find_examples(prompt: str, pinned: Collection[str] = ()) -> list[PromptExample]:
    """Those that may go, the most worth keeping first. One that alone holds a template's variable is its input."""
    rules = split(prompt)
    blocks = [rule for rule in rules if is_example(rule) and rule.id not in pinned]
    elsewhere = set(placeholders(remove_rules(prompt, blocks))) if blocks else set()
    found = [PromptExample(rule, text, place) for rule in blocks for place, text in enumerate(_each_example(rule))]
    return _most_varied_first(each for each in found if elsewhere.issuperset(_slots(each.text)))


def without_examples(prompt: str, gone: Sequence[PromptExample]) -> str:
    places = {(each.rule.id, each.place) for each in gone}
    left = {
        rule: "".join(text for place, text in enumerate(_each_example(rule)) if (rule.id, place) not in places)
        for rule in {each.rule for each in gone}
    }
    prompt = remove_rules(prompt, [rule for rule, text in left.items() if not text])
    for rule, text in left.items():
        if text:
            prompt = prompt.replace(rule.text, text.strip(), 1)
    return prompt


def _slots(text: str) -> list[str]:
    """The variables that end a line, as in "Input: {ticket}". Braces elsewhere in an example are mostly its code."""
    return [each for each in placeholders(text) if re.search(rf"(?m){re.escape(each)}[\"'`\s]*$", text)]


def _each_example(rule: Rule) -> list[str]:
    """Another begins wherever the block's opening comes again, such as "Input:", unless it is headed as one."""
    text, openings = rule.text, [_ANOTHER]
    if rule.form == "example" and not any(map(_NAMES_ONE.match, [*rule.headings[-1:], rule.lead_in])):
        if _NUMBERED_PAIR.match(text):
            openings.append(_NUMBERED_PAIR.pattern)
        elif opening := _OPENING.match(text):
            openings.append(re.escape(opening[0]))
    starts = [found.start() for found in re.finditer(f"(?m)^(?:{'|'.join(openings)})", text)]
    outside_code = [start for start in starts if start and text.count("```", 0, start) % 2 == 0]
    return [text[start:end] for start, end in pairwise([0, *outside_code, len(text)])]


def _most_varied_first(examples: Iterable[PromptExample]) -> list[PromptExample]:
    """Each next one adds the most words for its size, so that the first few show different things."""
    words = {each: set(re.findall(r"\w+", each.text.casefold())) for each in examples}
    sizes = {each: max(1, estimate_tokens(each.text)) for each in words}
    ordered = []
    while words:
        ordered.append(max(words, key=lambda each: len(words[each]) / sizes[each]))
        shown = words.pop(ordered[-1])
        for others in words.values():
            others -= shown
    return ordered
