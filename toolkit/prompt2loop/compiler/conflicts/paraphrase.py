"""When two stances say the same."""

from prompt2loop.compiler.conflicts.concepts import is_literal, is_part, is_setting
from prompt2loop.compiler.conflicts.likeness import (
    COURTESIES,
    EDGES,
    HANDLES,
    INCIDENTAL,
    PIECES,
    SITUATIONS,
    Keys,
    differ_in_deed,
    meeting_keys,
    same_condition,
)
from prompt2loop.compiler.conflicts.stance import Bound, Concepts, Force, Stance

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


def repeat_keys(stance: Stance) -> Keys:
    """Two stances can say the same only if one topic is the other, or the other and one word more."""
    if stance.implied:
        return set(), set()
    condition = stance.condition & SITUATIONS or stance.condition
    if bound := stance.bound:
        about = stance.topic - {"length=short", bound.unit}
        same = [(bound.unit, round(bound.low, 5), round(bound.high, 5), stance.scope | about, condition)]
        return meeting_keys(same, same)
    force, topic = _normal(stance)
    topic = topic - INCIDENTAL - PIECES or topic
    parts = (topic, *(topic - {concept} for concept in topic))
    return meeting_keys([(force, condition, part) for part in parts], [(force, condition, topic)])


def _normal(stance: Stance) -> tuple[Force, Concepts]:
    """The stance in one of its two wordings: "do not be wordy" as "be brief"."""
    topic = frozenset("markdown" if concept == "formatting" else concept for concept in stance.topic)
    flipped = frozenset(_OPPOSITES.get(concept, concept) for concept in topic)
    if flipped == topic or stance.force is Force.PERMITTED:
        return stance.force, topic
    return Force.REQUIRED if stance.force is Force.FORBIDDEN else Force.FORBIDDEN, flipped


def says_the_same(first: Stance, second: Stance) -> bool:
    """A repeat may be deleted, so this allows only differences that carry no requirement."""
    if not same_condition(first.condition, second.condition) or bool(first.bound) != bool(second.bound):
        return False
    (force, topic), (other_force, other_topic) = _normal(first), _normal(second)
    extra = topic ^ other_topic
    if first.bound and second.bound:
        return _same_bound(first.bound, second.bound) and (first.scope | topic) ^ (second.scope | other_topic) <= {
            "length=short",
            first.bound.unit,
        }
    if force is not other_force or differ_in_deed(first, second):
        return False
    if not (topic & PIECES and other_topic & PIECES):
        extra -= PIECES
    if topic & other_topic & COURTESIES:
        extra -= EDGES
    if not extra or (extra <= INCIDENTAL and (topic & other_topic) - INCIDENTAL):
        return True
    if len(extra) > 1 or not (shared := topic & other_topic):
        return False
    if (first.fact or second.fact) and not any(map(is_setting, shared)):
        return False
    (word,) = extra
    if is_part(word) or is_literal(word) or is_setting(word) or not word.isalpha():
        return False
    is_verb = word in (first.verb, second.verb) and word not in HANDLES - {"treat"}
    return is_verb if len(shared) == 1 else is_verb or word in first.case | second.case


def _same_bound(one: Bound, other: Bound) -> bool:
    ends = ((one.low, other.low), (one.high, other.high))
    return one.unit == other.unit and all(a == b or abs(a - b) < 1e-6 for a, b in ends)
