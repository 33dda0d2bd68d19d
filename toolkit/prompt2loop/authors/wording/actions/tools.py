"""Read rules about how tools are called: how many, in what order, with what beside them and with what arguments."""

import re
from collections.abc import Iterable, Iterator

from prompt2loop.authors.wording.actions.demands import Demand, Reader, Wording, given, overlap
from prompt2loop.checks.builtin.tool_rules import tool_comes_first
from prompt2loop.checks.literals import verbatim, write_text
from prompt2loop.prompts.grammar import LITERAL, Mood
from prompt2loop.prompts.grammar.matching import closes
from prompt2loop.records import Span
from prompt2loop.wording import listed

_CALL = (
    r"(?:(?:tool|function)[- ](?:calls?|use|invocations?)(?: messages?| turns?)?"
    r"|(?:call|calls|calling|use|using|invoke|invoking) (?:a |any |the )?(?:tools?|functions?))"
)
_SPEECH = (
    r"(?:respond(?:ing)?|answer(?:ing)?|talk(?:ing)?|speak(?:ing)?|say(?:ing)? anything|text|prose|commentary|narrat\w+"
    r"|explanations?|chatter|content|replying|(?<!same )(?<!one )(?<!per )(?<!single )(?:reply|messages?|response))"
)
_TOGETHER = (
    r"simultaneous\w*|(?:at|in) the same (?:time|turn|message|response|reply|step)|alongside|along with|beside|together"
    r"|both|mix\w*|combin\w+|accompan\w+|next to|in (?:one|a single) (?:turn|message)"
    r"|with (?:a|any|your|the) (?:tool|function)"
)
_NO_CONTENT = (
    rf"{_CALL} (?:must|should) (?:not (?:also )?(?:have|contain|include|carry)|(?:have|contain|carry) (?:no|empty)) "
    rf"(?:any )?{_SPEECH}"
)
_WHILE_DOING_ONE = (
    r"(?:if|when|whenever|while) (?:you (?:are )?)?(?:(?:make|making|take|taking|issue|emit|send) an? )?"
    rf"(?:{_CALL}|{_SPEECH}(?: to the user)?)"
)
_TURN = r"at a time|at once|(?:per|each|in (?:a|one|each|a single|the same)|a) (?:turn|message|response|reply|step)"
_SEVERAL_CALLS = (
    r"parallel (?:tool|function)[- ](?:calls?|calling|use)|(?:multiple|several) (?:tools?|functions?)(?: calls)?"
    r"|(?:tools?|functions?)(?: calls)? in parallel|(?:batch|paralleli[sz]e) (?:tool|function) calls"
)
_COUNT_WORDS = "once per turn message step total most exactly limit budget take"
_TOOL_OR_ARGUMENT = re.compile(rf"{LITERAL}|[a-z]+_\w+|(?<=the )\w+(?= (?:argument|parameter|param|arg)\b)")
_BEFORE_TOOL = re.compile(r"\b(?:call|calling|calls to|invoke|invoking|using|to|of|for|in) (?:the )?$")
_WHILE_CALLING = (
    r"(?:when|whenever|if|for|in) (?:you )?(?:call(?:ing|s to)?|us(?:e|ing)|invok(?:e|ing)) (?:the )?\S+(?: tool)?"
)


def called_any(tools: Iterable[str]) -> str:
    """The expression for this turn's calls of these tools."""
    return f"called({', '.join(map(write_text, tools))})"


def is_about_tools(reading: Wording) -> bool:
    return bool(reading.named("tool")) or reading.rule_says("tools?|tool-call|functions?|calls?")


def _text_beside_call(reading: Wording) -> Iterator[Demand]:
    """If you call a tool, do not also reply. Never mix text and tool calls."""
    words = reading.words
    meanwhile = re.search(r"\bwhile .*", words)
    condition = reading.clause.condition.lower() or (meanwhile[0] if meanwhile else "")
    if not re.search(_CALL, f"{condition} {words}") or reading.says(
        "results?|outputs? of|names?|mention|about|long|json"
    ):
        return
    # After a condition that names one of the two, the main clause need only rule out the other.
    other = _SPEECH if re.search(_CALL, condition) else _CALL
    excludes = re.fullmatch(_WHILE_DOING_ONE, condition) and reading.bans(other)
    is_about_count = reading.says("multiple|several|two|more than|parallel")
    mixes = reading.says(_SPEECH) and reading.bans(_TOGETHER) and not is_about_count
    if excludes or mixes or reading.says(_NO_CONTENT):
        say = "reply: expected a tool call with no text beside it, got '{text.strip()}'"
        form = {"when": "calls", "require": "not text.strip()", "say": say}
        yield Demand("no_text_beside_tool_call", "no text beside a tool call", form, scope=_WHILE_DOING_ONE)


def _per_turn(most: int, span: Span, allow: str) -> Demand:
    limit = f"at most {most} tool call{'s' * (most != 1)}"
    say = f"reply: expected {limit}, got {{len(calls)}}: {{', '.join(call.name for call in calls)}}"
    form = {"when": "calls", "require": f"len(calls) <= {most}", "say": say}
    return Demand("tool_calls_per_turn", f"{limit} a turn", form, span, allow)


