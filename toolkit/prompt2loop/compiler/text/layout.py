"""Read rules about layout: sections, titles, postscripts, highlights, wrapping, lists, citations and dates."""

import re
from collections.abc import Iterator

from prompt2loop.checks import layout, markup
from prompt2loop.checks.occurrences import amount_of
from prompt2loop.checks.phrases import required_phrase
from prompt2loop.compiler.grammar import LITERAL, Clause
from prompt2loop.compiler.grammar.vocabulary import OUTPUT
from prompt2loop.compiler.text.dividers import divider_in
from prompt2loop.compiler.text.finding import Finding, Scope
from prompt2loop.compiler.text.mentions import citation_style
from prompt2loop.compiler.text.occurrence import bounds
from prompt2loop.compiler.text.scope import find_scope
from prompt2loop.compiler.text.setting import Setting, sections_named

_HEADING = r"(?:sections?|headings?|headers?|subheadings?|h[1-3]s|(?:section )?labels)"
_HEADINGS_LISTED = re.compile(
    rf"\b(?:{_HEADING}|parts(?= ?:| labell?ed| titled| headed))(?P<order>,? \(?in (?:this|that|the following|exactly this)(?: exact)? order\)?,?| in order)?"
    rf"(?: (?:are|must be|should be|called|named|titled|labell?ed|headed|exactly|only))*(?: ?[:(—–-] ?|,? (?={LITERAL}|(?-i:[A-Z#])))",
    re.IGNORECASE,
)
_HEADING_NAME = (
    rf"(?:{LITERAL}|(?:#+ )?[A-Z][\w&/';-]*(?: (?!and\b|or\b|then\b|in\b|sections?\b|head)[\w&/'-]+){{0,3}}:?)"
)
_NEXT_HEADING = r"(?:,? (?:and then|and finally|and|then|followed by) |, | ?(?:/|->|→|>|;) ?)"
_HEADINGS_BEFORE = re.compile(
    rf"(?<=[a-z] )(?:(?:an?|the) )?({_HEADING_NAME}(?:{_NEXT_HEADING}(?:an? )?{_HEADING_NAME})*) {_HEADING}\b"
)
_IN_ORDER = re.compile(r"\b(?:re-?)?order\b|\bsequence\b|\bthen\b|followed by|->|→")
_WRAPPED = re.compile(
    r"\b(?:wrap\w*|(?:start|begin)s? and ends?|enclos\w+|surround\w*|put|place|inside|within)\b.*?\b(?P<mark>(?:double )?(?:quotation marks?|quote marks|quotes?)|square brackets|parentheses)\b"
    r"|\bno (?:surrounding |enclosing )(?:quotes|quotation marks)|\bno (?:quotes|quotation marks) around"
)
_DATE_FORM = re.compile(r"\b(?:yyyy[-/.]mm[-/.]dd|(?:dd[-/.]mm|mm[-/.]dd)[-/.]yy(?:yy)?|iso(?:[- ]?8601)?)\b")


def read_sections(clause: Clause, setting: Setting) -> Iterator[Finding]:
    names, span = _heading_names(clause, setting)
    if (
        not names
        or setting.wants_data
        or clause.illustrates(span[0])
        or re.search(r"\b(?:see|read|consult|refer|look|check|from)\b(?: \w+){0,3} $", clause.words[: span[0]])
    ):
        return
    if re.search(r"\b(?:http|request|csv|column|table|api|auth\w*)\b", clause.words):
        return
    scope = find_scope(clause, span, setting, places=False)
    is_prescribed = (
        setting.is_short
        and re.search(r"\border\b|\balways\b|\bmust\b", clause.words)
        and not clause.subject.startswith(("the ", "our "))
    )
    scope = Scope() if scope.section or not scope.doubt or not clause.subject or is_prescribed else scope.whole_reply()
    listed = ", ".join(names)
    if clause.forbids(span[0]) and re.search(
        r"\b(?:no|add|include|write|skip|omit|drop|with)\b[^,]{0,12}$", clause.words[: span[0]]
    ):
        yield Finding(layout.no_sections, {"names": names}, f"no section {listed}", span, scope)
    elif not clause.forbids(span[0]):
        ordered = len(names) > 1 and any(
            _IN_ORDER.search(each.words) and "any order" not in each.words and not each.doubt
            for each in setting.neighbours(clause)
        )
        arguments = {"names": names, **({"ordered": True} if ordered else {})}
        description = f"the section{'s' * (len(names) > 1)} {listed}{', in that order' * ordered}"
        yield Finding(
            layout.has_sections,
            arguments,
            description,
            span,
            scope,
            asks=True,
            topic=r"\b(?:omit|skip|leave out|drop)\b.*\bsection",
        )


