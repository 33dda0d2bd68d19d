"""Read rules about given words: banned, required, counted, or placed at the start or the end."""

import re
from collections.abc import Iterator
from typing import Any

from prompt2loop.authors.wording.text.constraint import Constraint, Scope, bounds
from prompt2loop.authors.wording.text.mention import Naming, mentions
from prompt2loop.authors.wording.text.scope import find_scope
from prompt2loop.authors.wording.text.setting import Surroundings
from prompt2loop.authors.wording.text.values import NAMING, Values, spelt_out
from prompt2loop.checks.builtin import phrases
from prompt2loop.checks.builtin.occurrences import amount_of
from prompt2loop.checks.builtin.phrases import either_phrase
from prompt2loop.prompts.grammar import LITERAL, Clause
from prompt2loop.prompts.grammar.matching import any_of, compiled, either, find, has, is_just
from prompt2loop.prompts.grammar.vocabulary import MODAL, REPLY

_QUALIFIES = any_of("""
    the an? this these our any_of one_of either_of any exact exactly literal following promo discount standard legal
    required one either both all specific
""")
# The words that lead up to a value and belong with it: "the exact phrase", "words such as".
_ANNOUNCED = (
    rf"(?:\b{_QUALIFIES} )*(?:\b{NAMING}(?: (?:and|or) {NAMING})?(?: verbatim| exactly| that says| that reads"
    r"| reading| of)?)?"
    r"(?:,? ?\(?(?:like|such as|e\.g\.?,?))?(?:exactly|verbatim)?[:,]? ?$"
)
_AFTER_COLON = (
    rf"(?:with|reads?|be|say)(?: (?:exactly|like|this|the|following|exact|{NAMING}))*:(?= (?!{LITERAL}|an? |one ))"
)
_SLOT = r"<[\w /|-]{1,30}>|\[[\w /|-]{1,30}\]|\{\{?[\w ]{1,30}\}\}?|\bX{1,5}\b|_{3,}|\.{3}|\bN\b"
_WRITES = any_of(
    "with by saying writing asking be is reads? put add append prepend include write say place print use like tack "
    "stick output always slap on"
)
_CALLS = (
    r"(?:call(?:ing)?|label(?:l?ing)?|refer(?:ring)? to|describ(?:e|ing)|address(?:ing)?|tell(?:ing)?)\b[^,;]{0,40}"
    r"|mentions? of|references? to"
)
_HEADS_A_LIST = (
    r"(?:words|phrases|terms)\b.*:|(?:banned|forbidden|prohibited|avoid|list|limits|competitors?|rivals?)\b[^,]{0,20}"
)
# In a long prompt, quotations mostly show examples, so only these forms are taken for bans.
_PLAIN_BAN = r"(?:\w+\W+){0,4}?" + either(
    r"(?:not|never|stop|avoid)(?: ever)? (?:say|us|writ|mention|includ|contain|call|refer)\w*(?: \w+){0,3}|avoid",
    r".{0,40}\b(?:words?|phrases?|terms?|expressions?)\b[\w ,.]{0,25}",
)
_ONE_USE = r"as (?:an?|the)|without|to (?:mean|describe|refer)|about|unless|alone|on its own|by itself|before|after"
_CHOICE_OF_TERM = r"instead|rather|in place of|replace|swap|refer|call|spell"


