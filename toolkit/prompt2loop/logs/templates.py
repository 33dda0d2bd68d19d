"""Tell the versions of a system prompt apart from one template filled with different values."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import takewhile

from prompt2loop.records import Span

# {{name}}, ${name} and {name}. A JSON example has quotes or colons inside its braces, so it does not match.
_PLACEHOLDER = re.compile(r"\{\{\s*([A-Za-z_][\w.-]*)\s*\}\}|\$?\{([A-Za-z_][\w.]*)\}")
_TOKEN = re.compile(r"\w+(?:[-:/.@,']\w+)*|\s+|.")
_LABEL = re.compile(r"(?:([A-Za-z][\w ]{0,30})[\"'*]{0,2} ?[:=]\**|<([A-Za-z][\w-]{0,30})>)\s*[\"']?$")
_DATUM = re.compile(r"\d[-:/.]\d+[-:/.]\d|\d:\d\d|\w@\w|\b(?:19|20)\d\d\b|[A-Za-z][-_#]?\d{3}|[0-9a-f]{8}|^~?/\w+/")
_INSTRUCTION = re.compile(r"\b(?:must|never|always|should|do not|don't|only|at (?:most|least))\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"\n|(?<=[.!?]) ")
_SHORT = 10  # characters; so short a sentence can stand in an input by chance
_SAMPLED = 12  # texts that are compared to find a template; the rest are only matched against it
_MOST_TEMPLATES = 50
_MANY = 4  # a place that holds this many different values is not being edited by hand


@dataclass(frozen=True)
class PromptVersion:
    text: str  # with {{placeholders}} where its members differ
    runs: int
    members: tuple[str, ...] = field(repr=False)  # the system prompts as logged


def fill_template(template: str, values: Mapping[str, str]) -> str:
    """Put in the values that are given, and leave any other placeholder as it is."""
    return _PLACEHOLDER.sub(lambda match: str(values.get(match[1] or match[2], match[0])), template)


def template_values(template: str, filled: str) -> dict[str, str] | None:
    """The values that turn `template` into `filled`, or None if none do."""
    parts = _PLACEHOLDER.split(template.replace("\r\n", "\n").strip())
    names = [double or single for double, single in zip(parts[1::3], parts[2::3], strict=True)]
    found = _between(parts[::3], filled.replace("\r\n", "\n").strip())
    if found is None:
        return None
    values: dict[str, str] = {}
    consistent = all(values.setdefault(name, value) == value for name, value in zip(names, found, strict=True))
    return values if consistent else None


def placeholders(template: str) -> list[str]:
    return list(dict.fromkeys(match[0] for match in _PLACEHOLDER.finditer(template)))


def without_prompt(sent: str, prompt: str) -> str:
    """An input less the prompt, where an application sends both as one message. Any other input is left as it is."""
    text, prompt = sent.replace("\r\n", "\n"), prompt.replace("\r\n", "\n").strip()
    if values := template_values(prompt, text):
        rest = "\n".join(f"{name}: {value}" if len(values) > 1 else value for name, value in values.items())
    elif prompt and prompt in text:
        rest = text.replace(prompt, "", 1)
    else:  # it may have been edited since
        sentences = [each.strip() for each in _SENTENCE_END.split(_PLACEHOLDER.sub("\n", prompt))]
        found = [sentence for sentence in sentences if len(sentence) > _SHORT and sentence in text]
        if 2 * sum(map(len, found)) <= sum(map(len, sentences)):
            return sent
        for sentence in sorted(found, key=len, reverse=True):
            text = text.replace(sentence, "", 1)
        short = set(prompt.splitlines()) - {""}
        rest = "\n".join(line for line in text.split("\n") if line not in short)
    return rest.strip() or sent


def _between(fixed: list[str], text: str) -> list[str] | None:
    """What stands between the fixed parts. A plain search, since a pattern with many wildcards can hang."""
    if len(fixed) == 1:
        return [] if text == fixed[0] else None
    at, end = len(fixed[0]), len(text) - len(fixed[-1])
    if at > end or not text.startswith(fixed[0]) or not text.endswith(fixed[-1]):
        return None
    values = []
    for part in fixed[1:-1]:
        start = text.find(part, at, end)
        if start < 0:
            return None
        values.append(text[at:start])
        at = start + len(part)
    return [*values, text[at:end]]


def prompt_versions(counts: Mapping[str, int]) -> list[PromptVersion]:
    """Group system prompts, given with their numbers of runs. The most used version comes first."""
    spellings: dict[str, list[str]] = {}
    for text in sorted(counts, key=lambda text: -counts[text]):
        if text.strip():
            spellings.setdefault(text.replace("\r\n", "\n").strip(), []).append(text)
    versions = []
    for template, texts in _group(list(spellings)):
        members = tuple(member for text in texts for member in spellings[text])
        versions.append(
            PromptVersion(template if len(texts) > 1 else members[0], sum(counts[m] for m in members), members)
        )
    return sorted(versions, key=lambda version: -version.runs)


def _group(texts: list[str]) -> list[tuple[str, list[str]]]:
    groups: list[tuple[str, list[str]]] = []
    while texts and len(groups) < _MOST_TEMPLATES:
        seed = texts[0]
        spans = _variable_spans(seed, texts[1:])
        edges = [0, *(edge for span in spans for edge in span), len(seed)]
        fixed = [seed[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        own = [seed[start:end] for start, end in spans]
        blocks = [_is_block(seed, span) for span in spans]
        filled = {
            text: values for text in texts[1:] if (values := _between(fixed, text)) and _alike(own, values, blocks)
        }
        groups.append((_write_template(fixed, [own, *filled.values()]), [seed, *filled]))
        texts = [text for text in texts[1:] if text not in filled]
    return groups + [(text, [text]) for text in texts]


def _is_block(seed: str, span: Span) -> bool:
    """Whether a value may run over lines: it does already, or tags enclose it, or it stands under a label."""
    before, value, after = seed[: span[0]], seed[span[0] : span[1]], seed[span[1] :]
    enclosed = before.rstrip().endswith(">") and after.lstrip().startswith("</")
    return enclosed or len(value) > 80 or "\n" in value or before.endswith((":\n", ":\n\n", '"""\n', "```\n"))