def _heading_names(clause: Clause, setting: Setting) -> tuple[list[str], tuple[int, int]]:
    lead = _HEADINGS_LISTED.search(clause.cased)
    if lead and not clause.cased[lead.end() :].strip():
        items = [
            re.split(r":| [-–—] | \(", item.replace("**", ""))[0].strip('"` ') for item in setting.lines_after(clause)
        ]
        is_names = all(0 < len(item.split()) <= 4 and not item.endswith(".") for item in items)
        return items if is_names and len(items) > 1 else [], lead.span()
    named = list(sections_named(clause))
    run = (
        re.compile(rf"{_HEADING_NAME}(?:{_NEXT_HEADING}{_HEADING_NAME})+").match(clause.cased, lead.end())
        if lead
        else None
    )
    if lead and run:
        return _split_names(clause, run[0]), (lead.start(), run.end())
    if named:
        return [name for name, _ in named], (named[0][1][0], named[-1][1][1])
    if lead and (one := re.compile(LITERAL).match(clause.cased, lead.end())):
        return _split_names(clause, one[0]), (lead.start(), one.end())
    is_labelling = re.match(r"(?:label|head|title) ", clause.words)
    marked = [
        each.text
        for each in clause.literals()
        if re.match(r"#{1,4} \w", each.text) or (is_labelling and each.text.endswith(":"))
    ]
    if (
        marked
        and len(marked) == len(clause.literals())
        and not re.search(r"\b(?:start|begin|open|end|or)", clause.words)
    ):
        return marked, (len(re.split(LITERAL, clause.words)[0]), len(clause.words))
    under = re.search(
        rf"\b(?:as|under|into):? ({_HEADING_NAME}(?:{_NEXT_HEADING}{_HEADING_NAME})+),? (?:each )?(?:with|under|as) (?:its own |their own |an? )?{_HEADING}",
        clause.cased,
    )
    if under:
        return _split_names(clause, under[1]), under.span()
    labels = list(re.finditer(r"(?<![\w] [A-Z])\b([A-Z][\w-]+): (?:line|label|field)\b", clause.cased))
    if labels and not clause.illustrates(labels[0].start()):
        return [label[1] for label in labels], (labels[0].start(), labels[-1].end())
    before = _HEADINGS_BEFORE.search(clause.cased)
    if before and re.search(
        r"\b(?:include|have|has|contains?|add|with|needs?|use|be|put|into|under|no|omit|skip|forget) $",
        clause.words[: before.start()],
    ):
        names = _split_names(clause, before[1])
        if not any(re.fullmatch(r"(?i)markdown|html|h\d|#+|atx|bold|title case", name) for name in names):
            return names, before.span()
    return [], (0, 0)


def _split_names(clause: Clause, run: str) -> list[str]:
    return [
        clause.literals_or_text(re.sub("^an? ", "", name)).strip().rstrip(":,.")
        for name in re.split(_NEXT_HEADING, run)
    ]


def read_numbered_sections(clause: Clause, setting: Setting) -> Iterator[Finding]:
    if not re.search(
        r"\b(?:mark|label|start|begin|head|not(?:e|ed))\w*\b.*\b(?:each|every)\b|\b(?:each|every|sections|parts)\b.*\b(?:mark|label|start|begin|noted)",
        clause.words,
    ):
        return
    label = re.search(
        r"""\b(?:with|as|by|like|e\.g\.):? ["'“]?([A-Z][A-Za-z]+) (?:X|N|1|#|\{\w+\})(?![\w])""", clause.text
    )
    if label and not clause.negated:
        counts = [
            each.counts[0]
            for other in setting.orders
            for each in other.quantities
            if re.match(rf"(?:sections|parts|paragraphs|{label[1].lower()}s?)\b", each.noun)
            and "highlight" not in other.words
        ]
        least = counts[0] if len(counts) == 1 and counts[0] else 1
        description = f'{amount_of("section", least, None)} marked "{label[1]}" and a number'
        yield Finding(
            layout.numbered_sections,
            {"label": label[1], "least": least},
            description,
            (0, len(clause.words)),
            asks=True,
        )


