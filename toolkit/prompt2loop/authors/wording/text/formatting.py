"""Read rules about formatting: Markdown, highlights, titles, postscripts, wrapping, dates and citations."""

import re
from collections.abc import Iterator
from typing import get_args

from prompt2loop.authors.wording.text.constraint import Constraint, Scope, bounds, expressed
from prompt2loop.authors.wording.text.mention import Naming, mentions
from prompt2loop.authors.wording.text.scope import find_scope
from prompt2loop.authors.wording.text.setting import Surroundings
from prompt2loop.checks.builtin.layout import DateForm, date_format
from prompt2loop.checks.builtin.markup import citations, markdown_element, no_markdown
from prompt2loop.checks.builtin.occurrences import amount_of
from prompt2loop.prompts.grammar import Clause, Quantity
from prompt2loop.prompts.grammar.matching import any_of, either, find, has
from prompt2loop.prompts.grammar.vocabulary import OUTPUT

_MARKDOWN = r"(?:markdown|md)(?: formatting| syntax| markup| symbols| characters)?+|(?:text )?formatting|markup"
_PLAIN_TEXT = r"(?:plain|raw|unformatted)[- ]?te?xt"
_ANY_MARKDOWN = r"markdown|code (?:block|fence)|bold\b|bullet|head(?:ing|er)s?\b|tables?\b|backticks"
_HIGHLIGHTS = r"(?:highlight|italici[sz]|(?<=in )italic|bold|emphasi[sz](?=e|ing))\w*"
_PIECES = any_of("sections? parts? phrases? (?:key)?words? texts? terms? names? points? titles? ideas? items?")
_POSTSCRIPT = r"post[- ]?script|p\.(?:p\.)?s"
_QUOTATION_MARKS = r"(?:double )?(?:quotation marks?|quote marks|quotations|quotes?)"
_WRAPS = r"wrap\w*|(?:start|begin)s? and (?:end|finish)\w*|enclos\w+|surround\w*|put|place|inside|within|be in"
_WHOLE_REPLY = rf"(?:your|entire|whole|the|every|each|all) (?:[\w-]+ ){{0,2}}{OUTPUT}|everything|(?<!in )(?<!from )it"
_DATE_FORM = r"yyyy[-/.]mm[-/.]dd|(?:dd[-/.]mm|mm[-/.]dd)[-/.]yy(?:yy)?|iso(?:[- ]?8601)?"
_DATES = r"(?:^|(?:all|write|format|give|use|for|the|show|express|output) )date(?:s| format)|(?:every|any) date"
_SOURCES = "(?:sources?|references?|passages?|documents?)"
_CITES = either("cite[sd]?|citing", rf"reference (?:the |your )?{_SOURCES}", r"source (?:number|id|marker|reference)s?")
_CITATION_STYLES = {
    "numbered": r"\[\^?(?:\d+|n|#|number)\]|number.*bracket|bracket.*number|numbered citation",
    "author and year": r"\(\w+(?: et al\.?)?,? (?:year|\d{4})\)|author[- ](?:year|date)|\bapa\b",
    "bracketed": r"square bracket|\[[^\]]+\]",
}


