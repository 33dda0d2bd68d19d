"""Read rules about given words: banned, required, counted, or placed at the start or the end."""

import re
from collections.abc import Iterator
from typing import Any

from prompt2loop.checks.occurrences import amount_of
from prompt2loop.checks.phrases import (
    banned_phrases,
    either_phrase,
    ends_with,
    letter_count,
    phrase_count,
    required_phrase,
    starts_with,
)
from prompt2loop.compiler.grammar import LITERAL, Clause
from prompt2loop.compiler.grammar.vocabulary import MODAL
from prompt2loop.compiler.text.finding import Finding, Scope
from prompt2loop.compiler.text.occurrence import bounds, edge, is_asked_for, is_governed, quantity_of
from prompt2loop.compiler.text.scope import find_scope
from prompt2loop.compiler.text.setting import Setting
from prompt2loop.compiler.text.values import NAMING, Values, spelt_out
from prompt2loop.compiler.text.wording import AFTER_NAME

_NAMED_AS = re.compile(
    rf"(?:\b(?:the|a|an|this|these|our|any|of|exact|exactly|literal|following|promo|discount|standard|legal|required|one|either|both|all) )*"
    rf"(?:\b{NAMING}(?: (?:and|or) {NAMING})?(?: verbatim| exactly)?(?: (?:that (?:says|reads)|reading|saying))?)?"
    r"(?:,? ?\(?(?:like|such as|e\.g\.?,?))?(?:exactly|verbatim)?[:,]? ?$"
)
_CALLS = re.compile(r"\b(?:call(?:ing)?|refer(?:ring)? to|describ(?:e|ing)|address(?:ing)?|tell(?:ing)?)\b[^,;]{0,40}$")
_REPLACES = re.compile(r"\b(?:replace|swap|change) (?:the \w+ )?$")
_STANDS_IN = re.compile(
    r"\b(?:instead of|rather than|in place of|not|never|for(?! (?:seo|legal|compliance|tracking)))\b"
)
_SLOT = re.compile(r"<[\w /|-]{1,30}>|\[[\w /|-]{1,30}\]|\{\{?[\w ]{1,30}\}\}?|\bX{1,5}\b|_{3,}|\.{3}|\bN\b")
_LETTER = re.compile(rf"\bletter (?P<letter>{LITERAL}|[a-z])(?![\w-])")
_AFTER_COLON = re.compile(
    rf"\b(?:with|reads?|be|say)(?: (?:exactly|like|this|the|following|exact|{NAMING}))*: (?!{LITERAL})"
)
_IS_EXACTLY = re.compile(rf"\b(?:{MODAL}|is|always) (?:always )?(?:be |read |say )?(?:exactly )?(?:like)?:? ?$|: $")
_PLAIN_BAN = re.compile(
    r"^(?:\w+\W+){0,4}?(?:(?:not|never|stop|avoid)(?: ever)? (?:say|us|writ|mention|includ|contain|call|refer)\w*(?: \w+){0,3}"
    r"|avoid|.{0,40}\b(?:words?|phrases?|terms?|expressions?)\b[\w ,.]{0,25}):? \[?$|^$"
)
_PARTIAL = re.compile(r"\b(?:just|simply|merely|only|alone|overuse|keep)\b(?! out)")


def read_phrases(clause: Clause, setting: Setting) -> Iterator[Finding]:
    letter = _LETTER.search(clause.words)
    if letter and len(clause.literals_or_text(letter["letter"])) == 1:
        yield from _read_letter(clause, letter, setting)
        return
    groups = list(spelt_out(clause)) or list(_text_after_colon(clause, setting))
    for values in groups:
        naming = _NAMED_AS.search(clause.words[max(0, values.start - 70) : values.start])
        start = values.start - (len(naming[0].lstrip(":, ")) if naming else 0)
        suffix = re.compile(rf"\]? {NAMING}\b").match(clause.words, values.end)
        yield from _read_values(clause, values, (start, suffix.end() if suffix else values.end), setting)


def _text_after_colon(clause: Clause, setting: Setting) -> Iterator[Values]:
    """The closing words of "end with: That is all", which run to the end of the rule whatever their grammar."""
    colon = _AFTER_COLON.search(clause.words)
    if colon and edge(clause, colon.end(), colon.end()):
        text = setting.rule_of(clause).statement.partition(clause.restore(clause.cased[colon.start() : colon.end()]))[2]
        if text.strip() and not re.match(r"an? |one ", text):
            yield Values([text.strip()], colon.end(), len(clause.words), False, "")


