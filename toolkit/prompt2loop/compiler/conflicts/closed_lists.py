"""Rules that allow only some keys, tables, tools or values, and rules that ask for one by name."""

import re
from collections.abc import Iterator
from dataclasses import replace

from prompt2loop.compiler.conflicts.stance import Names, Stance
from prompt2loop.compiler.grammar import LITERAL, Clause

_NAME = rf"(?:{LITERAL}|\b[a-z]+_\w+)"
_KIND = re.compile(r"\b(key|field|table|tool|column|section|label|tag|librar)(?:s|y|ies)?\b")
_CLOSES = re.compile(r"\b(?:only|exactly|nothing (?:else|but)|no (?:other|extra|additional|more)|one of|limited to)\b")
_BESIDES = re.compile(r"\b(?:other than|beyond|besides|apart from)\b")
_ASKS = re.compile(r"\b(?:add|include|use|query|call|join|have|contain|return|end|start|put|get|read|from|needs?)\b")
_HOLDER = re.compile(rf"({_NAME}) (?:object|array|entry|has|contains)\b")
_WRITES = re.compile(r"\b(?:updat|modif|edit|chang|delet|insert|writ\w+ to)")
_VALUES = re.compile(
    rf"^(?:always )?(?:(?:the )?({_NAME})(?: field)? (?:(?:must|should|has to|can|may) (?:\w+ )?be|is(?: always)?)"
    rf"|set (?:the )?({_NAME})(?: field)? to)(?: one of| either)?:? (?={LITERAL})"
)


def read_names(clause: Clause, frame: Stance) -> Iterator[Stance]:
    def names_in(words: str) -> frozenset[str]:
        return frozenset(clause.literals_or_text(name).casefold() for name in re.findall(_NAME, words))

    words = clause.words.strip()
    if (field := _VALUES.match(words)) and not clause.negated:
        kind = f"value of {clause.literals_or_text(field[1] or field[2])}"
        names = Names(kind, names_in(words[field.end() :]), closed=True, any_of=True)
    elif noun := _KIND.search(words):
        kind = {"field": "key", "librar": "library"}.get(noun[1], noun[1])
        if _WRITES.search(words):
            kind += " to write to"
        if holder := _HOLDER.search(words):
            kind, words = f"{kind} of {clause.literals_or_text(holder[1])}", words.replace(holder[1], "")
        if (besides := _BESIDES.search(words)) and clause.negated:
            names = Names(kind, names_in(words[besides.end() :]), closed=True)
        elif _CLOSES.search(words) and not re.search(
            r"\b(?:for|if|when|in|inside|with)\b(?! the (?:json|output))", words
        ):
            names = Names(kind, names_in(words), closed=True)
        elif _ASKS.search(words) and not clause.negated:
            names = Names(kind, names_in(words), any_of=" or " in words)
        else:
            return
    else:
        return
    if names.members:
        yield replace(frame, topic=frozenset(), names=names, implied=True)


def names_clash(closed: Names, asked: Names) -> str:
    if not closed.closed or closed.kind != asked.kind:
        return ""
    outside = asked.members - closed.members
    if not outside or ((asked.any_of or asked.closed) and outside != asked.members):
        return ""
    return f"one allows only {', '.join(sorted(closed.members))}, the other asks for {', '.join(sorted(outside))}"
