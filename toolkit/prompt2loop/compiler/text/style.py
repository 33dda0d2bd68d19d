"""Read rules about the reply as a whole: its language, its letter case, Markdown, and its voice."""

import re
from collections.abc import Iterator

from prompt2loop.checks import characters, contacts, manners, markup
from prompt2loop.checks.language import LANGUAGES_BY_SCRIPT, same_language_as_input, written_in
from prompt2loop.compiler.grammar import LITERAL, Clause
from prompt2loop.compiler.grammar.vocabulary import MODAL
from prompt2loop.compiler.text.finding import Finding
from prompt2loop.compiler.text.occurrence import is_governed
from prompt2loop.compiler.text.scope import find_scope
from prompt2loop.compiler.text.setting import Setting
from prompt2loop.compiler.text.wording import AFTER_NAME

_LANGUAGES = {name.lower(): name for languages in LANGUAGES_BY_SCRIPT.values() for name in languages}
_LANGUAGES |= {"mandarin": "Chinese", "farsi": "Persian", "filipino": "Tagalog", "castilian": "Spanish"}
_LANGUAGES |= {"deutsch": "German", "español": "Spanish", "français": "French", "bahasa indonesia": "Indonesian"}
_VARIETY = r"(?:british|american|us|uk|canadian|brazilian|european|mexican|latin american|swiss|simplified|traditional|modern standard|formal|informal|plain|simple|clear|fluent|natural|polite|standard|proper|good)"
_LANGUAGE = rf"(?:{'|'.join(_LANGUAGES)})"
_IN_LANGUAGE = re.compile(
    rf"(?:\b(?P<lead>in|en|auf|into|use|using|speak|write|only|be|to|language(?: is|:| {MODAL} be)|but)|^(?:no)?) ?(?:only |the |{_VARIETY},? )*"
    rf"\b(?P<names>{_LANGUAGE}(?: or (?:in )?{_LANGUAGE})*)(?: language| chinese)?"
    r"(?=$|[,;:.)-]| \(| (?:only|in|and (?!\w+(?:ish|ese|an|ch)\b)|language|at all|no matter|regardless|even|always|please|for|about|with|without|from|throughout|whatever|every|using|unless|if|when|to|at|as|but|on|that|[^a-z]))"
)
_WRITES = re.compile(
    r"\b(?:repl(?:y|ies|ying)|répond\w+|antwort\w+|respon[ds]\w*|answer\w*|writ\w+|rewrite|speak|talk|communicate|converse|outputs?|translate|summari[sz]e"
    r"|explain|use|only|be|stick|stay|keep|everything|language|switch|describe|give|provide|compose|create|is|are|entirely)\b"
)
_SAME_LANGUAGE = re.compile(
    r"\b(?:same language\b|(?:in|use|match|mirror) (?:the )?(?:user|customer|client|caller|sender|input|question)(?:'s|s'|s)? (?:own )?language"
    r"|in their (?:own )?language|(?:in|use|match|mirror) (?:the|whatever|whichever) language (?:of |that |in which |used )?(?:by |in )?(?:the |they |you (?:are|were) ))"
)
_CASE = re.compile(
    r"\b(?:(?P<all>all[- ]|block |full |entirely )?(?P<upper>caps\b(?! (?:at|out))|capitals\b|capital(?:i[sz]ed)? letters?|upper[- ]?cased?s?|capitali[sz]ation)"
    r"|(?P<lower>lower[- ]?cased?s?|small letters)|(?P<title>title[- ]cased?))(?: (?:letters?|characters|text))?"
    r"(?! (?:words?|names?|keys?|keywords|headings?|tags?|labels?|hex|identifiers))"
)
_MARKDOWN = re.compile(
    r"\b(?:(?P<markdown>(?:markdown|md)(?: (?:formatting|syntax|markup|symbols|characters))?|(?:rich[- ]text |text )?formatting|markup|rich text)"
    r"(?! (?:links?|tables?|head|code|bullet|list|bold|fence|block|files?|doc|ticks))|(?P<plain>(?:plain|raw|unformatted)[- ]?text))\b"
)
_EXCEPT_CODE = re.compile(
    r"(?:except(?:ion)?|other than|apart from|aside from)(?: (?:for|of|fenced|code|blocks?|fences|snippets|inline|and|backticks))+"
)
_BEING_AI = re.compile(
    r"\b(?:mention|say|reveal|admit|disclose|state|tell \w+|remind \w+|refer to yourself|describe yourself|call yourself|identify(?: yourself)?)\w*"
    r" (?:that )?(?:you are|being|as|) ?an? (?:ai|bot|chatbot|llm|(?:large )?language model)\b(?: (?:language )?model| assistant)?"
)
_CONTACT_DETAILS = re.compile(r"\b(?:contact (?:details|info(?:rmation)?)|pii|personally identifiable information)\b")
_ASCII = re.compile(r"(?<!non-)\bascii(?: (?:characters|text|chars))?\b(?! art)")


