"""Read rules about how tools are called: how many, in what order, with what beside them and with what arguments."""

import re
from collections.abc import Iterator, Sequence

from prompt2loop.checks import tool_rules as checks
from prompt2loop.compiler.actions.findings import Finding, banned, listed, says, wanted
from prompt2loop.compiler.actions.names import Names, find_names
from prompt2loop.compiler.actions.topic import Topic
from prompt2loop.compiler.grammar import LITERAL, Clause, Mood

_CALL = (
    r"(?:(?:tool|function)[- ](?:calls?|use|invocations?)(?: messages?| turns?)?"
    r"|(?:call|calls|calling|use|using|invoke|invoking) (?:a |any |the )?(?:tools?|functions?))"
)
_SPEECH = (
    r"(?:respond(?:ing)?|repl(?:y|ying)|answer(?:ing)?|talk(?:ing)?|speak(?:ing)?|say(?:ing)? anything"
    r"|messag(?:e|es|ing)"
    r"|text|prose|commentary|narrat\w+|explanations?|chatter|content|response)"
)
_TOGETHER = (
    r"simultaneous\w*|(?:at|in) the same (?:time|turn|message|response|reply|step)|alongside|along with|beside|together"
    r"|both|mix\w*|combin\w+|accompan\w+|next to|in (?:one|a single) (?:turn|message)"
    r"|with (?:a|any|your|the) (?:tool|function)"
)
_CASE = (
    r"(?:if|when|whenever|while) (?:you (?:are )?)?(?:(?:make|making|take|taking|issue|emit|send) an? )?"
    rf"(?:{_CALL}|{_SPEECH}(?: to the user)?)"
)
_TURN = r"at a time|at once|(?:per|each|in (?:a|one|each|a single|the same)|a) (?:turn|message|response|reply|step)"
_ARGUMENT = rf"({LITERAL}|[a-z]+_\w+|(?<=the )\w+(?= (?:argument|parameter|param|arg)\b))"


def read_tools(clause: Clause, clauses: Sequence[Clause], topic: Topic) -> Iterator[Finding]:
    tools = [names for names in find_names(clause, topic) if names.sort == "tool"]
    if not tools and not re.search(r"\b(?:tools?|functions?|calls?)\b", f"{clause.words} {clause.condition}"):
        return
    yield from _text_and_calls(clause)
    yield from _order(clause, tools)
    arguments = list(_arguments(clause, tools))
    yield from arguments or _counts(clause, tools, topic)
    repeats = (
        r"(?:re-?do|repeat|retry|make|call|issue) (?:a|the|any|an) (?:same |identical )?(?:tool|function)(?: call)?"
    )
    if banned(clause, repeats) and re.search(
        r"\b(?:same|identical) (?:param|arg|input)|identical (?:tool )?call", clause.words
    ):
        yield Finding(checks.no_repeated_call, "no repeated tool call")


def _text_and_calls(clause: Clause) -> Iterator[Finding]:
    meanwhile = re.search(r"\bwhile .*", clause.words)
    condition = clause.condition.lower() or (meanwhile[0] if meanwhile else "")
    in_case = re.fullmatch(_CASE, condition)
    whole = f"{condition} {clause.words}"
    if not re.search(_CALL, whole) or re.search(r"\b(?:results?|outputs? of|names?|mention|about|long|json)\b", whole):
        return
    # After a condition that names one of the two, the main clause need only rule out the other.
    main = clause.words.find(",") + 1 if in_case and clause.words.startswith(condition) else 0
    other = _SPEECH if re.search(_CALL, condition) else _CALL
    ruled_out = in_case and any(
        clause.forbids(main + m.start()) for m in re.finditer(rf"\b{other}\b", clause.words[main:])
    )
    speech = re.search(
        rf"\b{_SPEECH}\b", re.sub(r"(?:same|one|single|per|each) (?:message|response|reply)", "", clause.words)
    )
    together = speech and banned(clause, _TOGETHER) and not says(clause, r"multiple|several|two|more than|parallel")
    either = (
        speech and re.search(r"\beither\b.*\bor\b", clause.words) and re.search(r"\b(?:not|never) both\b", clause.words)
    )
    silent = re.search(
        rf"{_CALL} (?:must|should) (?:not (?:have|contain|include|carry)|(?:have|contain|carry) (?:no|empty)) "
        rf"(?:any )?{_SPEECH}",
        clause.words,
    )
    if ruled_out or together or either or silent:
        yield Finding(checks.no_text_beside_tool_call, "no text beside a tool call", scope=_CASE)
    elif not clause.negated and re.search(rf"\bbefore (?:each|every|any) {_CALL}", clause.words):
        if re.search(r"\b(?:explain|say|tell|state|describe|announce)\b", clause.words):
            yield Finding(checks.text_beside_tool_call, "text with each tool call", scope=r"before .*", whole=False)