def _read_letter(clause: Clause, match: re.Match[str], setting: Setting) -> Iterator[Finding]:
    letter = clause.literals_or_text(match["letter"]).lower()
    quantity = quantity_of(clause, *match.span())
    required = quantity and clause.required(quantity)
    if not required and (quantity or not clause.forbids(match.start()) or not is_governed(clause, match.start())):
        return
    least, most = required.counts if required else (None, 0)
    span = (min(match.start(), quantity.start), max(match.end(), quantity.end)) if quantity else match.span()
    description = amount_of(f'letter "{letter}"|letters "{letter}"', least, most)
    arguments = {"letter": letter, **bounds(least, most)}
    yield Finding(letter_count, arguments, description, span, find_scope(clause, span, setting), asks=bool(least))


def _read_values(clause: Clause, values: Values, span: tuple[int, int], setting: Setting) -> Iterator[Finding]:
    before = clause.words[: span[0]]
    if re.match(r"(?:-style| style| format)? (?:citation|reference|marker|footnote)", clause.words[span[1] :]):
        return
    is_named = re.search(r"word|phrase|term|string|text", clause.words[slice(*span)]) or re.search(
        r"\b(?:say|mention)", before
    )
    if (
        values.quote in ("`", "```")
        and not is_named
        and (setting.is_for_agent or re.search(r"\b(?:us[ei]|call|run|import)", before))
    ):
        return
    forbidden = clause.forbids(values.start) or bool(_REPLACES.search(before))
    if clause.illustrates(values.start) and not forbidden:
        return
    quantity = quantity_of(clause, *span)
    if (
        quantity
        and (required := clause.required(quantity))
        and not quantity.approximate
        and (not quantity.plain or quantity.start >= span[1])
    ):
        whole_span = min(span[0], quantity.start), max(span[1], quantity.end)
        scope = find_scope(clause, whole_span, setting)
        for text in values.texts:
            least, most = required.counts
            least = None if quantity.plain and "only" in clause.words else least
            description = amount_of(f'use of "{text}"|uses of "{text}"', least, most)
            yield Finding(
                phrase_count, {"phrase": text, **bounds(least, most)}, description, whole_span, scope, asks=bool(least)
            )
        return
    scope = find_scope(clause, span, setting)
    at = edge(clause, span[0], span[1])
    if at == "end" and scope.part == "last line":
        scope = Scope()
    if not at and re.match(r"last|(?:line|sentence) 1$", scope.part) and _IS_EXACTLY.search(before):
        at, scope = "end" if scope.part.startswith("last") else "start", Scope()
    if at:
        yield from _read_edge(clause, values, span, scope, at)
    elif forbidden:
        # In a long prompt, quotations mostly show examples, so only a plain ban is taken for one.
        if setting.is_short or _PLAIN_BAN.search(clause.words[: values.start]):
            yield from _read_ban(clause, values, span, scope)
    elif is_asked_for(clause, *span) or re.search(r"\b(?:required|mandatory) ", clause.words[: values.start]):
        yield from _read_requirement(clause, values, span, scope)


def _with_slots(text: str) -> str:
    """ "Dear [name]," stands for any name, but "{{link}}" alone is to be written as it is."""
    opened = _SLOT.sub("…", text)
    return opened.strip("… ") if re.search(r"[^\W_]", opened) and opened != text and not text.startswith("<<") else text


def _case(clause: Clause, texts: list[str]) -> dict[str, Any]:
    is_token = all(text.isupper() for text in texts)
    is_exact = re.search(
        r"case[- ]sensitive|capitali[sz]|verbatim|exactly (?:as|like) (?:written|that|this|shown)", clause.words
    )
    return {"match_case": True} if (is_token or is_exact) and "insensitive" not in clause.words else {}


def _read_edge(clause: Clause, values: Values, span: tuple[int, int], scope: Scope, at: str) -> Iterator[Finding]:
    wanted = not clause.forbids(values.start)
    before = clause.words[: span[0]]
    is_direct = re.search(
        r"\b(?:with|by|saying|writing|asking|be|is|reads?|put|add|append|prepend|include|write|say|place|print|use|like|tack|stick|output|always)(?: exactly| only)?:? ?$|^$|: $",
        before,
    )
    if re.search(r"postscript|\bp\.s|\bsections?\b|highlight|heading", before) or (wanted and not is_direct):
        return
    if len(values.texts) > 1 and wanted and not values.either and "one of" not in clause.words:
        return
    texts = [_with_slots(text) for text in values.texts]
    arguments: dict[str, Any] = {"any_of": texts, **(_case(clause, texts) if wanted else {"wanted": False})}
    if (
        at == "end"
        and wanted
        and re.search(r"followed by|and (?:then )?(?:your|the|a) |\bplus\b", clause.words[span[1] :])
    ):
        yield Finding(
            required_phrase, arguments, f"includes {either_phrase(texts)}", span, scope, asks=True, whole=False
        )
        return
    if at == "end" and wanted and _SLOT.search(values.texts[0][-32:]) and texts != values.texts:
        arguments["any_of"] = [_SLOT.sub("…", text) for text in values.texts]
    function = starts_with if at == "start" else ends_with
    description = f"{at}s with {either_phrase(texts)}" if wanted else f"does not {at} with {either_phrase(texts)}"
    yield Finding(function, arguments, description, (0, span[1]), scope, asks=wanted)


