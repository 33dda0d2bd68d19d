"""When two stances exclude each other, and when they say the same."""

import math
from collections.abc import Iterator

from prompt2loop.compiler.conflicts.concepts import is_literal, is_part, is_setting
from prompt2loop.compiler.conflicts.stances import LENGTH_UNITS, Bound, Concepts, Force, Stance

# Settings with two values, where to forbid one is to ask for the other.
_OPPOSITES = {
    "length=long": "length=short",
    "tone=casual": "tone=formal",
    "mood=serious": "mood=playful",
    "manners=rude": "manners=polite",
    "diction=technical": "diction=plain",
    "stance=opinionated": "stance=neutral",
    "voice=passive": "voice=active",
    "indentation=tabs": "indentation=spaces",
    "paths=relative": "paths=absolute",
    "calls=in parallel": "calls=one at a time",
    "identity=human": "identity=AI",
}
# What cannot be had without the other: a ban on Markdown is a ban on bold type.
_NEEDS = {
    "bold": "markdown",
    "code_fence": "markdown",
    "@heading": "markdown",
    "@table": "markdown",
    "list=bullets": "list",
    "list=numbers": "list",
    "force_push": "push",
}
_EXCLUDES = {"format=prose": {"list=bullets", "list=numbers"}, "format=JSON": {"list=bullets"}}
# Verbs that bring their object into the reply, so that a ban on the object is a ban on obeying.
_BRINGS_IN = frozenset(
    {"begin", "end", "finish", "attach", "append", "list", "recommend", "compar", "structur", "organiz"}
)
_SHORT_REPLY = {"word": 60, "sentence": 2, "character": 300}
_LONG_REPLY = {"word": 300, "paragraph": 4}


def keys(stance: Stance) -> set[str]:
    """Two stances can only conflict if they share a key."""
    found = {concept.partition("=")[0] for concept in _implied(stance.topic)}
    found |= {other.partition("=")[0] for concept in stance.topic for other in _EXCLUDES.get(concept, ())}
    if stance.bound:
        unit = stance.bound.unit
        found.add("length" if unit in LENGTH_UNITS else unit.partition("=")[0])
    return found


def _implied(topic: Concepts) -> Concepts:
    return topic | {_NEEDS[concept] for concept in topic if concept in _NEEDS}


def _alike(first: Concepts, second: Concepts) -> bool:
    """Equal, but for one incidental word in one of them."""
    extra = first ^ second
    if len(extra) != 1 or len(first & second) < 2:
        return not extra
    (word,) = extra
    return word.isalpha() and word not in ("not", "unless", "before", "after")


def contradiction(first: Stance, second: Stance) -> str:
    """Why no reply can satisfy both, or "" if one can."""
    if not _same_occasion(first, second):
        return ""
    if first.bound and second.bound:
        return _bounds_clash(first, first.bound, second, second.bound)
    for one, other in ((first, second), (second, first)):
        if why := _ban_clash(one, other) or _setting_clash(one, other):
            return why
    return ""


def _same_occasion(first: Stance, second: Stance) -> bool:
    if first.condition and second.condition:
        shared = first.condition & second.condition - {"unless", "not", "question"}
        nested = first.condition <= second.condition or second.condition <= first.condition
        return bool(shared) and nested and not (first.condition ^ second.condition) & {"unless", "not"}
    general, special = (second, first) if first.condition else (first, second)
    # A special case refines a general rule, unless that rule allows none.
    return not special.condition or (general.absolute and special.condition.isdisjoint({"unless", "input"}))


def _same_subject(first: Stance, second: Stance) -> bool:
    if first.scope != second.scope:
        return False
    return not (first.case and second.case) or first.case <= second.case or second.case <= first.case


def _bounds_clash(first: Stance, one: Bound, second: Stance, other: Bound) -> str:
    if one.unit != other.unit:
        if one.unit not in LENGTH_UNITS or other.unit not in LENGTH_UNITS or not _same_subject(first, second):
            return ""
        small, large = sorted((one, other), key=lambda bound: LENGTH_UNITS.index(bound.unit))
        clash = large.low > small.high or (
            large.unit == "sentence" and large.high * 100 < small.low and small.unit == "word"
        )
    else:
        clash = (one.low > other.high or other.low > one.high) and _measure_the_same(first, second, one.unit)
    return f"one asks for {_describe(one)}, the other for {_describe(other)}" if clash else ""


