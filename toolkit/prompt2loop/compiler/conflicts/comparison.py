"""When two stances exclude each other."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator

from prompt2loop.compiler.conflicts.closed_lists import names_clash
from prompt2loop.compiler.conflicts.concepts import concepts_in, is_known, is_literal, is_setting
from prompt2loop.compiler.conflicts.likeness import (
    COURTESIES,
    EDGES,
    EDITS,
    HANDLES,
    INCIDENTAL,
    ON_REQUEST,
    PEOPLE,
    PIECES,
    Keys,
    aligned,
    differ_in_deed,
    meeting_keys,
    nested,
    same_condition,
)
from prompt2loop.compiler.conflicts.stance import LENGTH_UNITS, SECONDS, Bound, Concepts, Force, Stance, in_seconds

# What cannot be had without the other: a ban on Markdown is a ban on bold type.
_NEEDS = {
    "bold": "markdown",
    "code_fence": "markdown",
    "@heading": "markdown",
    "@table": "markdown",
    "list=bullets": "list",
    "list=numbers": "list",
    "force_push": "push",
    **dict.fromkeys(EDITS, "edit"),
    "begin": "position=top",
    "end": "position=bottom",
    "position=top": "begin",
    "position=bottom": "end",
    "type=number": "number",
    "new": "create",
    "markdown": "formatting",
    "italics": "markdown",
    "question_mark": "punctuation",
    "exclamation": "punctuation",
    "period": "punctuation",
    "comma": "punctuation",
    "semicolon": "punctuation",
}
_EXCLUDES = {
    "format=prose": {"list=bullets", "list=numbers"},
    "format=JSON": {"list=bullets"},
    "date order=day first": {"date format=YYYY-MM-DD", "date format=MM/DD/YYYY", "date format=MM/DD/YY"},
    "date order=month first": {"date format=YYYY-MM-DD", "date format=DD/MM/YYYY", "date format=DD.MM.YYYY"},
    "case=lower": {"capitals=initial"},
}
_UPKEEP = frozenset(concepts_in("edit delete pin verify fix"))
_BRINGS_IN = frozenset(concepts_in("begin end attach append list structure organize break install follow select"))
# Verbs that make the thing whatever their object: to bold a word is to use bold.
_MAKES_ONE = COURTESIES | {"bold", "italics", "link", "citation", "alias", "join", "question"}
_MEASURES = ("", "money", "%", "tim", *SECONDS)
_BROAD = frozenset(
    {"tool", "test", "code", "edit", "begin", "end", "create", "help", "verify", "finish", "delete", "@file"}
)
_NOT_IN_THE_REPLY = frozenset({"@commit", "@pull request", "@file", "@documentation", "@function", "@class", "@log"})
# Marks and forms that a rule can hardly name without asking for them, however much else it says.
_UNMISTAKABLE = frozenset(
    {
        "emoji",
        "hashtag",
        "bold",
        "italics",
        "exclamation",
        "em_dash",
        "code_fence",
        "semicolon",
        "insertion",
        "deletion",
    }
)
_BAN_AND_DEMAND = (Force.FORBIDDEN, Force.REQUIRED)
# To start with a thing and to end with it can both be done, but neither if it goes at the other end.
_PLACES = {"begin": "edge=top", "end": "edge=bottom"}
# Settings that clash with the one named, and not with each other.
_WEAKER = {"edge": "position", "range": "scale"}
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
        return meeting_keys([stance.names.kind], [stance.names.kind] if stance.names.closed else [])
    names = {setting.partition("=")[0] for setting in _settings(stance, stance.topic)}
    names = {_WEAKER.get(name, name) for name in names}
    names |= {other.partition("=")[0] for concept in stance.topic for other in _EXCLUDES.get(concept, ())}
    if (bound := stance.bound) and bound.unit not in _MEASURES:
        names.add("length of" if bound.unit in LENGTH_UNITS else f"number of {bound.unit}")
    has: set[Hashable] = {(name, concept) for name in names for concept in stance.scope | stance.topic | {""}}
    needs: set[Hashable] = {(name, rarest(stance.scope - stance.spare or stance.scope)) for name in names}
    if stance.force is Force.FORBIDDEN:
        needs.add(rarest(_banned(stance) - stance.case or _banned(stance)))
    else:
        has |= _implied(_asked(stance))
    if bound and bound.unit in _MEASURES:
        unit = in_seconds(bound).unit
        has |= {(unit, concept) for concept in _measured(stance) or {""}}
        needs.add((unit, rarest(_measured(stance) - stance.spare or _measured(stance))))
    return meeting_keys(has, needs)


def _implied(topic: Concepts) -> Concepts:
    needed = {_NEEDS[concept] for concept in topic if concept in _NEEDS}
    return topic | needed | {_NEEDS[concept] for concept in needed if concept in _NEEDS}


def contradiction(first: Stance, second: Stance, *, far_apart: bool = False) -> str:
    """Why no reply can satisfy both, or "" if one can. `far_apart`: they stand in sections on different matters."""
    if first.force is second.force is Force.FORBIDDEN:
        return ""
    if not _same_occasion(first, second) or in_other_cases(first, second):
        return ""
    if first.names and second.names:
        return names_clash(first.names, second.names) or names_clash(second.names, first.names)
    if first.force is not second.force:
        return _ban_clash(first, second, far_apart) or _ban_clash(second, first, far_apart)
    ours, theirs = aligned(first, second)
    if first.bound and second.bound:
        return _bounds_clash(ours, first.bound, theirs, second.bound)
    if first.force is not Force.REQUIRED or not _same_subject(ours, theirs):
        return ""
    return _setting_clash(ours, theirs) or _setting_clash(theirs, ours)


def _same_occasion(first: Stance, second: Stance) -> bool:
    if first.threshold and second.threshold and not _overlap(first.threshold, second.threshold):
        return False
    if first.condition and second.condition:
        return same_condition(first.condition, second.condition)
    general, special = (second, first) if first.condition else (first, second)
    if (named := special.condition - PEOPLE) and named <= general.topic:
        return True  # "retry a failed upload" holds "if an upload fails"
    if special.condition == {"input"} and len(subject_matter(general) & special.topic) > 1:
        return True  # "quiz questions" looked like input, but the other rule gives orders about them
    # A special case refines a general rule, unless that rule allows none.
    is_firm = general.absolute or (
        (general.force, special.force) == _BAN_AND_DEMAND and (special.absolute or _undoes(special, general))
    )
    return not special.condition or (is_firm and special.condition.isdisjoint({"unless", "input"}))


def _overlap(one: Bound, other: Bound) -> bool:
    return one.unit == other.unit and one.low <= other.high and other.low <= one.high


def in_other_cases(first: Stance, second: Stance) -> bool:
    """Whether each holds for something that the other never names: "for code" and "for prose"."""
    return (
        bool(first.case and second.case) and first.case.isdisjoint(second.topic) and second.case.isdisjoint(first.topic)
    )


def _undoes(special: Stance, ban: Stance) -> bool:
    """Whether it orders the very thing that is banned. To do so on request is an exception that goes without saying."""
    banned, asked = ban.topic - INCIDENTAL, special.topic - INCIDENTAL - (EDGES | special.condition) - ban.topic
    is_same = bool(banned) and banned <= special.topic and not any(map(is_known, asked)) and len(asked) < 2
    is_same &= special.verb not in asked
    is_plain = not (ban.aside or ban.implied or special.implied or special.fact or ban.topic <= _BROAD)
    return is_same and is_plain and special.condition.isdisjoint(ON_REQUEST)


def _same_subject(first: Stance, second: Stance) -> bool:
    """Whether each names the part that the other constrains, as its subject or anywhere else."""
    return _names_the_scope(first, second) and _names_the_scope(second, first) and nested(first.case, second.case)


def _names_the_scope(stance: Stance, other: Stance) -> bool:
    """A count "per slide" is about "each slide", and so is a rule whose subject is slides."""
    missing = other.scope - stance.scope - stance.topic
    if not stance.scope and any(setting.startswith(("opening=", "ending=")) for setting in other.topic):
        missing -= PIECES
    return all(part.startswith("each ") and not stance.scope.isdisjoint(concepts_in(part)) for part in missing)


def _bounds_clash(first: Stance, one: Bound, second: Stance, other: Bound) -> str:
    if one.unit != other.unit and {one.unit, other.unit} <= SECONDS.keys():
        ours, theirs = in_seconds(one), in_seconds(other)
        clash = not _overlap(ours, theirs) and _measure_the_same(first, second, one.unit)
    elif one.unit != other.unit:
        if one.unit not in LENGTH_UNITS or other.unit not in LENGTH_UNITS or not _same_subject(first, second):
            return ""
        small, large = sorted((one, other), key=lambda bound: LENGTH_UNITS.index(bound.unit))
        clash = large.low > small.high or (
            large.unit == "sentence" and large.high * 100 < small.low and small.unit == "word"
        )
    else:
        clash = (one.low > other.high or other.low > one.high) and _measure_the_same(first, second, one.unit)
        if one.unit not in (*_MEASURES, "decimal", "space"):
            clash |= (one.low > other.high and _outgrows(first, second)) or (
                other.low > one.high and _outgrows(second, first)
            )
    return f"one asks for {_describe(one)}, the other for {_describe(other)}" if clash else ""


def _outgrows(part: Stance, whole: Stance) -> bool:
    """Whether a limit on the whole reply holds for this too: no part can be longer than what it is a part of."""
    is_elsewhere = part.case or (part.scope | part.topic) & _NOT_IN_THE_REPLY
    return not (whole.scope or _measured(whole) or is_elsewhere or part.fact) and len(_measured(part)) <= 2


def _measured(stance: Stance) -> Concepts:
    return frozenset(concept for concept in stance.topic if not is_setting(concept))


def _measure_the_same(first: Stance, second: Stance, unit: str) -> bool:
    ours, theirs = _measured(first), _measured(second)
    if unit in _MEASURES and first.topic - ours - second.topic and second.topic - theirs - first.topic:
        return False  # one setting up to nine, another from ten
    if unit not in _MEASURES:
        verbs = {first.verb, second.verb} & (ours ^ theirs)
        if unit not in LENGTH_UNITS and not all(map(is_known, verbs)):
            return False  # to suggest three ideas is to give three, and to mark three is not
        ours, theirs = ours - verbs, theirs - verbs
    for limit, own, other in ((first, ours, theirs), (second, theirs, ours)):
        if limit.absolute and unit in _MEASURES and own and own <= other:
            return True  # "never more than" holds in every special case
    if first.case and second.case and first.case != second.case:
        return False  # one number for members, another for gold members
    if unit in _MEASURES and (unit or ours or theirs):
        # Such a number means nothing without what it is a number of.
        if any(" points to" in part for part in first.scope | second.scope):
            return False
        return bool(ours & theirs) and nested(ours, theirs) and len(ours ^ theirs) < len(ours & theirs)
    return _same_subject(first, second) and nested(ours, theirs) and len(ours ^ theirs) <= 2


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
    if ban.threshold and not _is_banned_amount(other, ban.threshold):
        return ""
    if other.force is Force.PERMITTED and not ban.topic <= other.topic:
        return ""
    if other.fact and not ban.fact and other.topic - INCIDENTAL != ban.topic - INCIDENTAL:
        return ""
    asked = _asked(other)
    # In another section a word may name another thing: a heading of the reply, the header of a file.
    room = min(_room_beside(ban), 1) if far_apart and not ban.absolute else _room_beside(ban)
    if "edit" in ban.topic - asked and not ban.absolute:
        room = min(room, 1)  # to delete a file's old backups edits no file
    if ban.deed == "say" and (other.deed == "say" or other.absolute) and not far_apart:
        room = max(room, 3)  # whatever else is said of a thing, it is mentioned
    banned = _banned(ban)
    if banned == {"missing"}:
        return ""  # a ban on the word "unknown" is none on the case in which a value is missing
    if other.absolute and not other.case and not ban.aside and asked - INCIDENTAL == banned - ban.case:
        banned -= ban.case  # what is always asked for is asked for in this case too
    if (
        not banned
        or not banned <= _implied(asked)
        or len(asked - ban.topic - ban.beside - other.condition - INCIDENTAL - {"after"}) > room
    ):
        return ""
    if ban.topic <= other.scope and not other.absolute and not _asks_for_part(other):
        return ""  # "Headings are in title case" does not ask for headings
    if any(map(is_setting, ban.topic)) and other.scope - ban.topic - ban.scope and not ban.absolute:
        return ""
    if differ_in_deed(ban, other) or _is_exception(other, ban):
        return ""
    if (ban.aside and len(ban.topic) == 1 and not ban.scope <= other.topic and not ban.topic <= other.scope) or (
        other.verb in HANDLES and other.verb not in ban.topic
    ):
        return ""
    return f"one forbids what the other {'allows' if other.force is Force.PERMITTED else 'asks for'}"


def _is_banned_amount(demand: Stance, banned: Bound) -> bool:
    """One can book "over 2 days ahead" and never over 90, but "refunds under $99 are approved" means them all."""
    if not demand.threshold:
        return demand.absolute and not demand.bound
    return not demand.implied or banned.low <= demand.threshold.low <= demand.threshold.high <= banned.high


def _asked(stance: Stance) -> Concepts:
    if not stance.bound:
        return stance.topic
    return stance.topic | {stance.bound.unit} if stance.bound.low > 0 or stance.bound.unit in SECONDS else frozenset()


def _banned(ban: Stance) -> Concepts:
    """Code is incidental to "no comments in code" and not to "never translate code"; "new" is the other way round."""
    incidental = INCIDENTAL - {"list", "item", "code", "problem"} | ({"code"} & ban.case) | ({"new"} - ban.case)
    if any(("_" in concept or is_literal(concept)) and not is_known(concept.strip('"')) for concept in ban.topic):
        incidental |= {"@table", "@column", "tool", "dependency"}  # its name says which thing is meant
    if "identity=AI" in ban.topic:
        incidental |= {"admit"}
    if ban.topic & COURTESIES:
        incidental |= EDGES
    incidental |= (PEOPLE | (PIECES & ban.scope)) - ban.case
    return ban.topic - incidental or ban.topic


def _is_exception(demand: Stance, ban: Stance) -> bool:
    """Whether the demand is a narrow case beside a loose ban: "no capitals", but "write acronyms in capitals"."""
    if "after" in demand.topic - ban.topic and demand.verb not in ban.topic and "edit" in ban.topic:
        return True  # "run the tests after each change" changes no test
    if "internal" in ban.topic and ban.deed == "say" and demand.deed != "say":
        return True  # what is internal may be written and not shown
    if ban.deed == "say" and "follow" in demand.topic - ban.topic:
        return True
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
    if ban.absolute or (ban.implied and demand.verb == "explanation"):
        return False
    if demand.verb in ban.topic and demand.scope - ban.topic and frozenset() < ban.topic - {demand.verb} <= demand.case:
        return not ban.case  # "the comments in the code" are not the code
    if demand.verb and demand.verb not in ban.topic:
        return not (demand.verb in _BRINGS_IN or is_known(demand.verb) or ban.deed == "say")
    objects = demand.topic - ban.topic - demand.case - INCIDENTAL - _BRINGS_IN - {"after"}
    bans_a_manner = (ban.topic == {demand.verb} and demand.verb not in _MAKES_ONE) or any(
        concept.startswith("case=") for concept in ban.topic
    )
    return bans_a_manner and bool(objects)


def _room_beside(ban: Stance) -> int:
    """How much else a rule may speak of and still be asking for the banned thing. A vague ban reaches less far."""
    definite = any(is_known(concept) and concept not in _BROAD for concept in ban.topic)
    if ban.topic <= _UNMISTAKABLE | {"markdown"} and not ban.fact:
        return 4
    if ban.aside or ban.fact:
        return 2 if definite and not ban.fact else 0
    if definite:
        return 3
    if ban.topic <= {ban.verb}:
        return 2 * ban.absolute
    return min(len(ban.topic), 3) + (ban.absolute and not ban.topic <= _BROAD)


def _asks_for_part(stance: Stance) -> bool:
    return not stance.bound and not any(map(is_setting, stance.topic))


def _settings(stance: Stance, shared: Concepts) -> Iterator[str]:
    """`shared` is what the other rule speaks of too."""
    others = [concept for concept in stance.topic - stance.scope - shared if not is_setting(concept)]
    if stance.force is not Force.REQUIRED or len(others) > (len(stance.scope & shared) if stance.fact else 3):
        return  # a long rule that only mentions a setting is about something else
    if stance.bound:
        if stance.bound.high <= _SHORT_REPLY.get(stance.bound.unit, -1):
            yield "length=short"
        elif stance.bound.low >= _LONG_REPLY.get(stance.bound.unit, math.inf):
            yield "length=long"
        if stance.bound.unit == "space" and "indent" in stance.topic:
            yield from ("indentation=spaces", "layout=indented")
        if stance.bound.unit == "line" and stance.bound.high == 1:
            yield "layout=minified"
        if stance.bound.unit == "tool" and stance.bound.high == 1:
            yield "calls=one at a time"
    yield from filter(is_setting, stance.topic)
    if len(stance.topic) > 1 and not stance.bound:
        yield from (setting for verb, setting in _PLACES.items() if verb in stance.topic)


def subject_matter(stance: Stance) -> Concepts:
    return frozenset(concept for concept in stance.topic if not is_setting(concept)) - (INCIDENTAL - {"import"})


def _setting_clash(first: Stance, second: Stance) -> str:
    ours, theirs = set(_settings(first, second.topic)), set(_settings(second, first.topic))
    # "Translate into Italian" and "leave product names in English" each speak of something that the other does not.
    formats = [{each for each in stance.topic if each.startswith("format=")} for stance in (first, second)]
    apart = not nested(subject_matter(first), subject_matter(second))
    # In "double quotes in JSON" the format is where the rule holds.
    elsewhere = not nested(subject_matter(first) | formats[0], subject_matter(second) | formats[1])
    for setting in sorted(ours - theirs):
        name, _, value = setting.partition("=")
        for rival in sorted(theirs - ours):
            other_name, _, other = rival.partition("=")
            one_extends = name in ("opening", "ending") and (value in other or other in value)
            if (apart or (elsewhere and name not in ("format", "list"))) and name not in (
                "opening",
                "ending",
                "dialect",
            ):
                continue
            is_rival = _WEAKER.get(name, name) == _WEAKER.get(other_name, other_name) and value != other
            is_rival &= name not in _WEAKER or other_name not in _WEAKER
            if "edge" in (name, other_name):
                is_rival &= subject_matter(first) ^ subject_matter(second) <= _PLACES.keys()
            if (is_rival and not one_extends) or rival in _EXCLUDES.get(setting, ()):
                return f"they differ on the {name}: {value} against {other}"
    return ""
