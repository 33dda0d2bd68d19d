"""Reduce a rule to its stances."""

import re
from collections.abc import Iterator
from dataclasses import replace

from prompt2loop.compiler.conflicts.bounds import bounds_in, read_bounds
from prompt2loop.compiler.conflicts.closed_lists import read_names
from prompt2loop.compiler.conflicts.concepts import concepts_in, is_known, is_part, is_setting
from prompt2loop.compiler.conflicts.idioms import plainly
from prompt2loop.compiler.conflicts.reasons import without_reasons
from prompt2loop.compiler.conflicts.stance import Concepts, Force, Stance
from prompt2loop.compiler.conflicts.subjects import case_of, concepts_of, owner_of, scope_of
from prompt2loop.compiler.grammar import LITERAL, Clause, Mood, parse
from prompt2loop.prompts.mood import is_directive, is_imperative, opens_with_verb
from prompt2loop.records import Rule

_CONTRAST = re.compile(
    r",? (?:rather than|instead of|but not|and not|without|with no)\b"
    r"|[,:] (?:not|never|no)\b| (?:and|but) (?:no|never)\b"
)
_RELATIVE = re.compile(
    r" (?:that|which) (?=i |we |you |they |it |this )| (?:saying|explaining|telling|showing|listing) "
)
_ALTERNATIVE = re.compile(r",? (?:or|nor|and) |, ")
_EVEN_IF = re.compile(r",? ?\b(?:even (?:if|when|for|though)|no matter|regardless|whatever (?:language )?the)\b[^,]*")
_ILLUSTRATION = re.compile(r"(?<= )\([^()]*\)|,? \b(?:e\.g|for example|such as)\b.*")
_ABSOLUTE = re.compile(r"\b(?:always|never|ever|under (?:no|any) circumstances|no matter|regardless|at all times)\b")
_EDGE = re.compile(
    rf"\b(?:(start|begin|open|lead)|(?<!the )end|finish|close|conclude|sign)(?:s|ed)?\b"
    rf"(?:(?: \w+){{0,5}} (?:with|as|by saying)(?: \w+){{0,3}}:?| off) ({LITERAL})(?! tool| command)"
)
_OWN_NAME = re.compile(r"\b(?:your name is|you are called|(?:call|introduce|refer to) yourself(?: as)?) (\w+)")
_SEQUENCE = re.compile(
    r"^(.+?) (?:(before|above|ahead of|prior to|precedes?)|after|below|follows?) (.+)"
    r"|^(.+?) (first)\b,? (?:and |then )(.+)"
)
_NOTHING_ELSE = re.compile(
    r"\bnothing (?:else|but|more)\b|^(?:just|only) the\b(?!.* (?:may|can|is|are)\b)|^json only\b"
    r"|\b(?:no|without(?: any)?) (?:surrounding|other|extra|additional) (?:text|prose|words)\b"
    r"|\b(?:output|return|reply|respond|answer|give|print)(?: with)? (?:only|just) (?:the|a|with|json|valid|yes)"
    r"|\bonly (?:output|return|print) (?:the|a|json|valid)\b"
)
_FROM_SOURCES_ONLY = re.compile(
    r"\b(?:only|solely|strictly)\b.{0,40}\b(?:context|documents?|passages|knowledge base)\b"
)
_IMPLIES_BANS = (
    (_NOTHING_ELSE, ("explanation", "preamble", "greeting", "disclaimer", "sign off")),
    (_FROM_SOURCES_ONLY, ("outside knowledge", "web search")),
    (
        re.compile(r"\bread[- ]only\b|\bonly (?:\w+ )?(?:select|read from)\b"),
        ("update rows", "update statement", "delete rows", "insert rows"),
    ),
)
_CALLS_A_TOOL = re.compile(rf"\b(?:call|invoke) (?:the )?(?:{LITERAL}|[a-z]+_\w+)")
_A_FIELD = rf"(?:the |an? )?({LITERAL}|[a-z]+_\w+|\w+(?= (?:field|key)))(?: field| key)?"
_PRESENCE = (
    (re.compile(rf"{_A_FIELD} (?:is optional|(?:may|can) be (?:omitted|left out|absent|missing))"), "optional"),
    (
        re.compile(rf"(?:must|always) (?:have|include|contain) {_A_FIELD}|{_A_FIELD} must (?:always )?be present"),
        "required",
    ),
)
_DEED = re.compile(
    r"\b(?:(mention|tell|print|log|discuss|reveal|disclose|share|talk about|bring up)|use|call|run|consult)\b"
)
_THE_REPLY = re.compile(r"\b(?:repl(?:y|ies)|answers?|responses?|output|tone|you)\b")
_LONGEST = 240
_STANDS_IN = frozenset(concepts_in("section last part second list begin end topmost bottommost after place order"))
# "Never quote these figures" and "...; do not ask before running it" ban one thing in particular.
_POINTS_BACK = re.compile(r"\b(?:these|those) (?!instructions|rules|words|phrases)\w|(?<!make )(?<!keep )\bit\b(.*)")
_OPENS_WITH_AN_ORDER = re.compile(r"[a-z]+(?<!s) (?:the|an?|each|every|all|any|your|off|up|out)\b")


