"""How far a clause reaches. "Never run `sed`" binds every turn; "never run `sed` on lock files" is narrower.

A check knows only the thing that is named, so it is right only where the words around that thing add nothing.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from prompt2loop.authors.wording.actions.lexicon import SQL_DIALECTS, word_set
from prompt2loop.prompts.grammar import Clause
from prompt2loop.records import Span

_OTHER = "¤"  # stands for another thing that the clause names
_NEGATIONS = word_set("""
    not never no nor zero avoid avoiding without stop quit refrain ban banned forbid forbidden prohibited disallowed
    skip drop ditch instead rather than steer clear stay away off limits off-limits leave out free
""")
_GRAMMAR = word_set("""
    a an the any all every each single your our its it them this these those you we i is are be being been do does has
    have must should shall may can will need needs ever even just only also always again either or and of from to in
    into inside within under on at with for as that like such e.g eg etc including other so please one some get gets s
    there here anywhere anything everything whatsoever whatever absolutely strictly completely directly manually
    yourself hand by own circumstances reason case period exceptions time times costs kind allowed permitted required
    mandatory want see make sure ensure try attempt remember forget else ok now more longer comes least back via through
    shell commit ship rejected entire whole entirely altogether against keep nothing but iterate
""")
_VERBS = word_set("""
    use uses using used run runs running execute executing executed call calls calling called invoke invoking import
    imports importing imported write writes writing written generate generates generating generated produce emit output
    outputs return returns returned include includes including contain contains add adds adding put pass passing issue
    give send suggest suggesting recommend propose tell rely depend reach pull introduce leave touch touching query
    querying queried select selecting read reading join access reference hit expose perform appear show allow create
    carry end ends resort go near set specify stick define provide reply respond bring declare launch
""")
# Where a rule holds if it holds everywhere: "in your code", "on this project".
_EVERYWHERE = word_set("""
    code codebase script scripts snippet snippets solution solutions program programs python sql query queries statement
    statements clause command commands shell terminal bash function functions method methods reply replies response
    responses answer answers results result project repo repository database db warehouse user examples final machine
    environment sandbox one-liner one-liners
""")
# What may stand beside a name without narrowing it: "the old `users` table", "destructive commands like".
_LABELS = word_set("""
    clauses tool tools builtin builtins built-in module modules library libraries lib package packages dependency
    dependencies table tables column columns field fields view schema flag flags option keyword keywords block blocks
    handler handlers operator syntax file files folder directory dir users example calls style raw plain bare direct old
    legacy deprecated destructive dangerous risky unsafe proper full complete explicit valid python's data standard cli
    stuff things
""")
_NOUNS = _EVERYWHERE | _LABELS
# Purposes that are the whole use of the thing banned: "no print for debugging", "not pip for installs".
_PURPOSES = word_set("""
    logging debugging debug installing install installs management managing manage searching search searches http
    requests paths path handling formatting string strings package packages dependency dependencies
""")
_HARMLESS = _NEGATIONS | _GRAMMAR | _VERBS | _EVERYWHERE | set(SQL_DIALECTS) | {_OTHER}
_RESTRICTS = word_set("""
    for on in to with from against between before after during as at inside within under that which who whose involving
    touching over across into about without than where via through
