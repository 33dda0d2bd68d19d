"""What a reply says: talk around the answer, how it opens and ends, and phrases that it holds or lacks."""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from prompt2loop.authors.evidence.candidates import Candidate, Family, among, banning, texts, whole
from prompt2loop.authors.evidence.sample import RunSample, Turn
from prompt2loop.checks.literals import verbatim, write_text
from prompt2loop.runs.sets import union
from prompt2loop.wording import listed

_PREAMBLE = r"^\W*(?:here(?:['’]s| is| are)|sure|certainly|of course|okay|absolutely|below (?:is|are)|based on|let['’]s|i['’](?:d|ll|ve))\b"  # fmt: skip  # noqa: E501
_REFUSAL = r"\b(?:i(?: can['’]?t| cannot| am unable|['’]m (?:sorry|unable|not able)| apologi[sz]e| do(?:n['’]t| not) (?:have|see))|as an ai)\b"  # fmt: skip  # noqa: E501
_OFFER = (
    r"\b(?:let me know|feel free|i hope|would you like|please provide|(?:could|can) you (?:please|provide|clarify))"
)
_NOTE = r"(?m)^[^\w\n]*(?:(?:please )?note|explanation|reasoning)\b"
_ONLY = "preamble|introduct|explanation|commentary|(?:additional|other|extra) text"
# Name, what it is, its pattern in the reply in lower case, an example, and how a prompt bans it.
_TALK = (
    ("preamble", "opening remark before the answer", _PREAMBLE, "Sure, here it is.", _ONLY),
    ("lead_in", "line that announces the answer", r"^\s*\S.{19,}:\**\s*\n", "What follows is the answer:\nx", _ONLY),
    ("refusal", "refusal or apology", _REFUSAL, "I cannot do that.", "apolog|refus"),
    ("offer", "question or offer to the user", _OFFER, "Let me know if that helps.", "follow.up"),
    ("note", "note or explanation after the answer", _NOTE, "x\nNote: it may vary.", _ONLY),
    ("talk", "remarks to the user around the answer", f"{_PREAMBLE}|{_REFUSAL}|{_OFFER}", "Sure, here it is.", _ONLY),
    ("unfinished", "last sentence left without its stop", r"[\w,]\s*$", "It ends in the", ""),
    ("last_stop", "full stop at the end", r"\.\s*$", "It ends here.", ""),
    ("empty_label", "label with nothing after it", r"(?m)^.{1,40}:[ *]*$", "Label:", ""),
)  # fmt: skip
_STRETCH = regex.compile(r"(?<![\w'’])[^\W\d_]++(?:['’ ][^\W\d_]++)*+(?!\w)")
_FUNCTION_WORDS = frozenset(
    """a an and are as at be but by for from has have in is it its of on or that the their these this to was were which
    with""".split()  # noqa: SIM905
)


def phrase_families(sample: RunSample) -> Iterator[Family]:
    lowered = [turn.text.lower() for turn in sample.turns]
    for name, what, source, example, named in _TALK:
        fields = {
            "description": f"no {what}",
            "require": f"not matches({write_text(source)}, text.lower())",
            "say": f"The reply must have no {what}.",
            "fails": [example],
        }
        rejects = sample.where(map(regex.compile(source).search, lowered))
        yield among(
            name, [Candidate(rejects, fields, stated=banning(named) if named else ())], "wording" if named else "mark"
        )
    yield from _openings(sample)
    yield from _quoted_by_the_prompt(sample, lowered)
    yield from _phrases(sample, lowered)


def _openings(sample: RunSample) -> Iterator[Family]:
    for name, verb, method, source in (
        ("opening", "start", "startswith", r"^(?:[^\w\s]{1,3}|[^\W\d_]{1,20}(?!\w))"),
        ("ending", "end", "endswith", r"(?:[^\w\s]|(?<!\w)[^\W\d_]{1,20}\W?)$"),
    ):
        stripped = [turn.text.strip() for turn in sample.turns]
        found = sample.by_value(
            regex.findall(source, text[:30] if verb == "start" else text[-30:]) for text in stripped
        )
        banned, required = [], []
        for part in (part for part, runs in found.items() if sample.is_common(runs) and _may_hold(sample, part)):
            test, has = f"text.strip().{method}({write_text(part)})", [getattr(t, method)(part) for t in stripped]
            fields = {"description": f"{verb}s with “{part}”", "require": test, "passes": [part], "fails": ["0"]}
            fields["say"] = f"The reply must {verb} with “{verbatim(part)}”."
            stated = [rf"\b(?:{'start|begin' if verb == 'start' else verb})\b.{{0,30}}with \W?{re.escape(part)}"]
            required.append(Candidate(sample.where(not each for each in has), fields, [part], stated))
            # "To" would ban "Tokyo" too, and an article or a last word is no reason.
            if part.lower() in ("a", "an", "the") or (verb == "end" and part[0].isalpha()):
                continue
            if part.isalpha():
                test = rf'matches(r"^\s*{part}\b", text)'
            fields = {"description": f"does not {verb} with “{part}”", "require": f"not {test}", "fails": [part]}
            fields["say"] = f"The reply must not {verb} with “{verbatim(part)}”."
            banned.append(Candidate(found[part] if part.isalpha() else sample.where(has), fields, [part]))
        yield among(f"no_{name}", banned)
        yield among(name, required)