def read_stances(rule: Rule, before: str = "") -> list[Stance]:
    text = plainly(without_reasons(rule.statement or rule.text, before))
    if text.endswith((":", "：")) or len(text) > _LONGEST:
        return []  # its list says what it is about, or it says too much to be set against one other rule
    clauses = [each for each in parse(replace(rule, statement=text)) if each.mood not in (Mood.REASON, Mood.QUESTION)]
    # Beside an order, a plain statement is the reason for it.
    orders = [clause for clause in clauses if not _describes(clause)]
    stances = [
        _narrowed(stance, clause, is_first=clause is clauses[0])
        for clause in orders or clauses
        for stance in _read_clause(clause)
    ]
    if len(clauses) > 1 and " first" in clauses[0].words:
        joined = replace(clauses[0], words=f"{clauses[0].words} and {clauses[1].words}")
        stances += _read_sequence(joined, Stance(Force.REQUIRED, frozenset()))
    section = frozenset(filter(is_part, concepts_in(rule.headings[-1].lower()))) if rule.headings else frozenset()
    return list(
        dict.fromkeys(_within(section, stance) for stance in stances if stance.topic or stance.bound or stance.names)
    )


def _describes(clause: Clause) -> bool:
    if is_imperative(clause.text) or (_OPENS_WITH_AN_ORDER.match(clause.words) and not clause.subject):
        return False
    if clause.mood is Mood.STATEMENT:
        return not (_THE_REPLY.search(clause.subject) or clause.negated)
    main = clause.text.rpartition(": ")[2]
    if any(is_directive(part) or opens_with_verb(part) for part in (clause.text, main, main.partition(", ")[2])):
        return False
    if re.match(r"\w+(?:ion|ment|ence|ance) of ", clause.words) and not clause.negated:
        return True  # it names a thing, as an entry of a list does
    # A fragment orders if it is made of things that rules are about: "Plain text only", but not "Minor ideas".
    unknown = [concept for concept in concepts_of(clause, clause.words) if not is_known(concept)]
    return clause.mood is Mood.ORDER and len(unknown) > 1 + 2 * len(clause.quantities) + clause.negated


def _narrowed(stance: Stance, clause: Clause, *, is_first: bool) -> Stance:
    """The stance with what its clause leaves to the rest of the rule, or to an earlier one."""
    if clause.subject not in clause.words and not stance.bound and not stance.implied:
        stance = replace(stance, topic=stance.topic | set(concepts_of(clause, clause.subject)))
    pointer = _POINTS_BACK.search(clause.words) if stance.force is Force.FORBIDDEN else None
    # In "return JSON and don't wrap it in a fence", what follows "it" is what is banned.
    if pointer and (pointer[1] is None or not (is_first or any(map(is_known, concepts_in(pointer[1]))))):
        return replace(stance, topic=stance.topic | {f"what “{clause.words}” points to"})
    if any(concept.startswith("blank=") for concept in stance.topic):
        # How to write a blank is a rule about missing values, whether it says so or not.
        topic, case, condition = (each - {"missing"} for each in (stance.topic, stance.case, stance.condition))
        return replace(stance, topic=topic, case=case, condition=condition)
    return stance