def _counts(clause: Clause, tools: list[Names], topic: Topic) -> Iterator[Finding]:
    words = clause.words
    named = [text for names in tools for text in names.texts]
    several = (
        r"parallel (?:tool|function)[- ](?:calls?|calling|use)|(?:multiple|several) (?:tools?|functions?)(?: calls)?"
        r"|(?:tools?|functions?|(?:tool|function) calls) in parallel|(?:batch|paralleli[sz]e) (?:tool|function) calls"
    )
    if (span := banned(clause, several)) and re.search(rf"parallel|batch|simultaneous|same time|{_TURN}", words):
        yield Finding(
            checks.tool_calls_per_turn,
            "one tool call a turn",
            {"at_most": 1},
            span,
            "once per turn message step same simultaneously parallel",
        )
        return
    if wanted(clause, r"(?:tools|functions|tool calls) (?:\w+ ){0,3}?(?:one at a time|one by one)"):
        yield Finding(checks.tool_calls_per_turn, "one tool call a turn", {"at_most": 1})
        return
    if re.fullmatch(
        r"(?:you must )?(?:do not|never|not) (?:call|use|invoke) (?:any )?tools(?: at all)?"
        r"|no tool (?:calls|use)(?: at all)?",
        words,
    ):
        yield Finding(checks.tool_calls_per_turn, "no tool calls", {"at_most": 0})
    for quantity in clause.quantities:
        bound = clause.required(quantity)
        most = bound.counts[1] if bound else None
        of_calls = re.match(r"tools?\b|function[- ]calls?\b", quantity.noun) or (
            quantity.noun.startswith(("function", "call"))
            and (topic.uses_tools or named or "call" in words)
            and "phone" not in words
            and re.search(r"\b(?:tool|function)", words)
        )
        limited = not quantity.plain or re.search(rf"\b(?:only|most|just|{_TURN})\b", words)
        if not most or not limited or not (of_calls or (named and quantity.noun.startswith(("time", "call")))):
            continue
        span, allow = (
            (quantity.start, quantity.end),
            "per turn message step conversation session task request question total most exactly limit budget take",
        )
        if re.search(rf"\b(?:{_TURN})\b", words):
            if not named:
                yield Finding(
                    checks.tool_calls_per_turn,
                    f"at most {most} tool call{'s' * (most > 1)} a turn",
                    {"at_most": most},
                    span,
                    allow,
                )
        elif named or most > 1:
            per = (
                {"per": "request"}
                if re.search(r"\b(?:question|request|query|task)\b", words)
                or not (named or re.search("conversation|session", words))
                else {}
            )
            for each in named or [""]:
                arguments = {"at_most": most, **({"tools": [each]} if each else {}), **per}
                yield Finding(
                    checks.tool_calls_in_all,
                    f"at most {most} calls of {each or 'tools'}",
                    arguments,
                    (min([span[0], *(n.span[0] for n in tools)]), span[1]),
                    allow,
                )