def read_trimmings(clause: Clause, setting: Setting) -> Iterator[Finding]:
    """Titles in brackets, postscripts, dividers and highlights."""
    words, everything = clause.words, (0, len(clause.words))
    title = re.search(r"\btitled?\b|\bheadline\b", words)
    if (
        (title or "<<title>>" in clause.text.lower())
        and re.search(r"<<.*>>|double ang\w+ brackets", clause.text)
        and not clause.forbids(title.start() if title else 0)
    ):
        yield Finding(
            layout.has_title,
            {"opening": "<<", "closing": ">>"},
            "a title between << and >>",
            (title.start() if title else 0, _end_of_phrase(clause, title.end() if title else 0)),
            asks=True,
        )
    postscript = re.search(r"\bpost[- ]?script\b|\bp\.(?:p\.)?s\b", clause.text.lower())
    if postscript and not clause.negated:
        marker = "P.P.S" if re.search(r"\bp\.p\.s", clause.text.lower()) else "P.S."
        yield Finding(
            layout.has_postscript,
            {"marker": marker},
            f'a postscript starting with "{marker}"',
            everything,
            asks=True,
            whole=len(words) < 90,
        )
    divider = divider_in(clause)
    if (
        divider
        and setting.is_short
        and not re.search(r"\b(?:multiple|several|more than one|any)\b", words)
        and not any(
            each.noun and not re.match("a\\w+sk|dash|hyph", each.noun)
            for other in setting.orders
            for each in other.quantities
        )
    ):
        yield Finding(
            required_phrase,
            {"any_of": [divider]},
            f'parts separated by "{divider}"',
            everything,
            name="divider",
            asks=True,
            whole=False,
        )
    verb = re.search(r"\b(?:highlight|italici[sz]e|bold|emphasi[sz]e)\w*\b", words)
    if verb and not clause.forbids(verb.start()) and re.search(r"markdown|\*|^bold|italici", clause.text.lower()):
        yield from _read_highlights(clause, verb)


def _end_of_phrase(clause: Clause, start: int) -> int:
    """Where the words that describe one requirement give way to the next."""
    following = re.compile(r"\b(?:without|and (?:no|at least|at most|in|with))\b").search(clause.words, start)
    return following.start() if following else len(clause.words)


def _read_highlights(clause: Clause, verb: re.Match[str]) -> Iterator[Finding]:
    counts = [
        each
        for each in clause.quantities
        if not clause.illustrates(each.start)
        and (
            0 < each.start - verb.end() < 12
            or (
                re.search(r"section|part|phrase|word|text|term|name|point", each.noun)
                and abs(each.start - verb.end()) < 50
                and " and " not in clause.words[min(each.end, verb.end()) : max(each.start, verb.start())]
            )
        )
        and not re.search("bold|italic", each.noun)
    ]
    is_some = re.match(r" (?:some|a few|several|key|important)\b", clause.words[verb.end() :])
    if not counts and not is_some:
        return
    least, most = counts[0].counts if counts else (1, None)
    if counts and counts[0].plain:
        most = None
    element = (
        "bold phrase" if verb[0].startswith("bold") and "highlight" not in clause.text.lower() else "highlighted phrase"
    )
    arguments = {"elements": [element], **bounds(least, most)}
    yield Finding(
        markup.markdown_element,
        arguments,
        amount_of(element, least, most),
        (min(verb.start(), counts[0].start if counts else verb.start()), _end_of_phrase(clause, verb.end())),
        name="highlights",
        asks=bool(least),
    )