def _within(section: Concepts, stance: Stance) -> Stance:
    """Under "Commit messages", "at most 72 characters" is not about the reply."""
    measures = stance.bound or any(map(is_setting, stance.topic))
    return replace(stance, scope=section) if measures and not stance.scope else stance


def _read_clause(clause: Clause) -> Iterator[Stance]:
    frame = Stance(
        Force.PERMITTED if clause.mood is Mood.PERMISSION and " as you can" not in clause.words else Force.REQUIRED,
        frozenset(),
        absolute=bool(_ABSOLUTE.search(clause.words)),
        fact=_describes(clause),
    )
    clause, condition = _without_qualifiers(clause)
    if clause.about_input and clause.mood is not Mood.ORDER:
        condition |= {"input"}
    frame = replace(frame, condition=condition)
    if is_imperative(clause.text):
        clause = replace(clause, subject="")
    yield from _read_sequence(clause, frame)
    yield from read_names(clause, frame)
    if quantities := bounds_in(clause):
        yield from read_bounds(clause, quantities, replace(frame, verb=_verb_of(clause.words)))
    else:
        yield from _read_contrasts(clause, frame)
    for pattern, presence in _PRESENCE:
        if (field := pattern.search(clause.words)) and not clause.negated:
            name = frozenset(concepts_of(clause, field[field.lastindex or 0]))
            yield Stance(Force.REQUIRED, name | {f"presence={presence}"}, name, condition=condition, implied=True)
    if (call := _CALLS_A_TOOL.search(clause.words)) and not clause.forbids(call.end() - 1):
        yield replace(frame, topic=frozenset({"tool"}), implied=True)
    if not condition or not frame.fact:
        yield from _implied_bans(clause, replace(frame, force=Force.FORBIDDEN, fact=False, implied=True))


def _implied_bans(clause: Clause, frame: Stance) -> Iterator[Stance]:
    for pattern, banned in _IMPLIES_BANS:
        if (match := pattern.search(clause.words)) and not clause.forbids(match.start()):
            said = concepts_of(clause, clause.words)
            for concepts in map(concepts_in, banned):
                if concepts[0] not in said:
                    yield replace(frame, topic=frozenset(concepts))


def _without_qualifiers(clause: Clause) -> tuple[Clause, Concepts]:
    """The clause with its qualifiers blanked out, so that positions hold, and the concepts of those qualifiers."""

    def blank(match: re.Match[str]) -> str:
        return " " * len(match[0])

    conceded = " ".join(_EVEN_IF.findall(clause.words))
    words = _ILLUSTRATION.sub(blank, _EVEN_IF.sub(blank, clause.words))
    condition: set[str] = set()
    for phrase, mark in ((clause.condition.lower(), ""), (clause.exception.lower(), "unless")):
        is_timing = phrase.startswith(("before", "after", "without")) and phrase in words
        if phrase and phrase not in conceded and not is_timing:
            found = concepts_in(phrase)
            negated = re.search(r"\b(?:not|no)\b", phrase) and not {"unsure", "missing", "unclear"} & set(found)
            condition |= {*found, mark, "not" if negated else ""} - {""}
            words = re.sub(re.escape(phrase) + ",?", blank, words)
    return replace(clause, words=words), frozenset(condition)


def _read_sequence(clause: Clause, frame: Stance) -> Iterator[Stance]:
    """Which of two things comes first, as a setting."""
    if (match := _SEQUENCE.match(clause.words.strip())) and not clause.negated:
        left, right = (
            " ".join(sorted(set(concepts_of(clause, side)) - _STANDS_IN)).replace("=", " ").replace("@", "")
            for side in (match[1] or match[4], match[3] or match[6])
        )
        if left != right:
            pair = " and ".join(sorted((left or "answer", right or "answer")))
            first = (left if match[2] or match[5] else right) or "answer"
            yield replace(frame, topic=frozenset({f"order of {pair}={first} first"}), fact=False, implied=True)


