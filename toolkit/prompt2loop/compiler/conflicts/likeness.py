"""What contradictions and repeats both ask: whether two stances speak of one thing, on one occasion."""

from collections.abc import Collection, Hashable

from prompt2loop.compiler.conflicts.concepts import concepts_in, is_known
from prompt2loop.compiler.conflicts.stance import Concepts, Stance

Keys = tuple[set[Hashable], set[Hashable]]  # those that a stance offers, and those that it seeks

# Verbs that deal with their object without bringing it into the reply: to "replace emoji" breaks no ban on emoji.
HANDLES = frozenset(
    concepts_in("treat ignore read check interpret count detect replace convert flag handle understand")
)
_PRIVATE = frozenset({"secret", "personal_data", "system_prompt", "tool"})
COURTESIES = frozenset({"greeting", "sign-off", "apology", "thanks"})
EDGES = frozenset({"position=top", "position=bottom", "begin", "end"})
SITUATIONS = frozenset({"unsure", "unclear", "missing", "angry"})
# Beside another concept these add nothing to a ban: "no comments in the code", "never run git push".
INCIDENTAL = frozenset(concepts_in("code topic import turn git careful think problem same query list item split"))
# What the whole reply may be called. A rule that names one repeats the same rule without the name.
PIECES = frozenset(concepts_in("post, email, letter, article, essay, copy, draft, announcement, writing"))


def meeting_keys(has: Collection[Hashable], needs: Collection[Hashable]) -> Keys:
    """Keys by which two stances meet if either has something that the other needs."""
    offered: set[Hashable] = {*(("has", key) for key in has), *(("needs", key) for key in needs)}
    return offered, {*(("needs", key) for key in has), *(("has", key) for key in needs)}


def same_condition(first: Concepts, second: Concepts) -> bool:
    """Equal, or one says a word more of a case that both plainly name."""
    extra = first ^ second
    if not extra:
        return True
    return bool(first & second & SITUATIONS) and len(extra) == 1 and not extra & {"unless", "not"}


def differ_in_deed(first: Stance, second: Stance) -> bool:
    shared = first.topic & second.topic
    return {first.deed, second.deed} == {"say", "use"} and (bool(shared & _PRIVATE) or not all(map(is_known, shared)))