def read_wrapping(clause: Clause, setting: Setting) -> Iterator[Finding]:
    match = _WRAPPED.search(clause.words)
    if not match:
        return
    mark = match["mark"] or "quotes"
    wanted = bool(match["mark"]) and not clause.forbids(match.start("mark"))
    if wanted and not re.search(
        rf"\b(?:your|entire|whole|the|every|each|all) (?:[\w-]+ ){{0,2}}{OUTPUT}\b|everything|\bit\b", clause.words
    ):
        return
    if not wanted and match["mark"] and not re.search(rf"\b(?:{OUTPUT}|it|titles?)\b", clause.words):
        return
    opening, closing = ("[", "]") if "square" in mark else ("(", ")") if "paren" in mark else ('"', '"')
    arguments = {"opening": opening, "closing": closing, **({} if wanted else {"wanted": False})}
    span = match.span("mark") if match["mark"] else match.span()
    scope = find_scope(clause, span, setting, places=False).whole_reply() if wanted else Scope()
    yield Finding(
        layout.wrapped_in, arguments, f"{'' if wanted else 'not '}wrapped in {mark}", match.span(), scope, asks=wanted
    )


def read_lists(clause: Clause, setting: Setting) -> Iterator[Finding]:
    words = clause.words
    only = re.search(
        r"\b(?:only|nothing but)(?: (?:use|in|with|as|an?|output))* bullet\w*(?: points?| list)?|\bbullet\w*(?: points?| list)? only\b",
        words,
    )
    if (
        only
        and not clause.quantities
        and not clause.forbids(only.end() - 1)
        and not re.match(" (?:for|in|to)", words[only.end() :])
    ):
        yield Finding(
            layout.list_only,
            {},
            "nothing but a list",
            only.span(),
            find_scope(clause, only.span(), setting).whole_reply(),
            asks=True,
        )
    marker = re.search(
        rf"\b(?:use|with) (?:an? )?(?P<marker>hyphens?|dash(?:es)?|asterisks?|{LITERAL}|[-*•])(?:,? \(?not [^ ]+,?)? (?:for|as) (?:the |all |your )?(?:bullet|list)\w*(?: \w+)?",
        words,
    )
    if marker and not clause.forbids(marker.start("marker")):
        sign = {"h": "-", "d": "-", "a": "*"}.get(marker["marker"][0]) or clause.literals_or_text(
            marker["marker"]
        ).strip()
        if sign in ("-", "*", "•", "+"):
            yield Finding(layout.bullet_marker, {"marker": sign}, f'bullets marked with "{sign}"', marker.span())
    if (
        (
            verb := re.search(
                r"\bnumber (?:the|your|each|every|all) (?:\w+ )?(?:steps?|items?|points?|instructions)\b", words
            )
        )
        and setting.is_short
        and not clause.negated
    ):
        yield Finding(
            markup.markdown_element,
            {"elements": ["numbered item"], "least": 1},
            "a numbered list",
            verb.span(),
            name="numbered_list",
            asks=True,
        )


def read_citing(clause: Clause, setting: Setting) -> Iterator[Finding]:
    verb = re.search(
        r"\b(?:cite|cites|cited|citing|reference (?:the |your )?(?:sources?|passages?|documents?)|source (?:number|id|marker|reference)s?)\b",
        clause.words,
    )
    style = citation_style(clause.text.lower())
    if verb and style and not clause.forbids(verb.start()) and "citation" not in clause.words:
        scope = find_scope(clause, verb.span(), setting, places=False)
        scope = scope if scope.part else Scope(doubt=scope.doubt if clause.about_input else "")
        counts = [
            each.counts[0]
            for each in clause.quantities
            if re.search("sources|references|documents|passages", each.noun)
        ]
        least = counts[0] if counts and counts[0] else 1
        yield Finding(
            markup.citations,
            {"style": style, "least": least},
            amount_of("citation", least, None),
            (0, len(clause.words)),
            scope,
            name="citation_count",
            asks=True,
            whole=False,
        )


def read_dates(clause: Clause, setting: Setting) -> Iterator[Finding]:
    text = clause.text.lower()
    form = _DATE_FORM.search(text)
    dates = re.search(
        r"(?:^|\b(?:all|every|any|write|format|give|use|for|the|show|express|output|print) )(?:dates|(?<=every )date|(?<=any )date|date format)\b",
        clause.words,
    )
    if (
        form
        and dates
        and not re.search(r"\b(?:json|fields?|sql|files?|logs?|database)\b", text)
        and not setting.wants_data
        and not clause.negated
        and " or " not in text
    ):
        name = "YYYY-MM-DD" if form[0].startswith("iso") else form[0].upper()
        yield Finding(layout.date_format, {"form": name}, f"dates as {name}", (0, len(clause.words)))