def _read_contrasts(clause: Clause, frame: Stance) -> Iterator[Stance]:
    words = clause.words
    if re.search(r"\b(?:prefer|favou?r)", words):
        words = words.replace(" over ", ", not ")
    cut = _CONTRAST.search(words)
    main, tail = (words[: cut.start()], words[cut.end() :]) if cut else (words, "")
    head = _RELATIVE.split(main)[0]
    forbidden = clause.forbids(len(head.rstrip()) - 1) or clause.forbids(0)
    if forbidden and frame.force is Force.PERMITTED:
        return  # "no need to" asks nothing
    frame = replace(frame, scope=scope_of(clause, main))
    if cut and forbidden and "without" in cut[0]:
        # "Never delete without asking" is "ask before deleting".
        yield replace(frame, topic=frozenset(concepts_of(clause, f"{main} {tail}")))
        return
    yield from _read_segment(clause, main, replace(frame, force=Force.FORBIDDEN) if forbidden else frame)
    if head != main and not forbidden:
        # To ask for "a table that I can print" is to ask for a table, but to ban one is not to ban all.
        yield from _read_segment(clause, head, replace(frame, scope=scope_of(clause, head), implied=True))
    for piece in _CONTRAST.split(tail):
        for ban in _read_segment(clause, piece, replace(frame, force=Force.FORBIDDEN, aside=not forbidden)):
            # "Search without asking" bans asking for searches only.
            is_local = cut and "without" in cut[0] and not any(map(is_setting, concepts_of(clause, main)))
            yield replace(ban, case=frozenset(concepts_of(clause, main))) if is_local else ban


def _read_segment(clause: Clause, words: str, frame: Stance) -> Iterator[Stance]:
    if edge := _EDGE.search(words):
        value = clause.literals_or_text(edge[2]).strip(" ,.!:").lower()
        yield replace(frame, topic=frozenset({f"{'opening' if edge[1] else 'ending'}={value}"}), fact=False)
        if frame.force is Force.REQUIRED:
            said = [*concepts_in(value), f'"{value}"', *(["exclamation"] if "!" in clause.restore(edge[2]) else [])]
            yield from (replace(frame, topic=frozenset({concept}), implied=True) for concept in said)
        return
    if name := _OWN_NAME.search(words):
        yield replace(frame, topic=frozenset({f"name={name[1]}"}), scope=frozenset(), fact=False)
        return
    frame = replace(frame, verb=_verb_of(words), owner=owner_of(words), case=case_of(clause, words))
    if (deed := _DEED.search(words)) and not re.search(LITERAL, words):
        frame = replace(frame, deed="say" if deed[1] else "use")
    for concepts in _alternatives(clause, words, frame.force):
        denied = [concept[1:] for concept in concepts if concept.startswith("-")]
        if not denied:
            yield replace(frame, topic=frozenset(concepts))
        elif not frame.fact:
            flipped = Force.REQUIRED if frame.force is Force.FORBIDDEN else Force.FORBIDDEN
            rest = frozenset(concept for concept in concepts if not concept.startswith("-") and not is_setting(concept))
            yield from (replace(frame, force=flipped, topic=rest | {concept}) for concept in denied)


def _verb_of(words: str) -> str:
    opening = re.sub(r"^(?:always|please) ", "", words.strip())
    return "".join(concepts_in(opening.split()[0])) if opens_with_verb(opening) else ""


def _alternatives(clause: Clause, words: str, force: Force) -> Iterator[list[str]]:
    """A ban on "emoji or hashtags" is two bans. A demand for "JSON or YAML" demands neither, so it stays as one."""
    texts = _ALTERNATIVE.split(words)
    pieces = [list(dict.fromkeys(concepts)) for text in texts if (concepts := concepts_of(clause, text))]
    if force is not Force.FORBIDDEN and " or " in words and len(pieces) > 1:
        yield ["either " + "/".join(sorted(concept.replace("=", " ") for piece in pieces for concept in piece))]
    elif all(len(piece) == 1 for piece in pieces) and (force is Force.FORBIDDEN or " and " in words):
        yield from pieces
    else:
        yield [concept for piece in pieces for concept in piece]