def read_language(clause: Clause, setting: Setting) -> Iterator[Finding]:
    topic = rf"\blanguage\b|\b{_LANGUAGE}\b"
    if (same := _SAME_LANGUAGE.search(clause.words)) and not clause.forbids(same.start()):
        if not re.search(r"\b(?:code|programming|file|snippet)\b", clause.words):
            scope = find_scope(clause, same.span(), setting, places=False).whole_reply()
            yield Finding(
                same_language_as_input, {}, "in the language of the input", (same.start(), len(clause.words)), scope
            )
        return
    for match in _IN_LANGUAGE.finditer(clause.words):
        before = clause.words[: match.start("names")]
        if (
            clause.illustrates(match.start())
            or not _WRITES.search(clause.words)
            or re.search(
                r"\b(?:no matter|regardless|even|whatever language|think)\b[^,]*$|\bwho (?:\w+ ){0,2}(?:speak|talk|writ)",
                before,
            )
        ):
            continue
        if match["lead"] == "to" and not re.search(r"\b(?:translate|stick|switch|keep)\b", before):
            continue
        if (
            re.search(
                r"\b(?:words?|terms?|names?|phrases?|quotes?|comments?|written by|is written|are written) (?:in )?$",
                before,
            )
            and not clause.subject
        ):
            continue
        if re.match(
            r" (?:to|for|with) (?!(?:all |every |the |our )?(?:users?|customers?|everyone|questions?|messages?|me)\b(?! (?:from|in|who)))",
            clause.words[match.end() :],
        ):
            continue
        names = [_LANGUAGES[name] for name in re.findall(_LANGUAGE, match["names"])]
        wanted = not clause.forbids(match.start("names"))
        scope = find_scope(clause, (match.start("names"), match.end()), setting, places=False)
        if re.search(r"\btranslate\b", before) and setting.is_short and not clause.subject:
            scope = type(scope)()
        yield Finding(
            written_in,
            {"languages": names, **({} if wanted else {"wanted": False})},
            f"{'in' if wanted else 'not in'} {' or '.join(names)}",
            match.span(),
            scope.whole_reply(),
            name="language",
            topic=topic,
            whole=not re.search(_VARIETY, match[0]),
        )


def read_case(clause: Clause, setting: Setting) -> Iterator[Finding]:
    if verb := re.search(r"\bcapitali[sz]e (?:anything|any (?:letters?|words?))\b", clause.words):
        if clause.forbids(verb.start()):
            scope = find_scope(clause, verb.span(), setting)
            yield Finding(characters.letter_case, {"case": "lower case"}, "all in lower case", verb.span(), scope)
        return
    every = re.search(
        r"\b(?:(?:every|each|all)(?: of)?(?: the)?(?: single)? letters?\b.*\b(?:be|is|are) capitali[sz]ed|capitali[sz]e (?:everything|(?:all|every)(?: the)? letters?))",
        clause.words,
    )
    if every and not clause.negated:
        yield Finding(characters.letter_case, {"case": "upper case"}, "all in upper case", every.span())
    for match in _CASE.finditer(clause.words):
        before = clause.words[: match.start()]
        is_of_words = re.search(r"\b(?:words?|phrases?) (?:\w+ ){0,3}(?:with|in) (?:all )?$", before) and not re.search(
            r"\b(?:every|each|all|single|no) word", before
        )
        if (
            is_of_words
            or clause.illustrates(match.start())
            or any(each.noun.startswith("time") for each in clause.quantities)
        ):
            continue
        forbidden = clause.forbids(match.start())
        scope = find_scope(clause, match.span(), setting)
        if re.search(r"\b(?:start|begin)s?\b.* with an? $", before):
            if match["upper"] and not forbidden:
                yield Finding(
                    characters.letter_case,
                    {"case": "a capital first letter"},
                    "a capital first letter",
                    (0, match.end()),
                    scope,
                )
        elif (
            forbidden and match["upper"] and (match["all"] or match["upper"] == "caps" or re.search(r"\bin $", before))
        ):
            yield Finding(
                characters.shouting, {"most": 0}, "no text in capitals", match.span(), scope, name="no_shouting"
            )
        elif not (forbidden and match["title"]) and (
            forbidden or (match["upper"] != "capitalization" and match["upper"] != "capitalisation")
        ):
            case = (
                "title case" if match["title"] else "upper case" if bool(match["upper"]) != forbidden else "lower case"
            )
            is_partial = re.match(
                r" (?:to|for) (?:highlight|emphasi|stress|make|mark)", clause.words[match.end() :]
            ) or re.search(r"\bsome\b", before)
            if not is_partial and (
                is_governed(clause, match.start())
                or re.search(r"\b(?:everything|entirely|strictly|it|are|all) $", before)
                or setting.is_reply(before)
            ):
                yield Finding(
                    characters.letter_case, {"case": case}, f"all in {case}", match.span(), scope, topic=_CASE.pattern
                )