def read_markdown(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    banned = [mention for mention in mentions(_MARKDOWN, clause) if mention.is_forbidden]
    plain = [mention for mention in mentions(_PLAIN_TEXT, clause) if not mention.is_forbidden]
    for mention in (*plain, *banned):
        if mention.is_put_in_reply and (mention.is_whole_name or mention.precedes("with|that")):
            scope = find_scope(mention, setting).whole_reply()
            yield Constraint(no_markdown, {}, "no Markdown", mention.span, scope, topic=_ANY_MARKDOWN)


def read_highlights(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    for verb in mentions(_HIGHLIGHTS, clause)[:1]:
        text, counts = clause.text.lower(), [each for each in clause.quantities if _counts_highlights(verb, each)]
        is_told = setting.is_short and setting.says(r"markdown|\*\w+")
        is_markup = is_told or re.search(r"markdown|\*|asterisk|^bold|italici", text)
        if is_markup and not verb.is_forbidden and (counts or verb.precedes("some|a few|several|key|important")):
            least, most = counts[0].counts if counts else (1, None)
            most = None if counts and counts[0].plain else most
            is_bold = verb.words.startswith("bold") and not re.search(r"highlight|(?<!\*)\*\w", text)
            element = "bold phrase" if is_bold else "highlighted phrase"
            arguments, description = {"elements": [element], **bounds(least, most)}, amount_of(element, least, most)
            span = min([verb.start, *(each.start for each in counts[:1])]), _end_of_phrase(verb)
            yield Constraint(markdown_element, arguments, description, span, name="highlights", asks=True, whole=False)


def _counts_highlights(verb: Naming, quantity: Quantity) -> bool:
    if verb.clause.illustrates(quantity.start) or has(r"bold\w*|italic(?!i)\w*", quantity.noun):
        return False
    between = verb.clause.words[min(quantity.end, verb.end) : max(quantity.start, verb.start)]
    is_beside = quantity.start < verb.start < quantity.end or 0 < quantity.start - verb.end < 12
    return is_beside or (has(_PIECES, quantity.noun) and len(between) < 50 and not has("and", between))


def _end_of_phrase(mention: Naming) -> int:
    """Where the words that describe one requirement give way to the next."""
    words = mention.clause.words
    following = find(r"without|and (?:no|at least|at most|in|with|exactly|less|an? title|\d+)", words, mention.end)
    return following.start() if following else len(words)


def read_title(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    if re.search(r"<<.*>>|double ang\w+ brackets", clause.text) and re.search("(?i)title|headline", clause.text):
        title = next(iter(mentions("titled?|headline", clause)), Naming(clause, 0, 0))
        if not title.is_forbidden:
            require, span = r'matches(r"<<.{0,20}?\w.{0,300}?>>", text)', (title.start, _end_of_phrase(title))
            explains = r"title|wrapped|double ang\w+ brackets"
            yield expressed("has_title", require, "a title between << and >>", span, explains=explains)


def read_postscript(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    text = clause.text.lower()
    named = next(iter(mentions(_POSTSCRIPT, clause)), Naming(clause, len(clause.words), 0))
    is_marked = has(r"p\.(?:p\.)?s", text) or (named.end and not clause.literals(named.start))
    if is_marked and not named.is_forbidden:
        marker, letters = ("P.P.S", r"p\.? ?p\.? ?s") if has(r"p\.p\.s", text) else ("P.S.", r"p\.? ?s")
        require = rf'matches(r"(?i)(?:(?<![\w.])|\\n){letters}\b", text)'
        description, span = f'a postscript starting with "{marker}"', (named.start, _end_of_phrase(named))
        yield expressed("has_postscript", require, description, span, whole=False)


def read_wrapping(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    for marks in mentions(_QUOTATION_MARKS, clause)[:1]:
        wraps = has(_WRAPS, marks.before) or marks.precedes("around") or marks.follows("surrounding|enclosing")
        if wraps and marks.is_forbidden and has(rf"{OUTPUT}|it|titles?|^no", clause.words):
            require = r"""not matches(r'\A\s*["“][^"“”]*["”]\s*\Z', text)"""
            yield expressed("wrapped_in", require, "no quotation marks around it", marks.span, asks=False)
        elif wraps and not marks.is_forbidden and has(_WHOLE_REPLY, f"{clause.words} {clause.subject}"):
            require = r"""matches(r'(?s)\A\s*["“].*["”]\s*\Z', text)"""
            scope = find_scope(marks, setting, places=False).whole_reply()
            yield expressed("wrapped_in", require, "double quotation marks around all of it", marks.span, scope=scope)


def read_dates(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    found = find(_DATE_FORM, clause.text.lower())
    form = "" if not found else "YYYY-MM-DD" if found[0].startswith("iso") else found[0].upper()
    is_in_data = setting.wants_data or has("json|fields?|sql|files?|logs?|database|or", clause.words)
    if form in get_args(DateForm) and has(_DATES, clause.words) and not is_in_data and not clause.negated:
        yield Constraint(date_format, {"form": form}, f"dates as {form}", clause.span, explains=f"dates?|{_DATE_FORM}")


def citation_style(text: str) -> str:
    return next((style for style, pattern in _CITATION_STYLES.items() if re.search(pattern, text)), "")


def read_citing(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    for verb in mentions(_CITES, clause)[:1]:
        style = citation_style(clause.text.lower())
        if style and not verb.is_forbidden and not has("citations?", clause.words):
            # "Cite each claim" names nothing that a check can find, but a reply with no citation still breaks it.
            scope = Scope(find_scope(verb, setting, places=False).part)
            least = next((each.counts[0] for each in clause.quantities if has(_SOURCES, each.noun)), None) or 1
            arguments, said = {"style": style, "least": least}, amount_of("citation", least, None)
            yield Constraint(citations, arguments, said, clause.span, scope, "citation_count", asks=True, whole=False)