def _alike(own: list[str], values: list[str], blocks: list[bool]) -> bool:
    """A placeholder that held a word must not swallow a rule that a later version adds beside it."""
    return all(
        block or mine == theirs or ("\n" not in theirs and not _INSTRUCTION.search(theirs))
        for mine, theirs, block in zip(own, values, blocks, strict=True)
    )


def _variable_spans(seed: str, others: list[str]) -> list[Span]:
    """The parts of `seed` where other texts hold other values, leaving out texts that differ by an edit."""
    sample = dict.fromkeys([*others[: _SAMPLED // 2], *others[:: max(1, 2 * len(others) // _SAMPLED)]])
    compared = [changes for other in sample if (changes := _changes(seed, other)) is not None]
    places = _merged(seed, [span for changes in compared for span, _ in changes])
    fillings: dict[Span, set[tuple[tuple[Span, str], ...]]] = {place: set() for place in places}
    for changes in compared:
        for place in places:
            if inside := tuple(change for change in changes if place[0] <= change[0][0] <= place[1]):
                fillings[place].add(inside)
    varied = [place for place in places if len(fillings[place]) + 1 >= _MANY]
    spans = [
        span
        for changes in compared
        if all(_is_value(seed, span, new, varied) for span, new in changes)
        for span, _ in changes
    ]
    return _merged(seed, spans)


def _is_value(seed: str, span: Span, new: str, varied: list[Span]) -> bool:
    start, end = span
    old = seed[start:end]
    labelled = bool(_LABEL.search(seed[max(0, start - 40) : start]))
    if any(place[0] <= start <= place[1] for place in varied):
        return labelled or bool(old.strip() and new.strip() and not _INSTRUCTION.search(f"{old} {new}"))
    if not old.strip() or not new.strip() or _INSTRUCTION.search(f"{old} {new}"):
        return False
    if max(len(old), len(new)) > 60:
        return seed[:start].rstrip().endswith(">") and seed[end:].lstrip().startswith("</")
    line = seed[seed.rfind("\n", 0, start) + 1 : start].rpartition(". ")[2]
    if _INSTRUCTION.search(line):
        return False
    named = all(word[0].isupper() and not word.isupper() for word in f"{old} {new}".split()) and bool(
        line.strip("-*# ")
    )
    return named or bool(_DATUM.search(old) and _DATUM.search(new))


def _changes(seed: str, other: str) -> list[tuple[Span, str]] | None:
    """Each span of `seed` that differs, with what `other` has there; None if the two have too little in common."""
    changes = []
    for (start, end), lines in _differences(seed.splitlines(keepends=True), other.splitlines(keepends=True)):
        old, new = _TOKEN.findall(seed[start:end]), _TOKEN.findall(lines)
        changes += [((start + span[0], start + span[1]), text) for span, text in _differences(old, new)]
    joined: list[tuple[Span, str]] = []
    for (start, end), text in changes:
        if joined and _is_glue(gap := seed[joined[-1][0][1] : start]):
            joined[-1] = ((joined[-1][0][0], end), joined[-1][1] + gap + text)
        else:
            joined.append(((start, end), text))
    shared = len(seed) - sum(end - start for (start, end), _ in joined)
    return joined if shared >= min(len(seed) / 2, 200) else None


def _differences(old: list[str], new: list[str]) -> list[tuple[Span, str]]:
    head = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
    ends = zip(reversed(old[head:]), reversed(new[head:]), strict=False)
    tail = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], ends))
    offsets = [sum(map(len, old[:head]))]
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    for piece in old:
        offsets.append(offsets[-1] + len(piece))
    if len(old) * len(new) > 250_000:  # matching is quadratic, and so much change is one value or another prompt
        return [((offsets[0], offsets[-1]), "".join(new))]
    steps = SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes()
    return [((offsets[a], offsets[b]), "".join(new[c:d])) for step, a, b, c, d in steps if step != "equal"]


def _is_glue(gap: str) -> bool:
    """Whether the text between two changes is a word or two that their values share by chance."""
    return len(gap) <= 6 and not gap.strip().startswith(".")


def _merged(seed: str, spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and (start <= merged[-1][1] or _is_glue(seed[merged[-1][1] : start])):
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _write_template(fixed: list[str], fillings: list[list[str]]) -> str:
    """Name each placeholder after the label before it. Places that always hold the same value share a name."""
    names: dict[tuple[str, ...], str] = {}
    taken: Counter[str] = Counter()
    text = fixed[0]
    for before, values, after in zip(fixed, zip(*fillings, strict=True), fixed[1:], strict=False):
        if values not in names:
            label = _LABEL.search(before[-40:])
            name = "_".join(re.findall(r"[a-z]+", (label[1] or label[2]).lower())[-2:]) if label else "value"
            taken[name] += 1
            names[values] = name if taken[name] == 1 else f"{name}_{taken[name]}"
        text += f"{{{{{names[values]}}}}}{after}"
    return text