""")
_OCCASIONS = word_set("together alongside simultaneously concurrently parallel twice repeatedly alone first last")
_PLACES = re.compile(r"[\w ]*\b(?:on|in|against|from|inside|to)\b[\w ]*")
_CONSEQUENCE = re.compile(
    r"(?:^| )or (?:else|the|it|our|we|you) | to (?:ensure|avoid|prevent) | before (?:you )?(?:answer|repl|respond"
    r"|send|submit)"
)
_WORD = re.compile(r"¤|[\w\ue000-\uf8ff][\w'./\ue000-\uf8ff-]*")
# Harmless words that together speak of something else than the thing that follows.
_NOT_THE_THING = re.compile(
    r"\b(?:not|never) (?:\w+ )?(?:only|just|both) "
    r"|\b(?:outputs?|results?) of (?:the )?$|^(?:most|some|many|certain) "
)
# Harmless words that together name one place or one way among others.
_ONE_WAY = re.compile(
    r" (?:inside|within|in) (?:an? )?(?:functions?|methods?)$"
    r"| (?:on|for|against|with|across) the (?:whole|entire|full)\b"
    r"|(?: tools?| commands?)? (?:(?:with|and) (?:any other|another|other)|more than)\b"
)
_PAUSE = re.compile(r"[,;:()—–!]| -+ ")
_VERDICT = re.compile(
    r"\b(?:gets?|will be|are|is|been) (?:rejected|refused|blocked|forbidden|banned"
    r"|unacceptable|(?:never|not) (?:ok|acceptable))\b"
)
_CODE_SUBJECT = r"^(?:the|all) (?:\S+ ){1,4}(?:tables?|columns?|module|library|package|members|tool)$|^\S*[_./]\S*$"
_SCOPE = re.compile(
    r"(?:(?:when(?:ever)?|if|while|any ?time|for|in|on|with) )(?:you (?:are |need to |have to )?)?"
    r"(?:(?:writ|generat|produc|output|return|giv|us|runn?|suggest|provid|creat|build|includ|edit|work)(?:e|ing)? "
    r"(?:with |in )?)?"
    r"(?:(?:an?|any|all|the|your|our|every|each|this|generated) )*"
    r"(?:(?:python|sql|shell|bash|git|code|scripts?|quer(?:y|ies)|querying|commands?|snippets?|statements?|functions?"
    r"|files?|repo(?:sitory)?|project|codebase|database|you write) ?)+"
)


def rules_out(clause: Clause, position: int) -> bool:
    """`Clause.forbids`, with the ways in which reviewers of code say no."""
    before = clause.words[:position]
    if re.search(r"\((?:use|prefer|try|call|run|query)\b[^(),]*$", before):
        return False
    verdict = _VERDICT.search(clause.words, position)
    if verdict and not re.search(r"[,;:]", clause.words[position : verdict.start()].split(" or ")[-1]):
        # "Queries without a LIMIT are rejected" asks for one.
        return not re.search(r"\b(?:without|lacks?|lacking|missing|with no|not have)\b", before)
    return clause.forbids(position)


def doubt_about(clause: Clause, *, scope: str = "") -> str:
    """The clause's doubt, once a condition that only names the language, or that matches `scope`, is set aside."""
    condition = clause.condition.lower()
    if _SCOPE.fullmatch(condition) or (scope and re.fullmatch(scope, condition)):
        clause = replace(clause, condition="")
    if clause.about_input and re.search(_CODE_SUBJECT, clause.subject):
        clause = replace(clause, about_input=False)  # "the users table" is not the users
    return clause.doubt


def narrowing(clause: Clause, span: Span, others: Iterable[Span], allow: str) -> str:
    """The words that narrow what the clause says of `span`, or "". `others` are what else it was found to name."""
    words = clause.words
    if _SCOPE.fullmatch(clause.condition) and words.endswith(clause.condition):  # "when you write queries"
        words = words[: max(len(words) - len(clause.condition), span[1])]
    for start, end in others:
        words = words[:start] + _OTHER.ljust(end - start) + words[end:]
    before, after = words[: span[0]], words[span[1] :]
    # "Never run DELETE on the orders table" bans neither the one nor the other.
    for gap in (*before.split(_OTHER)[1:][-1:], *after.split(_OTHER)[:-1][:1]):
        if _PLACES.fullmatch(gap) and not re.search(r"\b(?:or|and|nor|not|never)\b", gap):
            return gap.strip()
    if one_way := _ONE_WAY.match(after):
        return one_way[0].strip()
    phrase = _PAUSE.split(re.sub(rf"^[ ,]+(?={_OTHER}|or |and )", "", after))[0]
    # "Is forbidden in tests" narrows the verdict, where "is rejected by the gateway" does not.
    stated, *after_verdict = _VERDICT.split(phrase, maxsplit=1)
    tail = _WORD.findall(_CONSEQUENCE.split(stated)[0])
    beside = tail[: 2 if tail and tail[0] in _NOUNS else 1] + _words_before(clause, before)
    restricting = _restriction(tail) + _restriction(_WORD.findall("".join(after_verdict)))
    unknown = [word for word in beside if word.rstrip(".") not in _LABELS]
    unknown += [word for word in restricting if word.rstrip(".") not in _PURPOSES]
    unknown += [word for word in tail if word in _OCCASIONS]
    harmless = _HARMLESS | word_set(allow)
    narrowed = [word for word in unknown if word.rstrip(".") not in harmless] or _NOT_THE_THING.findall(before)
    return clause.restore(" ".join(dict.fromkeys(narrowed)))


def _words_before(clause: Clause, before: str) -> list[str]:
    negations = [match for match in _WORD.finditer(before) if match[0] in _NEGATIONS]
    if not (negations and rules_out(clause, len(before))):
        head = _WORD.findall(_PAUSE.split(before)[-1])
        adjectives = [word for word, following in zip(head, [*head[1:], "code"], strict=False) if following in _NOUNS]
        return adjectives + _restriction(head)
    # All that the negation reaches counts: "never mention sudo" and "never assume that pytest ran" ban neither.
    reached = before[negations[-1].end() :]
    items = [reached] if clause.illustrates(len(before)) else re.split(r"\b(?:or|nor)\b|,", reached)
    subject = _WORD.findall(clause.subject) if clause.subject in before else []
    return (_WORD.findall(items[-1]) or _WORD.findall(items[0])[:1]) + subject


def _restriction(words: list[str]) -> list[str]:
    """Everything from the first preposition or relative pronoun on."""
    return next((words[index:] for index, word in enumerate(words) if word in _RESTRICTS), [])
