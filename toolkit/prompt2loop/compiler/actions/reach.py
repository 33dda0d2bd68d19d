"""How far a clause reaches. "Never run `sed`" binds every turn; "never run `sed` on lock files" is narrower.

A check knows only the thing that is named, so it is right only where the words around that thing add nothing.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from prompt2loop.compiler.actions.lexicon import SQL_DIALECTS, word_set
from prompt2loop.compiler.grammar import Clause

Span = tuple[int, int]

_OTHER = "¤"  # stands for another thing that the clause names
_NEGATIONS = word_set("""
    not never no nor zero avoid avoiding without stop quit refrain ban banned forbid forbidden prohibited disallowed
    skip drop ditch instead rather than steer clear stay away off limits off-limits leave out free
""")
_GRAMMAR = word_set("""
    a an the any all every each single your our its it them this these those you we i is are be being been do does has
    have must should shall may can will need needs ever even just only also always again either or and both of from to
    in into inside within under on at with for as that like such e.g eg etc including other so please one some get gets
    s there here anywhere anything everything whatsoever whatever absolutely strictly completely totally really simply
    directly manually yourself hand by own circumstances circumstance reason reasons case cases period exceptions
    exception time times costs kind kinds sort form allowed permitted required mandatory want see make sure ensure try
    attempt remember forget else ok okay no-go up way now currently more longer fine supposed comes come least back via
    through shell commit ship gets rejected refused blocked entire whole iterate says debugging leftovers interactive
    editors entirely altogether against rid actually keep blacklisted rejects blocks bans forbids nothing but
""")
_VERBS = word_set("""
    use uses using used run runs running ran execute executes executing executed call calls calling called invoke
    invoking import imports importing imported write writes writing written wrote generate generates generating
    generated produce produces emit output outputs return returns returned include includes including contain contains
    add adds adding put pass passing issue issuing give send suggest suggesting suggested recommend recommending propose
    tell rely depend reach reaching pull bring introduce leave touch touches touching query querying queried select
    selecting selected read reading join joining access accessing reference referencing hit expose exposing perform
    appear show allow accept create carry end ends resort go near set specify stick slap tack hand define declare
    provide reply respond
""")
_NOUNS = word_set("""
    code codebase script scripts snippet snippets solution solutions program programs python sql query queries statement
    statements clause clauses command commands shell terminal bash tool tools function functions method methods builtin
    builtins built-in module modules library libraries lib package packages dependency dependencies table tables column
    columns field fields view schema flag flags option keyword keywords block blocks handler handlers operator syntax
    reply replies response responses answer answers results result project repo repository database db warehouse file
    files folder directory dir user users example examples calls style raw plain bare direct old legacy deprecated
    destructive dangerous risky unsafe final proper full complete explicit valid python's machine environment sandbox
    data standard cli stuff things
""")
# Purposes that are the whole use of the thing banned: "no print for debugging", "not pip for installs".
_PURPOSES = word_set("""
    logging debugging debug installing install installs management managing manage searching search searches http
    requests paths path handling formatting string strings
""")
_HARMLESS = _NEGATIONS | _GRAMMAR | _VERBS | _NOUNS | _PURPOSES | set(SQL_DIALECTS) | {_OTHER}
_RESTRICTS = word_set("""
    for on in to with from against between before after during as at inside within under that which who whose involving
    touching over across into about without than where via through
""")
_PLACES = re.compile(r"[\w ]*\b(?:on|in|against|from|inside|to)\b[\w ]*")
_CONSEQUENCE = re.compile(r" or (?:else|the|it|our|we) | before (?:you )?(?:answer|repl|respond|send|submit)")
_WORD = re.compile(r"¤|[\w\ue000-\uf8ff][\w'./\ue000-\uf8ff-]*")
_PAUSE = re.compile(r"[,;:()—–!]| -+ ")
_VERDICT = re.compile(
    r"\b(?:(?:has|have) been (?:banned|forbidden|disabled)|(?:is|are) (?:blacklisted|forbidden|banned)"
    r"|(?:will|would) not (?:be (?:merged|accepted)|pass review)"
    r"|(?:is|are) (?:an? )?(?:\w+ )?(?:fail(?:ure)?|offen[cs]e|dealbreaker|non-starter|not an option)(?: here)?$"
    r"|(?:gets?|will be|are|is) (?:rejected|refused|blocked|killed)|fails? (?:ci|(?:code )?review|the build)"
    r"|scores? zero)\b"
)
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
    if re.search(
        r"\b(?:(?:stay|keep)s? (?:out of|away from)|hands off|(?<!not )(?<!code )(?:rejects|blocks|bans)) "
        r"(?:the |any )?$",
        before,
    ):
        return True
    verdict = _VERDICT.search(clause.words, position)
    if verdict and not re.search(r"[,;:]", clause.words[position : verdict.start()].split(" or ")[-1]):
        # "Queries without a LIMIT are rejected" asks for one.
        return not re.search(r"\b(?:without|lacks?|lacking|missing|with no)\b", before)
    return clause.forbids(position)


def doubt_about(clause: Clause, *, scope: str = "") -> str:
    """The clause's doubt, once a condition that only names the language, or that matches `scope`, is set aside."""
    condition = clause.condition.lower()
    if _SCOPE.fullmatch(condition) or condition == "only for you" or (scope and re.fullmatch(scope, condition)):
        clause = replace(clause, condition="")
    if clause.about_input and re.search(r"\b(?:tables?|columns?|modules?|class|tools?)\b|[_./]", clause.subject):
        clause = replace(clause, about_input=False)  # "the users table" is not the users
    return clause.doubt


def narrowing(clause: Clause, span: Span, others: Iterable[Span] = (), *, allow: str = "") -> str:
    """The words that narrow what the clause says of `span`, or "". `others` are what else it was found to name."""
    words = clause.words
    for start, end in others:
        words = words[:start] + _OTHER.ljust(end - start) + words[end:]
    before, after = words[: span[0]], words[span[1] :]
    # "Never run DELETE on the orders table" bans neither the one nor the other.
    for gap in (*before.split(_OTHER)[1:][-1:], *after.split(_OTHER)[:-1][:1]):
        if _PLACES.fullmatch(gap) and not re.search(r"\b(?:or|and|nor|not|never)\b", gap):
            return gap.strip()
    harmless = _HARMLESS | word_set(allow)
    around = [*_words_before(clause, before), *_words_after(after)]
    return clause.restore(" ".join(dict.fromkeys(word for word in around if word.rstrip(".") not in harmless)))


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


def _words_after(after: str) -> list[str]:
    phrase = _PAUSE.split(re.sub(rf"^[ ,]+(?={_OTHER}|or |and )", "", after))[0]
    tail = _WORD.findall(_CONSEQUENCE.split(_VERDICT.split(phrase)[0])[0])
    return tail[:1] + _restriction(tail)


def _restriction(words: list[str]) -> list[str]:
    """Everything from the first preposition or relative pronoun on."""
    return next((words[index:] for index, word in enumerate(words) if word in _RESTRICTS), [])