def _one_at_a_time(reading: Wording) -> Iterator[Demand]:
    """No parallel tool calls."""
    span = reading.says(rf"parallel\w*|batch|simultaneous\w*|same time|{_TURN}") and reading.bans(_SEVERAL_CALLS)
    span = span or reading.wants(r"(?:tools|functions|tool calls) (?:\w+ ){0,3}?(?:one at a time|one by one)")
    if span and not reading.named("tool"):
        yield _per_turn(1, span, "once per turn message step same simultaneously parallel")


def _counts(reading: Wording) -> Iterator[Demand]:
    """Make at most two tool calls a turn."""
    for quantity in reading.clause.quantities if reading.says(_TURN) and not reading.named("tool") else ():
        counts_calls = re.match(r"tools?\b|function[- ]calls?\b", quantity.noun) or (
            quantity.noun.startswith("function") and reading.says("call")
        )
        # "You have two tools" counts no calls.
        is_owned = closes("(?:have|has|are|given|access to)(?: only| just| exactly)?", reading.words[: quantity.start])
        if counts_calls and ("call" in quantity.noun or not is_owned) and (most := reading.most(quantity)):
            yield _per_turn(most, (quantity.start, quantity.end), _COUNT_WORDS)


def _order(reading: Wording) -> Iterator[Demand]:
    """Call `verify` before `refund`. Never call `refund` without calling `verify`."""
    words = reading.words
    link = re.search(
        r"\b(?:before|prior to|without(?= (?:first |a )?(?:call|us|invok|runn|having))|until|after)\b", words
    )
    if not link or not reading.says(r"(?:call|use|using|invok|run)\w*"):
        return
    leads = link.start() < 8 and "," in words
    linked = (link.end(), words.find(",") if leads else len(words))
    inside = [names for names in reading.named("tool") if overlap(names.span, linked)]
    outside = [names for names in reading.named("tool") if names not in inside]
    negated = reading.rules_out(len(words) if leads else link.start())
    if link[0] in ("before", "prior to") and not negated:
        first, then, later = outside, inside, words[slice(*linked)]
    elif negated != (link[0] == "after") and (negated or reading.says("only")):
        first, then, later = inside, outside, words[: link.start()]
    else:
        return
    is_clear = len(first) == len(then) == 1 and " or " not in words[slice(*first[0].span)]
    for name in first[0].texts if is_clear else ():
        arguments = given(first=name, then=then[0].texts, each_time=bool(re.search(r"\b(?:each|every)\b", later)))
        description = f"{name} before {listed(then[0].texts)}"
        yield Demand(tool_comes_first, description, arguments, scope="(?:before|until|only after|after) .*")


def _tool_and_argument(reading: Wording) -> tuple[re.Match[str], re.Match[str]] | None:
    words = reading.words
    marks = list(_TOOL_OR_ARGUMENT.finditer(words))
    tools = (
        mark
        for mark in marks
        if any(overlap(mark.span(), names.span) for names in reading.named("tool"))
        and (_BEFORE_TOOL.search(words[: mark.start()]) or re.match(r" (?:tool|calls?)\b", words[mark.end() :]))
    )
    tool = next(tools, None)
    argument = next((mark for mark in marks if mark is not tool), None)
    if not tool or not argument or not (reading.clause.mood == Mood.ORDER or reading.says("needs?|requires?")):
        return None
    is_another_tool = re.search(
        r"^,? (?:or|and) $|\b(?:call|us|invok|runn)\w* (?:of |to )?(?:the )?$", words[tool.end() : argument.start()]
    )
    return (
        None
        if is_another_tool or reading.says("before|after|instead|rather|first|until|will|where")
        else (tool, argument)
    )


def _argument_range(reading: Wording) -> Iterator[Demand]:
    """Never call `refund` with an `amount` above 500."""
    clause, marks = reading.clause, _tool_and_argument(reading)
    bound = clause.required(clause.quantities[0]) if len(clause.quantities) == 1 else None
    if not marks or not bound or bound.plain or bound.approximate:
        return
    tool, argument = (clause.literals_or_text(clause.cased[slice(*mark.span())]).removesuffix("()") for mark in marks)
    signs = {">": "more than", "<": "less than"} if bound.strict else {">=": "at least", "<=": "at most"}
    ends = [(sign, end) for sign, end in zip(signs, (bound.low, bound.high), strict=True) if end is not None]
    value, expected = f"call.args[{write_text(argument)}]", " and ".join(f"{signs[sign]} {end}" for sign, end in ends)
    form = {
        "each": f"call in {called_any([tool])}",
        "when": f"call.args.get({write_text(argument)}) is not None",
        "require": " and ".join(f"float({value}) {sign} {end}" for sign, end in ends),
        "say": verbatim(f"{tool}.{argument}: expected {expected}, got ") + f"{{{value}}}",
    }
    if argument.isidentifier():
        whole = not reading.says("and|or")
        yield Demand("tool_argument_range", f"{argument}: {expected}", form, scope=_WHILE_CALLING, whole=whole)


TOOL_READERS: list[Reader] = [_text_beside_call, _one_at_a_time, _counts, _order, _argument_range]