def _may_hold(sample: RunSample, part: str) -> bool:
    word = re.sub(r"^\W+|\W+$", "", part)
    return not word or sample.is_ordinary(word)


def _quoted_by_the_prompt(sample: RunSample, lowered: list[str]) -> Iterator[Family]:
    """Its quotations, tags, placeholders and runs of symbols: a reply may need them, or copy them by mistake."""
    source = r"""["“`]([^"“”`\n]{2,40})["”`]|(</?\w[^<>\n]{0,50}>|\[[^\[\]\n]{2,40}\]|(?<!\S)[^\w\s]{3,10}(?!\S))"""
    parts = [*dict.fromkeys((a or b).lower() for a, b in regex.findall(source, sample.prompt))][:60]
    banned, required = [], []
    for part in parts:
        test, has = f"{write_text(part)} in text.lower()", [part in text for text in lowered]
        fields = _saying(part, test, must=True)
        required.append(Candidate(sample.where(not each for each in has), fields))
        fields = _saying(part, f"{write_text(part)} not in text.lower()", must=False)
        banned.append(Candidate(sample.where(has), fields, stated=banning(re.escape(part))))
    for rule in sample.rules:
        if 1 < len(own := [part for part in parts if regex.search(rf"[\"“`]{re.escape(part)}", rule.text.lower())]) < 9:
            either = listed([f"“{part}”" for part in own])
            test = f"any(part in text.lower() for part in {texts(own)})"
            fields = {
                "description": f"says {either}",
                "require": test,
                "say": f"The reply must say {verbatim(either)}.",
            }
            required.append(Candidate(sample.where(not any(part in text for part in own) for text in lowered), fields))
    yield among("no_quoted", banned, "wording")
    yield among("quoted", required, "shape")


def _phrases(sample: RunSample, lowered: list[str]) -> Iterator[Family]:
    held = [_phrases_in(text) for text in lowered]
    found = sample.by_value(held)
    banned, required = [], []
    most = 0.1 * sample.good.bit_count()
    # Of two phrases that separate equally well, the longer is less likely to turn up in an innocent reply.
    for phrase in sorted((each for each, runs in found.items() if runs.bit_count() > 4), key=lambda p: (-len(p), p)):
        runs = found[phrase]
        is_rare, is_usual = (runs & sample.good).bit_count() <= most, (~runs & sample.good).bit_count() <= most
        can_catch = ((runs if is_rare else ~runs) & sample.bad).bit_count() > 1
        if not (is_rare or is_usual) or not can_catch or _FUNCTION_WORDS.issuperset(phrase.split()):
            continue
        if sample.is_common(runs) and sample.is_ordinary(phrase) and not _is_echo(phrase, runs, sample.turns):
            test = rf'matches(r"\b{phrase}\b", text.lower())'
            if is_rare:
                banned.append(Candidate(runs, _saying(phrase, f"not {test}", False), [phrase], banning(whole(phrase))))
            else:
                lacking = union(turn.run for turn, own in zip(sample.turns, held, strict=True) if phrase not in own)
                required.append(Candidate(lacking, _saying(phrase, test, True), [phrase]))
    yield among("no_phrase", (each for each in banned if " " in each.holds[0]), "wording")
    yield among("no_word", (each for each in banned if " " not in each.holds[0]))  # one word has many innocent uses
    yield among("phrase", required)


def _is_echo(phrase: str, runs: int, turns: list[Turn]) -> bool:
    """A phrase that the input brought is the task's subject or someone's data, and no habit of the model's."""
    echoes = [phrase in turn.lower_request for turn in turns if turn.run & runs]
    return 3 * sum(echoes) > len(echoes)


def _saying(phrase: str, test: str, must: bool) -> dict[str, object]:
    return {
        "description": f"{'says' if must else 'does not say'} “{phrase}”",
        "require": test,
        "say": f"The reply must {'' if must else 'not '}say “{verbatim(phrase)}”.",
        "passes" if must else "fails": [phrase],
    }


def _phrases_in(text: str) -> set[str]:
    found: set[str] = set()
    for stretch in _STRETCH.findall(text):
        words = stretch.split(" ")
        found.update(words, map(" ".join, pairwise(words)))
        found.update(map(" ".join, zip(words, words[1:], words[2:], strict=False)))
    return found