def _order(clause: Clause, tools: list[Names]) -> Iterator[Finding]:
    words = clause.words
    link = re.search(r"\b(?:before|prior to|without|until|(?:only )?after)\b", words)
    if not tools or not re.search(r"\b(?:call|use|invok|run)", words):
        return
    if not link:
        starts = re.search(
            r"\bfirst (?:tool )?call\b|\b(?:start|begin) (?:by|with)\b|^(?:always )?call \S+(?: tool)? first$", words
        )
        if starts and len(tools) == 1 and len(tools[0].texts) == 1 and not clause.negated:
            yield Finding(checks.tool_comes_first, f"{tools[0].texts[0]} is called first", {"first": tools[0].texts[0]})
        return
    end = words.find(",", link.end()) if link.start() < 8 else len(words)
    inside = [names for names in tools if link.end() <= names.span[0] < end]
    outside = [names for names in tools if names not in inside]
    negated = clause.forbids(link.start()) if link.start() >= 8 else clause.forbids(len(words))
    if link[0] in ("before", "prior to") and not negated:
        first, then, later = outside, inside, words[link.end() : end]
    elif (negated and "after" not in link[0]) or (not negated and "after" in link[0] and "only" in words):
        first, then, later = inside, outside, words[: link.start()]
    else:
        return
    if len(first) != 1 or len(then) > 1 or (len(first[0].texts) > 1 and " or " in words[slice(*first[0].span)]):
        return
    scope = r"(?:before|until|only after|after) .*"
    for name in first[0].texts:
        if then:
            each_time = {"each_time": True} if re.search(r"\b(?:each|every)\b", later) else {}
            arguments = {"first": name, "then": then[0].texts, **each_time}
            yield Finding(checks.tool_comes_first, f"{name} before {listed(then[0].texts)}", arguments, scope=scope)
        elif re.fullmatch(r" ?(?:calling |using )?(?:any other tools?|anything else|doing anything else)", later):
            yield Finding(checks.tool_comes_first, f"{name} is called first", {"first": name}, scope=scope)
        elif re.fullmatch(
            r" ?(?:never |do not )?(?:you )?(?:answer|respond|reply)(?:ing)?(?: (?:any|a|the) (?:question|user))? ?",
            later,
        ):
            yield Finding(checks.tool_before_answer, f"{name} before an answer", {"tools": [name]}, scope=scope)


def _arguments(clause: Clause, tools: list[Names]) -> Iterator[Finding]:
    """Read "call `search` with `limit` at most 20", once it is clear which name is the tool and which the argument."""
    words = clause.words
    marks = list(re.finditer(_ARGUMENT, words))
    tool = next(
        (
            m
            for m in marks
            if re.search(
                r"\b(?:call|calling|calls to|invoke|invoking|using|to|of|for|in) (?:the )?$", words[: m.start()]
            )
            or re.match(r" (?:tool|calls?)\b", words[m.end() :])
        ),
        None,
    )
    others = [m for m in marks if m is not tool]
    if not tool or not others or not any(names.span[0] <= tool.start() < names.span[1] for names in tools):
        return
    if re.search(r"\b(?:before|after|instead|rather|first|until|will|where)\b", words) or clause.mood != Mood.ORDER:
        return
    name, argument = (clause.literals_or_text(clause.cased[m.start() : m.end()]) for m in (tool, others[0]))
    argument, _, value = (part.strip(" \"'") for part in argument.partition("="))
    if not argument.isidentifier() or re.fullmatch(r",? (?:or|and) ", words[tool.end() : others[0].start()]):
        return
    shared = {"argument": argument, "tools": [name.removesuffix("()")]}
    scope = (
        r"(?:when|whenever|if|for|in) (?:you )?(?:call(?:ing|s to)?|us(?:e|ing)|invok(?:e|ing)) (?:the )?\S+(?: tool)?"
    )
    after = words[others[0].end() :]
    bound = clause.required(clause.quantities[0]) if len(clause.quantities) == 1 else None
    if bound and not bound.plain and not bound.approximate:
        low, high = bound.counts if bound.strict else (bound.low, bound.high)
        limits = {key: limit for key, limit in (("at_least", low), ("at_most", high)) if limit is not None}
        description = " and ".join(f"{key.replace('_', ' ')} {limit}" for key, limit in limits.items())
        yield Finding(checks.tool_argument_range, f"{argument} {description}", shared | limits, scope=scope)
    elif value or (
        link := re.match(
            r"(?: (?:argument|parameter))?(?: (?:must|should))? (?:set to|to|be one of|be|one of|=) ", after
        )
    ):
        values = [value] if value else clause.values(others[0].end() + link.end(), longest=1) if link else []
        if values and others[0].end() + (0 if value or not link else link.end()) != tool.start():
            forbidden = clause.forbids(others[0].start())
            arguments = shared | {"values": values} | ({"banned": True} if forbidden else {})
            yield Finding(
                checks.tool_argument_values,
                f"{argument} {'is not' if forbidden else 'is'} {listed(values)}",
                arguments,
                scope=scope,
            )
            return
    if not clause.quantities and not value and len(others) == 1 and not clause.forbids(others[0].start()):
        if re.search(r"\b(?:pass|include|provide|supply|specify|without|needs?|requires?)\b", words):
            yield Finding(checks.tool_argument_given, f"{name} is given {argument}", shared, scope=scope)