def read_letters(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    for mention in mentions(rf"(?:the )?letter (?:{LITERAL}|[a-z])(?![-'])", clause):
        letter, quantity = clause.literals_or_text(mention.words[-1]).lower(), mention.quantity
        required = clause.required(quantity) if quantity else None
        if len(letter) != 1 or not (required or (mention.is_forbidden and mention.is_put_in_reply)):
            continue
        least, most = required.counts if required else (None, 0)
        phrase = mention.through(required.start, required.end) if required else mention
        description = amount_of(f'letter "{letter}"|letters "{letter}"', least, most)
        arguments = {"letter": letter, **bounds(least, most)}
        yield Constraint(
            phrases.letter_count, arguments, description, phrase.span, find_scope(phrase, setting), asks=bool(least)
        )


def read_phrases(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    for values in spelt_out(clause) or _text_after_colon(clause, setting):
        announced = compiled(_ANNOUNCED).search(clause.words[max(0, values.start - 70) : values.start])
        start = values.start - len(announced[0].lstrip(":, ") if announced else "")
        named_after = compiled(rf"\]? {NAMING}\b|\]|").match(clause.words, values.end)
        mention = Naming(clause, start, named_after.end() if named_after else values.end)
        if not _is_code_or_form(mention, values, setting):
            yield from _read_values(mention, values, setting)


def quoted_bans(clause: Clause) -> list[str]:
    return [clause.restore(each.words) for each in mentions(LITERAL, clause) if each.is_forbidden]


def _text_after_colon(clause: Clause, setting: Surroundings) -> list[Values]:
    """The closing words of "end with: That is all", which run to the end of the rule whatever their grammar."""
    colon = find(_AFTER_COLON, clause.words)
    if colon is None or not Naming(clause, colon.end(), colon.end()).edge:
        return []
    text = setting.rule_of(clause).statement.partition(clause.cased[slice(*colon.span())])[2].strip()
    return [Values([text], colon.end() + 1, len(clause.words))] if text else []


def _is_code_or_form(mention: Naming, values: Values, setting: Surroundings) -> bool:
    """Whether the quotation names a function or shows a format, and so is not text to look for."""
    if re.match(r"(?:-style| style| format)? (?:citation|reference|marker|footnote)", mention.after):
        return True
    is_text = has("words?|phrases?|terms?|strings?|text", mention.words) or has(r"say\w*|mention\w*", mention.before)
    is_condemned = mention.is_forbidden and mention.precedes("is|are") and not has(REPLY, mention.after)
    is_code = setting.is_for_agent or is_condemned or has(r"us(?:e|ing)|call\w*|run\w*|import\w*", mention.before)
    return values.quote.startswith("`") and is_code and not is_text


def _read_values(mention: Naming, values: Values, setting: Surroundings) -> Iterator[Constraint]:
    clause = mention.clause
    is_forbidden = clause.forbids(values.start)
    if (clause.illustrates(values.start) or (mention.is_topic and not mention.quantity)) and not is_forbidden:
        return
    if has("who", mention.before) and not has("and|but", mention.before):
        return  # what somebody in the story says
    quantity = mention.quantity
    if quantity and not quantity.approximate and (not quantity.plain or quantity.start >= mention.end):
        yield from _read_frequency(mention, values, setting)
        return
    scope, edge = find_scope(mention, setting), mention.edge
    # "The last line must be X" and "write X on the last line" put it at the end of the reply.
    is_equated = mention.follows(rf"(?:{MODAL}|is|always)(?: always)?(?: be| read| say)?(?: exactly)?(?: like)?:?|\w+:")
    if is_just("last (?:line|sentence)|(?:line|sentence) 1", scope.part) and (is_equated or mention.precedes("on|as")):
        edge, scope = edge or ("end" if scope.part.startswith("last") else "start"), Scope()
    if edge:
        yield from _read_edge(mention, values, scope, edge, setting)
    elif is_forbidden:
        if setting.is_short or is_just(rf"(?:{_PLAIN_BAN}:?)?", clause.words[: values.start]):
            yield from _read_ban(mention, values, scope)
    elif mention.is_asked_for or has("required|mandatory", clause.words[: values.start]):
        yield from _read_requirement(mention, values, scope)


def _read_frequency(mention: Naming, values: Values, setting: Surroundings) -> Iterator[Constraint]:
    quantity = mention.quantity
    required = quantity and mention.clause.required(quantity)
    words = mention.clause.words
    if not required or (required.plain and mention.start == 0 and not has(rf"{MODAL}|appears?|only|is|per", words)):
        return  # "X let us down once"
    least, most = required.counts
    if required.plain and has("only", mention.clause.words):
        least = None
    phrase = mention.through(required.start, required.end)
    scope = find_scope(phrase, setting)
    if required.start < mention.start and has("of", phrase.words) and len(values.texts) > 1:  # "at least one of: ..."
        yield from _read_requirement(phrase, values, scope) if (least, most) == (1, None) else ()
        return
    for text in values.texts:
        description = amount_of(f'use of "{text}"|uses of "{text}"', least, most)
        arguments = {"phrase": text, **bounds(least, most)}
        yield Constraint(phrases.phrase_count, arguments, description, phrase.span, scope, asks=bool(least))


def _with_slots(text: str, *, trim: str = "… ") -> str:
    """In "Dear [name]," the brackets stand for any name, but "{{link}}" alone is to be written as it is."""
    opened = re.sub(_SLOT, "…", text)
    return opened.strip(trim) if re.search(r"[^\W_]", opened) and not text.startswith("<<") else text


def _case(clause: Clause, texts: list[str]) -> dict[str, Any]:
    is_token = all(text.isupper() for text in texts)
    is_exact = has(
        r"case[- ]sensitive|capitali[sz]ation|verbatim|exactly (?:as|like) (?:written|that|this|shown)", clause.words
    )
    return {"match_case": True} if (is_token or is_exact) and "insensitive" not in clause.words else {}


def _is_choice(mention: Naming) -> bool:
    return has("or", mention.words) or "/" in mention.words or has("(?:one|any) of", mention.before + mention.words)


def _read_edge(mention: Naming, values: Values, scope: Scope, edge: str, setting: Surroundings) -> Iterator[Constraint]:
    clause, wanted = mention.clause, not mention.clause.forbids(values.start)
    is_direct = not mention.before or mention.follows(rf"{_WRITES}(?: exactly| only)?:?|\w+:")
    if has(r"postscript|p\.s|sections?|highlight\w*|headings?", mention.before):
        return
    if values.texts == ["**"]:
        return  # the marks of bold text
    if scope.part == "each bullet" and edge == "start" and all(text in "-*+•" for text in values.texts):
        return  # the list's marker, which is no part of an item
    if wanted and (not is_direct or (len(values.texts) > 1 and not _is_choice(mention))):
        return
    texts = [_with_slots(text, trim=" " if edge == "end" and wanted else "… ") for text in values.texts]
    listed = either_phrase(texts)
    arguments: dict[str, Any] = {"any_of": texts, **(_case(clause, texts) if wanted else {"wanted": False})}
    is_followed = mention.precedes(r",? ?(?:followed by|and (?:then )?(?:your|the|a)|plus)")
    is_followed = is_followed or setting.says(r"(?:then|after that),? (?:\w+ ){1,3}(?:post-?script|p\.s)")
    if wanted and (
        (edge == "end" and is_followed) or has(r"(?:an?|one) (?:\w+ )?line .*(?:start|begin)\w*", mention.before)
    ):
        yield Constraint(
            phrases.required_phrase, arguments, f"includes {listed}", mention.span, scope, asks=True, whole=False
        )
        return
    description = f"{edge}s with {listed}" if wanted else f"does not {edge} with {listed}"
    function = phrases.starts_with if edge == "start" else phrases.ends_with
    yield Constraint(function, arguments, description, mention.span, scope, asks=wanted, whole=texts == values.texts)


def _read_ban(mention: Naming, values: Values, scope: Scope) -> Iterator[Constraint]:
    clause = mention.clause
    is_example = clause.illustrates(values.start)
    # A quotation may describe the noun after it, as in `"before/after" pairs`.
    describes = not (mention.is_whole_name or mention.precedes("as|to|without|about|alone|by|after|with"))
    if not _is_said(mention, is_example) or (values.quote and describes):
        return
    if is_example and has(r"(?:placeholder|bracket|markdown|citation|format|link|emoji)\w*", mention.before):
        return
    if mention.precedes(_ONE_USE) or has("just|simply|merely|only|overuse|keep(?! out)", mention.before[-20:]):
        scope = Scope(doubt="it forbids one use of the words, not the words")
    # The X of "Project X" is no slot, and without it the ban would fall on "project".
    texts = [text if is_just(r"[A-Z]\w+ [XN]", text) else _with_slots(text) for text in values.texts]
    texts = [text.rstrip(".,!…") or text for text in texts]
    # "US" and "IT" are not "us" and "it", and a misspelling may differ from the right spelling only in case.
    others = {literal.text.lower() for literal in clause.quoted if literal.text not in values.texts}
    by_case = all(text.isupper() and len(text) <= 3 for text in texts) or any(text.lower() in others for text in texts)
    arguments = {"phrases": texts, **({"match_case": True} if by_case else {})}
    description, topic = (
        f"never says {either_phrase(texts)}",
        "|".join(rf"{re.escape(each.lower())}\b" for each in texts),
    )
    whole = not is_example and "…" not in "".join(texts)
    yield Constraint(phrases.banned_phrases, arguments, description, mention.span, scope, topic=topic, whole=whole)


def _is_said(mention: Naming, is_example: bool) -> bool:
    """Whether what is forbidden is that the model says the words."""
    if mention.follows(r"(?:user|customer|them|they|people)s?(?: to| may| might| will)? (?:say|type|write|use)s?"):
        return False
    if mention.follows("(?:commas?|letters|case|markdown|punctuation):"):  # the text to work on follows
        return False
    if mention.follows(_CALLS) or mention.follows(_HEADS_A_LIST):
        return True
    if mention.before.endswith("(") and not has(rf"{NAMING}|competitors?|jargon|language", mention.before[-40:]):
        return False
    if mention.follows("(?:with|as|be|is|in)(?: an?)?") and not has("reply|respond|answer", mention.before):
        return False
    # In "avoid corporate filler like X", the verb governs the kind of which X is an example.
    kind = Naming(mention.clause, len(re.sub(r"(?:[\w-]+ ){0,2}?[\w-]+,? ?\(?$", "", mention.before)), mention.end)
    return mention.is_put_in_reply or (is_example and kind.is_put_in_reply)


def _read_requirement(mention: Naming, values: Values, scope: Scope) -> Iterator[Constraint]:
    words = mention.clause.words
    # "Say 'member', not 'user'" chooses a term, and a reply may have no use for either.
    is_term = mention.follows("use|using|say") and not has(r"every|each|somewhere|always say|\w*words?|phrases?", words)
    is_chosen = has(_CHOICE_OF_TERM, words) or has("(?<!^ but )not|never|for(?! seo| legal| compliance)", mention.after)
    is_loose = mention.follows("(?:with|as|be|ask):?") and not (
        has(r"sign\w*", words) or has(r"\w*words?", mention.words)
    )
    is_placed = mention.precedes("(?:to|as|tags?|tables?|columns?|after|before)(?! the end| your| every| each)")
    if (
        is_term
        or is_chosen
        or is_loose
        or is_placed
        or (mention.follows("without") and not has(f"{REPLY}|send|end|finish", mention.before))
    ):
        return
    texts = [_with_slots(text) for text in values.texts]
    for group in [texts] if _is_choice(mention) else [[text] for text in texts]:
        arguments = {"any_of": group, **_case(mention.clause, group)}
        yield Constraint(
            phrases.required_phrase, arguments, f"includes {either_phrase(group)}", mention.span, scope, asks=True
        )
