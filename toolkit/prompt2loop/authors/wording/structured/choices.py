"""Read the values that a field may take, the one that it must take, or those that it must not."""

import re
from typing import Any

from prompt2loop.authors.wording.structured.phrase import FIELD, Phrase, scalar
from prompt2loop.authors.wording.structured.shape import Ask
from prompt2loop.authors.wording.structured.types import ANY_TYPE
from prompt2loop.prompts.grammar import LITERAL

# Words that announce a closed list. After the weak ones, such as "be", the list must look like one.
_SEVERAL = r"(?:any|one or more|a subset|some) of|drawn from|only (?:contain|include|hold)|(?:contain|include) only"
_ONE = (
    r"one (?:of|from|out of)|(?:choose|chosen|pick(?:ed)?|select(?:ed)?) (?:from|between|among)"
    r"|(?:limited|restricted) to|(?:allowed|valid|possible|permitted|accepted|acceptable|legal|supported|only) "
    rf"(?:\w+ )?(?:values?|options?|choices?)(?: (?:for|of) (?:the )?{FIELD}+(?: field| key| property)?)?(?: are| is)?"
    r"|(?:options|choices|values)(?: are|:)"
    r"|(?:accepts|takes|allows) only|only (?:accepts|takes|allows)|only (?:these|the following)|enum|either|among"
    r"|(?:comes?|be) from(?= (?:th\w+ \w+)?:)|stick to|∈"
    rf"|(?<={FIELD})(?: value| field)? from(?= \D)"
)
_ALL_BUT = r"(?:anything|nothing|any \S+(?: value)?) (?:other than|but|except|besides)"
_PADDING = (
    r"(?: (?:the following|these|this|the|exactly|only|\d+|two|three|four|five|six))*"
    r"(?: (?:exact )?(?:values|options|strings|labels|list|set|codes|categories|words|choices))?(?: only)?"
)
_WEAK = (
    r"\b(?:be|is|are|as|to|with|use|says?|reads?|takes?|accepts?|(?<=§ )in|gets?|equals?|put)\b"
    r"(?: (?:only|always|exactly|just|set to))*"
    rf"|[:=(—–]|(?<= )-|{FIELD}+"
)
_CHOICE = re.compile(
    rf"(?<![a-z])(?:(?P<several>{_SEVERAL})|{_ONE}|(?P<all_but>{_ALL_BUT})){_PADDING}"
    rf"|(?P<weak>{_WEAK})(?: the (?:exact |literal )?(?:strings?|values?|words?))?"
)
_OPEN_ENDED = re.compile(r"\betc\b|\.\.\.|…|so on|(?:or|and) (?:any|some|what)|or similar|among others|or other \w")
_NO_OPTION = re.compile(
    rf"{ANY_TYPE}|empty|blank|absent|missing|omitted|present|more|less|fewer|higher|lower|above|below|greater|not|the"
    rf"|an?|it|required|optional|short|concise|brief|long|clear|simple|upper-?case|lower-?case|so"
    rf"|letters|digits|characters|spaces|dashes|hyphens|underscores|\W*|(?:an?|the|no) .*|.*{FIELD}.*"
)
_FIXED = re.compile(
    r"\b(?:(?:must|should|has to)(?: always)? (?:be|equal)|is always|equals)(?: (?:always|exactly|set to|the \w+))*$"
    rf"|^always set (?:the )?{FIELD}+(?: field)? to$"
)
_WILL_NOT_DO = re.compile(
    rf" ?{LITERAL}(?:(?:/|, | or | and ){LITERAL})* (?:(?:will|does|do|is|are) not|(?:is|are) (?:wrong|invalid)"
    rf"|breaks?)"
)
_LAYOUT = re.compile(r"YY|HH:|^\^|\\[dw]|##|XXX")


def read_choice(phrase: Phrase) -> Ask | None:
    for match in _CHOICE.finditer(phrase.words):
        options, quoted = phrase.list_at(match.end())
        if not options or phrase.illustrates(match.end() + 1) or _OPEN_ENDED.search(phrase.words, match.end()):
            continue
        if _WILL_NOT_DO.match(phrase.words, match.end()):
            continue
        if any(_LAYOUT.search(each) for each in options):
            return None
        values = [each if quoted and each not in ("null", "None") else scalar(each) for each in options]
        if {str(each).lower() for each in values if each is not None} == {"true", "false"}:
            is_boolean = "string" not in phrase.words[: match.end()] and not phrase.forbids(match.end())
            return Ask({"type": "boolean"}) if is_boolean else None
        is_letters = all(len(each) == 1 for each in options)  # "A, B or C"
        is_wording = not quoted and not is_letters and any(_NO_OPTION.fullmatch(each.lower()) for each in options)
        if not is_wording and (ask := _ask(phrase, match, values, quoted)):
            return ask
    return None


def _ask(phrase: Phrase, match: re.Match[str], values: list[Any], quoted: bool) -> Ask | None:
    rest = phrase.words[match.end() :]
    named = [each for each in values if each is not None]
    if phrase.forbids(match.end()) and not match["all_but"]:
        is_value = quoted and named and re.match(r"be|is|to|equal|use|put|one of", match[0])
        return Ask({"not": {"enum": values}}) if is_value else None
    if len(values) == 1 and named:
        is_fixed = _FIXED.search(phrase.words[: match.end()])
        is_plain = " " not in rest.strip(" .:") and not re.search(r"[<{\[]| .* ", str(named[0]))
        is_plain = is_plain and (quoted or not isinstance(named[0], str))
        return Ask({"const": named[0]}) if is_fixed and is_plain else None
    if len(named) > 1 and (quoted or not match["weak"] or _is_plain_choice(rest, values)):
        return Ask({"enum": values}, below="[]" if match["several"] else "")
    return None


def _is_plain_choice(rest: str, values: list[Any]) -> bool:
    """A choice is "low, medium or high", and not "short, clear and polite", nor "2 or 3 sentences"."""
    rest = re.split(r"[;)]|\. ", rest.lstrip(" :("))[0]
    last = re.escape("null" if values[-1] is None else str(values[-1]).lower())
    ends_there = re.search(rf"(?: or |[/|] ?){last}(?: only| and no.*)?(?: ?[,(—–-].*)? *$", rest)
    return bool(ends_there) and all(" " not in str(each) for each in values)