def _measure_the_same(first: Stance, second: Stance, unit: str) -> bool:
    if unit in (*LENGTH_UNITS, "line", "token", "decimal", "space"):
        return _same_subject(first, second)
    if unit in ("", "money", "%", "hour", "day", "week", "month", "minute", "time"):
        # A bare number means nothing without what it is a number of.
        shared = first.topic & second.topic
        return (
            bool(shared)
            and (first.topic <= second.topic or second.topic <= first.topic)
            and len(first.topic ^ second.topic) <= 2
        )
    return _same_subject(first, second)


def _describe(bound: Bound) -> str:
    unit = "" if bound.unit in ("", "money") else bound.unit if bound.unit == "%" else f" {_name(bound.unit)}(s)"
    low, high = round(bound.low, 6), round(bound.high, 6)
    if math.isinf(low):
        return f"{'at most' if high == bound.high else 'under'} {high:g}{unit}"
    if math.isinf(high):
        return f"{'at least' if low == bound.low else 'over'} {low:g}{unit}"
    return f"{low:g}{unit}" if low == high else f"{low:g} to {high:g}{unit}"


def _name(concept: str) -> str:
    return concept.rpartition("=")[2].strip('@"').replace("_", " ")


def _ban_clash(ban: Stance, other: Stance) -> str:
    if ban.force is not Force.FORBIDDEN or other.force is Force.FORBIDDEN or (other.fact and not ban.fact):
        return ""
    asked = _implied(other.topic)
    if other.bound:
        asked = asked | {other.bound.unit} if other.bound.low > 0 else frozenset()
    if not ban.topic <= asked or len(asked - ban.topic) > 4:
        return ""
    if ban.topic <= other.scope and other.topic - ban.topic and not other.absolute and not _asks_for_part(other):
        return ""  # "Headings are in bold" does not ask for headings
    if any(map(is_setting, ban.topic)) and other.scope - ban.topic and not ban.absolute:
        return ""
    if other.verb and other.verb not in ban.topic and other.verb not in _BRINGS_IN and not is_setting(other.verb):
        return ""
    return f"one forbids what the other {'allows' if other.force is Force.PERMITTED else 'asks for'}"


def _asks_for_part(stance: Stance) -> bool:
    return not stance.bound and not any(map(is_setting, stance.topic))


def _settings(stance: Stance) -> Iterator[str]:
    if stance.force is Force.REQUIRED and stance.bound:
        if stance.bound.high <= _SHORT_REPLY.get(stance.bound.unit, -1):
            yield "length=short"
        elif stance.bound.low >= _LONG_REPLY.get(stance.bound.unit, math.inf):
            yield "length=long"
    if stance.force is Force.REQUIRED:
        yield from filter(is_setting, stance.topic)


def _setting_clash(first: Stance, second: Stance) -> str:
    if not _same_subject(first, second):
        return ""
    ours, theirs = set(_settings(first)), set(_settings(second))
    for setting in sorted(ours - theirs):
        name, _, value = setting.partition("=")
        for rival in sorted(theirs - ours):
            other_name, _, other = rival.partition("=")
            one_extends = name in ("opening", "ending") and (value in other or other in value)
            if (name == other_name and not one_extends) or rival in _EXCLUDES.get(setting, ()):
                return f"they differ on the {name}: {value} against {other}"
    return ""


def _normal(stance: Stance) -> tuple[Force, Concepts]:
    """ "Do not be wordy" as "be brief"."""
    flipped = {_OPPOSITES.get(concept, concept) for concept in stance.topic}
    if flipped == stance.topic or stance.force is Force.PERMITTED:
        return stance.force, stance.topic
    return Force.REQUIRED if stance.force is Force.FORBIDDEN else Force.FORBIDDEN, frozenset(flipped)


def says_the_same(first: Stance, second: Stance) -> bool:
    if not _alike(first.condition, second.condition) or bool(first.bound) != bool(second.bound):
        return False
    if first.bound and second.bound:
        one, other = first.bound, second.bound
        ends = ((one.low, other.low), (one.high, other.high))
        same = one.unit == other.unit and all(a == b or abs(a - b) < 1e-6 for a, b in ends)
        return same and _measure_the_same(first, second, one.unit) and len(first.topic ^ second.topic) <= 2
    (force, topic), (other_force, other_topic) = _normal(first), _normal(second)
    if force is not other_force or set(filter(is_part, first.scope)) != set(filter(is_part, second.scope)):
        return False
    if first.fact or second.fact or any(map(is_literal, topic ^ other_topic)):
        return topic == other_topic
    return _alike(topic, other_topic)