def _read_ban(clause: Clause, values: Values, span: tuple[int, int], scope: Scope) -> Iterator[Finding]:
    before, after = clause.words[: span[0]], clause.words[span[1] :]
    is_called = (
        _CALLS.search(before) or _REPLACES.search(before) or re.search(r"\b(?:mentions? of|references? to) $", before)
    )
    is_listed = re.search(r"\b(?:words|phrases|terms)\b.*: $", before) or re.search(
        r"\b(?:banned|forbidden|prohibited|avoid|list|limits|competitors?|rivals?)\b[^,]{0,20}$", before
    )
    is_example = clause.illustrates(values.start) and is_governed(
        clause, len(re.sub(r"(?:[\w-]+ ){0,2}?[\w-]+,? ?\(?$", "", before))
    )
    if not (is_governed(clause, span[0]) or is_called or is_listed or is_example):
        return
    if (
        re.search(r"\b(?:with|as|be|is|in) (?:an? )?$", before)
        and not is_called
        and not re.search(r"\b(?:reply|respond|answer)\b", before)
    ):
        return
    if before.endswith("(") and not re.search(rf"{NAMING}|filler|jargon|hedg|clich|speak|language", before[-40:]):
        return
    if re.search(
        r"\b(?:user|customer|them|they|people)s? (?:to |may |might |will )?(?:say|type|write|use)s? $", before
    ):
        return
    if (
        values.quote
        and not AFTER_NAME.match(clause.words, span[1])
        and not re.match(r" (?:as|to|without|about|alone|by|before|after|with)\b", after)
    ):
        return
    if clause.illustrates(values.start) and re.search(
        r"placeholder|bracket|markdown|citation|format|link|emoji", before
    ):
        return
    if re.match(
        r" (?:as (?:an?|the) |without|to (?:mean|describe|refer)|about|unless|alone|on its own|by itself|before|after)",
        after,
    ) or _PARTIAL.search(before[-20:]):
        scope = Scope(doubt="it forbids one use of the words, not the words")
    texts = [_with_slots(text).rstrip(".,!…") or text for text in values.texts]
    # "US" and "IT" are not "us" and "it", and a misspelling may differ from the right spelling only in case.
    others = {literal.text.lower() for literal in clause.quoted if literal.text not in values.texts}
    by_case = all(text.isupper() and len(text) <= 3 for text in texts) or any(text.lower() in others for text in texts)
    arguments = {"phrases": texts, **({"match_case": True} if by_case else {})}
    topic = "|".join(re.escape(text.lower()) for text in texts)
    yield Finding(
        banned_phrases,
        arguments,
        f"never says {either_phrase(texts)}",
        span,
        scope,
        topic=topic,
        whole=not clause.illustrates(values.start),
    )


def _read_requirement(clause: Clause, values: Values, span: tuple[int, int], scope: Scope) -> Iterator[Finding]:
    before, after = clause.words[: span[0]], clause.words[span[1] :]
    is_choice_of_term = _STANDS_IN.search(after) or re.search(
        r"\b(?:instead|rather|replace|swap|refer|call|spell)", clause.words
    )
    is_loose = re.search(r"\b(?:with|as|be|ask):? $", before) and not re.search(r"\bsign", before)
    is_term = re.search(r"\b(?:use|say) $", before) and not re.search(
        r"\b(?:every|each|somewhere|always say|words?|keywords?|phrases?)\b", clause.words
    )
    if (
        is_choice_of_term
        or is_loose
        or is_term
        or re.match(r" (?:to|as|tags?)\b(?! (?:the end|your|every|each))", after)
    ):
        return
    texts = [_with_slots(text) for text in values.texts]
    is_either = values.either or re.search(r"\b(?:one|any) of\b", clause.words[: values.start])
    for group in [texts] if is_either else [[text] for text in texts]:
        arguments = {"any_of": group, **_case(clause, group)}
        yield Finding(required_phrase, arguments, f"includes {either_phrase(group)}", span, scope, asks=True)
