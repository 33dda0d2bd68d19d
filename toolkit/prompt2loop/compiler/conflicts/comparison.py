"""When two stances exclude each other, and when they say the same."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterator

from prompt2loop.compiler.conflicts.closed_lists import names_clash
from prompt2loop.compiler.conflicts.concepts import concepts_in, is_known, is_literal, is_part, is_setting
from prompt2loop.compiler.conflicts.stance import LENGTH_UNITS, Bound, Concepts, Force, Stance

Keys = tuple[set[Hashable], set[Hashable]]  # those that a stance offers, and those that it seeks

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
    "markdown": "formatting",
}
_EXCLUDES = {"format=prose": {"list=bullets", "list=numbers"}, "format=JSON": {"list=bullets"}}
# Verbs that deal with their object without bringing it into the reply: to "replace emoji" breaks no ban on emoji.
_HANDLES = frozenset(
    concepts_in("treat ignore read check interpret count detect replace convert flag handle understand")
)
_UPKEEP = frozenset(concepts_in("edit delete pin verify fix"))
_BRINGS_IN = frozenset(concepts_in("begin end attach append list structure organize break install follow select"))
_PRIVATE = frozenset({"secret", "personal_data", "system_prompt", "tool"})
_COURTESIES = frozenset({"greeting", "sign-off", "apology", "thanks"})
# Verbs that make the thing whatever their object: to bold a word is to use bold.
_MAKES_ONE = _COURTESIES | {"bold", "italics", "link", "citation", "alias", "join", "question"}
_SITUATIONS = frozenset({"unsure", "unclear", "missing", "angry"})
_MEASURES = ("", "money", "%", "second", "minute", "hour", "day", "week", "month", "tim")
_BROAD = frozenset(
    {"tool", "test", "code", "edit", "begin", "end", "create", "help", "verify", "finish", "delete", "@file"}
)
# Beside another concept these add nothing to a ban: "no comments in the code", "never run git push".
_INCIDENTAL = frozenset(concepts_in("code topic import turn git careful think problem same query list item"))
_SHORT_REPLY = {"word": 60, "sentence": 2, "character": 300}
_LONG_REPLY = {"word": 300, "paragraph": 4}


def clash_keys(stance: Stance, uses: Counter[str]) -> Keys:
    """Two stances can clash only if one seeks a key that the other offers. `uses` counts the prompt's concepts.

    Where one topic must lie within the other, its rarest concept stands for it, so that a word which every rule has
    does not make candidates of them all.
    """

    def rarest(concepts: Concepts) -> str:
        return min(concepts, key=lambda concept: (uses[concept], concept), default="")

    if stance.names:
        return _keys([stance.names.kind], [stance.names.kind] if stance.names.closed else [])
    names = {setting.partition("=")[0] for setting in _settings(stance)}
    names |= {other.partition("=")[0] for concept in stance.topic for other in _EXCLUDES.get(concept, ())}
    if (bound := stance.bound) and bound.unit not in _MEASURES:
        names.add("length of" if bound.unit in LENGTH_UNITS else f"number of {bound.unit}")
    has: set[Hashable] = {(name, concept) for name in names for concept in stance.scope | stance.topic | {""}}
    needs: set[Hashable] = {(name, rarest(stance.scope)) for name in names}
    if stance.force is Force.FORBIDDEN:
        needs.add(rarest(_banned(stance)))
    else:
        has |= _implied(_asked(stance))
    if bound and bound.unit in _MEASURES:
        has |= {(bound.unit, concept) for concept in _measured(stance) or {""}}
        needs.add((bound.unit, rarest(_measured(stance))))
    return _keys(has, needs)


def repeat_keys(stance: Stance) -> Keys:
    """Two stances can say the same only if one topic is the other, or the other and one word more."""
    if stance.implied:
        return set(), set()
    condition = stance.condition & _SITUATIONS or stance.condition
    if bound := stance.bound:
        about = stance.topic - {"length=short", bound.unit}
        same = [(bound.unit, round(bound.low, 5), round(bound.high, 5), stance.scope, about, condition)]
        return _keys(same, same)
    force, topic = _normal(stance)
    topic = topic - _INCIDENTAL or topic
    parts = (topic, *(topic - {concept} for concept in topic))
    return _keys([(force, condition, part) for part in parts], [(force, condition, topic)])


def _keys(has: Collection[Hashable], needs: Collection[Hashable]) -> Keys:
    """Keys by which two stances meet if either has something that the other needs."""
    offered: set[Hashable] = {*(("has", key) for key in has), *(("needs", key) for key in needs)}
    return offered, {*(("needs", key) for key in has), *(("has", key) for key in needs)}


def _implied(topic: Concepts) -> Concepts:
    needed = {_NEEDS[concept] for concept in topic if concept in _NEEDS}
    return topic | needed | {_NEEDS[concept] for concept in needed if concept in _NEEDS}


def _nested(first: Concepts, second: Concepts) -> bool:
    return first <= second or second <= first


def contradiction(first: Stance, second: Stance, *, far_apart: bool = False) -> str:
    """Why no reply can satisfy both, or "" if one can. `far_apart`: they stand in sections on different matters."""
    if not _same_occasion(first, second):
        return ""
    if first.names and second.names:
        return names_clash(first.names, second.names) or names_clash(second.names, first.names)
    if first.bound and second.bound:
        return _bounds_clash(first, first.bound, second, second.bound)
    for one, other in ((first, second), (second, first)):
        if why := _ban_clash(one, other, far_apart) or _setting_clash(one, other):
            return why
    return ""


def _same_occasion(first: Stance, second: Stance) -> bool:
    if first.condition and second.condition:
        return _same_condition(first.condition, second.condition)
    general, special = (second, first) if first.condition else (first, second)
    # A special case refines a general rule, unless that rule allows none.
    return not special.condition or (general.absolute and special.condition.isdisjoint({"unless", "input"}))


def _same_condition(first: Concepts, second: Concepts) -> bool:
    """Equal, or one says a word more of a case that both plainly name."""
    extra = first ^ second
    if not extra:
        return True
    return bool(first & second & _SITUATIONS) and len(extra) == 1 and not extra & {"unless", "not"}


def _same_subject(first: Stance, second: Stance) -> bool:
    """Whether each names the part that the other constrains, as its subject or anywhere else."""
    if not (first.scope <= second.scope | second.topic and second.scope <= first.scope | first.topic):
        return False
    return _nested(first.case, second.case)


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


def _measured(stance: Stance) -> Concepts:
    return frozenset(concept for concept in stance.topic if not is_setting(concept))


def _measure_the_same(first: Stance, second: Stance, unit: str) -> bool:
    ours, theirs = _measured(first), _measured(second)
    if unit not in _MEASURES:
        verbs = {first.verb, second.verb} & (ours ^ theirs)
        if unit not in LENGTH_UNITS and not all(map(is_known, verbs)):
            return False  # to suggest three ideas is to give three, and to mark three is not
        ours, theirs = ours - verbs, theirs - verbs
    if first.case and second.case and first.case != second.case:
        return False  # one number for members, another for gold members
    if unit in _MEASURES and (unit or ours or theirs):
        # Such a number means nothing without what it is a number of.
        if any(" points to" in part for part in first.scope | second.scope):
            return False
        return bool(ours & theirs) and _nested(ours, theirs) and len(ours ^ theirs) < len(ours & theirs)
    return _same_subject(first, second) and _nested(ours, theirs) and len(ours ^ theirs) <= 2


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


def _ban_clash(ban: Stance, other: Stance, far_apart: bool) -> str:
    if ban.force is not Force.FORBIDDEN or other.force is Force.FORBIDDEN or (ban.fact and not other.fact):
        return ""
    if other.force is Force.PERMITTED and not ban.topic <= other.topic:
        return ""
    if other.fact and not ban.fact and other.topic != ban.topic:
        return ""
    asked = _asked(other)
    # In another section a word may name another thing: a heading of the reply, the header of a file.
    room = min(_room_beside(ban), 1) if far_apart and not ban.absolute else _room_beside(ban)
    if not _banned(ban) <= _implied(asked) or len(asked - ban.topic - _INCIDENTAL - {"after"}) > room:
        return ""
    if ban.topic <= other.scope and not other.absolute and not _asks_for_part(other):
        return ""  # "Headings are in title case" does not ask for headings
    if any(map(is_setting, ban.topic)) and other.scope - ban.topic - ban.scope and not ban.absolute:
        return ""
    if _differ_in_deed(ban, other) or _is_exception(other, ban):
        return ""
    if (ban.aside and not ban.scope <= other.topic) or (other.verb in _HANDLES and other.verb not in ban.topic):
        return ""
    return f"one forbids what the other {'allows' if other.force is Force.PERMITTED else 'asks for'}"


def _asked(stance: Stance) -> Concepts:
    if not stance.bound:
        return stance.topic
    return stance.topic | {stance.bound.unit} if stance.bound.low > 0 else frozenset()


def _banned(ban: Stance) -> Concepts:
    """Code is incidental to "no comments in code" and not to "never translate code"; "new" is the other way round."""
    incidental = _INCIDENTAL - {"list", "item", "code", "problem"} | ({"code"} & ban.case) | ({"new"} - ban.case)
    if any("_" in concept and not is_known(concept) for concept in ban.topic):
        incidental |= {"@table", "@column", "tool"}  # its name says which thing is meant
    if ban.topic & _COURTESIES:
        incidental |= {"position=top", "position=bottom", "begin", "end"}
    return ban.topic - incidental or ban.topic


def _is_exception(demand: Stance, ban: Stance) -> bool:
    """Whether the demand is a narrow case beside a loose ban: "no capitals", but "write acronyms in capitals"."""
    if "how_to" in demand.topic - ban.topic:
        return True  # to tell how is not to do
    if "new" in ban.topic - demand.topic and demand.topic & _UPKEEP:
        return True  # to mend what is there adds nothing new
    others = subject_matter(demand) - ban.topic
    if ban.aside and ban.case - ban.topic and others and others.isdisjoint(ban.case):
        return True
    if ban.owner and demand.owner and ban.owner != demand.owner:
        return True
    if ban.case - demand.topic:
        return bool(demand.case - ban.topic)
    if ban.absolute:
        return False
    if demand.verb and demand.verb not in ban.topic:
        return not (demand.verb in _BRINGS_IN or is_known(demand.verb) or ban.deed == "say")
    objects = demand.topic - ban.topic - demand.case - _INCIDENTAL - _BRINGS_IN - {"after"}
    bans_a_manner = (ban.topic == {demand.verb} and demand.verb not in _MAKES_ONE) or any(
        concept.startswith("case=") for concept in ban.topic
    )
    return bans_a_manner and bool(objects)


def _differ_in_deed(first: Stance, second: Stance) -> bool:
    shared = first.topic & second.topic
    return {first.deed, second.deed} == {"say", "use"} and (bool(shared & _PRIVATE) or not all(map(is_known, shared)))


def _room_beside(ban: Stance) -> int:
    """How much else a rule may speak of and still be asking for the banned thing. A vague ban reaches less far."""
    definite = any(is_known(concept) and concept not in _BROAD for concept in ban.topic)
    if ban.aside or ban.fact:
        return 2 if definite and not ban.fact else 0
    if definite:
        return 3
    if ban.topic <= {ban.verb}:
        return 2 * ban.absolute
    return min(len(ban.topic), 3) + (ban.absolute and not ban.topic <= _BROAD)


def _asks_for_part(stance: Stance) -> bool:
    return not stance.bound and not any(map(is_setting, stance.topic))


def _settings(stance: Stance) -> Iterator[str]:
    others = [concept for concept in stance.topic - stance.scope if not is_setting(concept)]
    if stance.force is not Force.REQUIRED or len(others) > (0 if stance.fact else 3):
        return  # a long rule that only mentions a setting is about something else
    if stance.bound:
        if stance.bound.high <= _SHORT_REPLY.get(stance.bound.unit, -1):
            yield "length=short"
        elif stance.bound.low >= _LONG_REPLY.get(stance.bound.unit, math.inf):
            yield "length=long"
        if stance.bound.unit == "space" and "indent" in stance.topic:
            yield "indentation=spaces"
        if stance.bound.unit == "tool" and stance.bound.high == 1:
            yield "calls=one at a time"
    yield from filter(is_setting, stance.topic)


def subject_matter(stance: Stance) -> Concepts:
    return frozenset(concept for concept in stance.topic if not is_setting(concept)) - _INCIDENTAL


def _setting_clash(first: Stance, second: Stance) -> str:
    if not _same_subject(first, second):
        return ""
    ours, theirs = set(_settings(first)), set(_settings(second))
    # "Translate into Italian" and "leave product names in English" each speak of something that the other does not.
    apart = not _nested(subject_matter(first), subject_matter(second))
    for setting in sorted(ours - theirs):
        name, _, value = setting.partition("=")
        for rival in sorted(theirs - ours):
            other_name, _, other = rival.partition("=")
            one_extends = name in ("opening", "ending") and (value in other or other in value)
            if apart and name not in ("opening", "ending", "dialect"):
                continue
            if (name == other_name and not one_extends) or rival in _EXCLUDES.get(setting, ()):
                return f"they differ on the {name}: {value} against {other}"
    return ""


def _normal(stance: Stance) -> tuple[Force, Concepts]:
    """The stance in one of its two wordings: "do not be wordy" as "be brief"."""
    topic = frozenset("markdown" if concept == "formatting" else concept for concept in stance.topic)
    flipped = frozenset(_OPPOSITES.get(concept, concept) for concept in topic)
    if flipped == topic or stance.force is Force.PERMITTED:
        return stance.force, topic
    return Force.REQUIRED if stance.force is Force.FORBIDDEN else Force.FORBIDDEN, flipped


def says_the_same(first: Stance, second: Stance) -> bool:
    """A repeat may be deleted, so this allows only differences that carry no requirement."""
    if not _same_condition(first.condition, second.condition) or bool(first.bound) != bool(second.bound):
        return False
    (force, topic), (other_force, other_topic) = _normal(first), _normal(second)
    extra = topic ^ other_topic
    if first.bound and second.bound:
        return (
            _same_bound(first.bound, second.bound)
            and first.scope == second.scope
            and extra <= {"length=short", first.bound.unit}
        )
    if force is not other_force or _differ_in_deed(first, second):
        return False
    if not extra or (extra <= _INCIDENTAL and (topic & other_topic) - _INCIDENTAL):
        return True
    if first.fact or second.fact or len(extra) > 1 or not (shared := topic & other_topic):
        return False
    (word,) = extra
    if is_part(word) or is_literal(word) or is_setting(word) or not word.isalpha():
        return False
    is_verb = word in (first.verb, second.verb) and word not in _HANDLES - {"treat"}
    return is_verb if len(shared) == 1 else is_verb or word in first.case | second.case


def _same_bound(one: Bound, other: Bound) -> bool:
    ends = ((one.low, other.low), (one.high, other.high))
    return one.unit == other.unit and all(a == b or abs(a - b) < 1e-6 for a, b in ends)