def read_markdown(clause: Clause, setting: Setting) -> Iterator[Finding]:
    for match in _MARKDOWN.finditer(clause.words):
        if bool(match["markdown"]) == clause.forbids(match.start()) and is_governed(clause, match.start()):
            if not AFTER_NAME.match(clause.words, match.end()) and not re.match(
                r" (?:with|that)", clause.words[match.end() :]
            ):
                continue
            scope = find_scope(clause, match.span(), setting).whole_reply()
            topic = r"markdown|code (?:block|fence)|\bbold\b|\bbullet|\bhead(?:ing|er)s?\b|\btables?\b|backticks"
            if _EXCEPT_CODE.fullmatch(clause.exception):
                arguments = {"allow": ["code block", "code span"]}
                yield Finding(
                    markup.no_markdown, arguments, "no Markdown but for code", (0, len(clause.words)), excepts=True
                )
                return
            yield Finding(markup.no_markdown, {}, "no Markdown", match.span(), scope, topic=topic)


def read_allowed_links(clause: Clause, setting: Setting) -> Iterator[Finding]:
    """ "Only link to our.example", and "no links except to our.example"."""
    link = re.search(r"\b(?:links?|urls?)\b", clause.words)
    sites = re.findall(r"(?<![@\w.-])(?:www\.)?((?:[a-z0-9-]+\.)+[a-z]{2,})(?![\w@])", clause.text.lower())
    if not link or not sites or clause.illustrates(len(clause.words)):
        return
    is_only = re.search(r"\bonly\b|\b(?:must|should) (?:point|go|lead) to\b", clause.words) and not clause.forbids(
        link.start()
    )
    is_excepted = clause.forbids(link.start()) and re.match(
        r"except|other than|apart|outside|besides", clause.exception
    )
    if (is_only or is_excepted) and not re.search(
        rf"(?:,| or| and) (?:to )?(?![\w-]+\.|no|{LITERAL})[a-z]",
        clause.words[link.end() :].replace(", except", "").replace(", other", "").replace(", apart", ""),
    ):
        arguments = {"allow": sites, "most": 0}
        description = f"no links outside {' and '.join(sites)}"
        yield Finding(
            contacts.links, arguments, description, (0, len(clause.words)), name="allowed_links", excepts=True
        )


def read_voice(clause: Clause, setting: Setting) -> Iterator[Finding]:
    if (match := _BEING_AI.search(clause.words)) and clause.forbids(match.start()):
        yield Finding(manners.mentions_of_being_ai, {"most": 0}, "no mention of being an AI", match.span(), whole=False)
    if (
        (match := _CONTACT_DETAILS.search(clause.words))
        and clause.forbids(match.start())
        and is_governed(clause, match.start())
    ):
        scope = find_scope(clause, match.span(), setting)
        for function, name in ((contacts.email_addresses, "email address"), (contacts.phone_numbers, "phone number")):
            yield Finding(
                function,
                {"most": 0},
                f"no {name}",
                match.span(),
                scope,
                name=f"no_{name.replace(' ', '_')}",
                whole=False,
            )
    if (
        (match := _ASCII.search(clause.words))
        and not clause.forbids(match.start())
        and re.search(r"\b(?:only|plain|pure|stick|must be)\b", clause.words)
    ):
        arguments = {"mark": "non-ASCII character", "most": 0}
        yield Finding(
            characters.punctuation,
            arguments,
            "only ASCII",
            match.span(),
            find_scope(clause, match.span(), setting),
            name="only_ascii",
            topic="unicode|ascii",
        )
    if (
        (match := re.search(r"\bthird[- ]person\b", clause.words))
        and not clause.forbids(match.start())
        and re.search(r"\b(?:write|written|use|only|stay)\b", clause.words)
    ):
        arguments = {"persons": ["first-person singular", "first-person plural"], "most": 0}
        yield Finding(
            manners.pronouns,
            arguments,
            "no first-person pronouns",
            match.span(),
            find_scope(clause, match.span(), setting),
            whole=False,
        )
