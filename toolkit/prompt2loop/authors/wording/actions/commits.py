"""Read rules about commit messages."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from prompt2loop.authors.wording.actions.demands import Demand, Reader, Wording, given
from prompt2loop.authors.wording.actions.lexicon import word_set
from prompt2loop.checks.builtin import shell_commits as checks
from prompt2loop.checks.literals import verbatim, write_text
from prompt2loop.prompts.grammar import LITERAL, Mood
from prompt2loop.records import Span
from prompt2loop.wording import listed

_TYPES = word_set("feat fix docs style refactor perf test build ci chore revert")
_WHILE_COMMITTING = (
    r"(?:when(?:ever)?|if|for|in|on) (?:you )?(?:(?:writ|mak|creat)\w+ )?(?:(?:an?|all|the|your|every|git) )*"
    r"(?:commit(?:s|ting)?(?: messages?| changes| code)?)"
)
_COMMIT_WORDS = """
    git commits message messages subject subjects line lines title titles summary header first follow follows following
    adhere conform format formatted spec specification convention conventions style standard keep limit length long
    characters start starts begin begins prefix prefixed prefixes type types trailer trailers footer footers mention
    word words trailing ending pr prs pull request requests descriptions description attribution list credit
"""
# "Merge commits" and "commits that bump a version" are only some.
_SOME_COMMITS = re.compile(
    r"\b(?:squash\w*|merge|release|revert|fixup|wip|initial|first|final|bot|docs?|version|hotfix) commits?\b"
    r"|\bcommits? (?:that|which|touching|to|on)\b"
)
_SUBJECT = r"subjects?|titles?|summary|headers?|headline|first line"
_AI = r"yourself|claude(?: code)?|codex|copilot|(?:an? |the )?(?:ai|agent|assistant)"
_CO_AUTHOR = r"co-?author(?:ed-by:?|s|ship)?"
_AI_CREDIT = (
    rf"(?:{_AI})(?: \(\w+\))? (?:as (?:an? |the )?)?(?:{_CO_AUTHOR}|attribution|credit|signatures?)"
    rf"|{_CO_AUTHOR}(?: (?:trailers?|lines?))? (?:for|naming|referencing|crediting) (?:{_AI})"
)
_TRAILER = r"(?:co-authored|signed-off|reviewed|acked|tested|assisted|generated)-by|change-id"
_BEFORE_LIST = re.compile(r"^(?: (?:one of|either|the|prefix|following))*")
_STARTS = r"(?:starts?|begins?|prefix(?:ed)?)(?: \w+){0,4}? (?:with|by)|prefix(?:es)?:?|types?(?: are|:)"


def is_about_commits(reading: Wording) -> bool:
    return bool(reading.says(f"commits?|committing|{_TRAILER}")) or "commit" in reading.clause.condition


def _demand(reading: Wording, check: Callable[..., Any], description: str, span: Span, **arguments: Any) -> Demand:
    arguments |= given(alone=reading.topic.writes_commit)
    whole = not reading.says(r"prs?|pull requests?|imperative|body|scope")
    return Demand(check, description, arguments, span, _COMMIT_WORDS, _WHILE_COMMITTING, whole=whole)


def _is_of_messages(reading: Wording) -> bool:
    """A rule on the titles of pull requests often mentions commits, and "commit" is also a verb."""
    of_commits = reading.says(rf"commits|commit (?:messages?|{_SUBJECT}|format|style)|(?:each|every|the|a) commit")
    of_requests = reading.says(r"prs?|pull requests?|changelog") and not reading.says("and|or")
    return (
        bool(of_commits or "commit" in reading.clause.condition)
        and not of_requests
        and not _SOME_COMMITS.search(reading.words)
    )


def _listed_after(reading: Wording, pattern: str) -> tuple[list[str], Span] | None:
    """The list that follows these words, unless it is only examples."""
    span = reading.wants(pattern)
    if not span or reading.says(r"e\.g\.?|etc\.?|such as|like|for example|so on|similar") or "..." in reading.words:
        return None
    start = len(reading.words) - len(_BEFORE_LIST.sub("", reading.words[span[1] :]))
    values = reading.clause.values(start, longest=1)
    is_all = len(re.findall(LITERAL, reading.words[start:])) in (0, len(values))
    is_open = re.search(r"\bor (?:an?|the|any|your) ", reading.words[start:])
    return (values, (span[0], len(reading.words))) if values and is_all and not is_open else None


def _form(reading: Wording) -> Iterator[Demand]:
    """Follow Conventional Commits. Commit messages start with `feat:` or `fix:`."""
    if not _is_of_messages(reading) and (
        _SOME_COMMITS.search(reading.words) or not reading.says("conventional commit")
    ):
        return
    if found := _listed_after(reading, _STARTS):
        types = [value.rstrip(": ").lower() for value in found[0]]
        if len(_TYPES.intersection(types)) > 1 and all(map(str.isalpha, types)) and ":" in "".join(found[0]):
            yield _demand(
                reading, checks.conventional_commit, f"commits of type {listed(types)}", found[1], types=types
            )
            return
    span = reading.wants(
        r"conventional[- ]commits?|<?type>?\[?\(<?scope>?\)\]?: <?(?:description|subject|summary|message)>?"
    )
    is_ours = reading.clause.mood != Mood.STATEMENT or reading.says("we|this|our|follows?|required|enforced")
    if span and is_ours and not reading.says(r"(?:pr|pull request) titles?(?! and)"):
        yield _demand(reading, checks.conventional_commit, "Conventional Commits", span)


def _subject(reading: Wording) -> Iterator[Demand]:
    """Keep the commit subject within 50 characters. No full stop at the end of a commit's subject."""
    if not (_is_of_messages(reading) and reading.says(_SUBJECT)) or reading.says("body"):
        return
    for quantity in reading.clause.quantities:
        most = reading.most(quantity)
        if most and quantity.noun.startswith("char") and (not quantity.plain or reading.says("limit")):
            description, span = f"commit subjects of at most {most} characters", (quantity.start, quantity.end)
            yield _demand(reading, checks.commit_subject, description, span, at_most=most)
    if reading.says("ends?|ending|trailing") and (stop := reading.bans("periods?|full stops?")):
        yield _demand(reading, checks.commit_subject, "no full stop after a commit's subject", stop, period=False)


def _banned_text(reading: Wording) -> Iterator[Demand]:
    """Never credit yourself as a co-author of a commit. No Signed-off-by trailers. No "WIP" in commit messages."""
    is_of_trailers = reading.says(_TRAILER) and not (_SOME_COMMITS.search(reading.words) or reading.says("prs?|pull"))
    if not (is_of_trailers or _is_of_messages(reading)):
        return
    if span := reading.bans(_AI_CREDIT):
        yield _demand(reading, checks.no_commit_credit, "no credit to an AI in a commit", span)
        return
    is_content = reading.says(r"in (?:\w+ ){0,2}commit messages?|(?:add|append)\w* .* to (?:\w+ )?commits?|contain")
    quoted = rf"{LITERAL}(?:(?:,? or |, ){LITERAL})*"
    listing = re.search(quoted, reading.words) if is_content and not reading.named("command") else None
    span = reading.bans(f"{_TRAILER}|{_CO_AUTHOR}")
    if not span and listing and reading.rules_out(listing.start()):
        span = listing.span()
    if span and not reading.says("just|only|like|such"):
        phrases = [re.split(r"<|\.\.\.|…", each.text)[0].strip() for each in reading.clause.literals(*span)]
        phrases = list(filter(None, phrases or [re.sub("(?i)co-?author.*", "Co-authored-by", reading.written(span))]))
        pattern = write_text(rf"(?i)(?<!\w)({'|'.join(map(re.escape, phrases))})(?!\w)".replace(r"\-", "-"))
        expected = f"no {listed(phrases)}" if phrases else ""
        say = f"commit message: expected {verbatim(expected)}, got {{find({pattern}, message)[0]}}"
        form = {"each": "message in commits", "require": f"not matches({pattern}, message)", "say": say}
        if phrases:
            whole = not reading.says("prs?|pull")
            yield Demand(
                "no_commit_phrases",
                f"{expected} in a commit",
                form,
                span,
                _COMMIT_WORDS,
                _WHILE_COMMITTING,
                whole=whole,
            )


def _required_trailer(reading: Wording) -> Iterator[Demand]:
    """Every commit needs a Signed-off-by trailer."""
    own = r"|[a-z]+(?:-[a-z]+)*(?=:? trailers?)" * _is_of_messages(reading)
    span = reading.wants(_TRAILER + own)
    is_asked = reading.clause.mood == Mood.ORDER and reading.says(
        "ends?|add|append|include|have|carry|needs?|contain|forget|omit"
    )
    written = reading.written(span).strip("`\"' ") if span else ""
    name = re.match(r"(?:[A-Z][\w-]*|\w+(?:-\w+)+)", written)
    if span and name and is_asked and not _SOME_COMMITS.search(reading.words) and not reading.says("or|pr titles?"):
        form = {
            "each": "message in commits",
            "when": 'not matches(r"(?m)^[$`]|^(Merge|Revert) ", message)',  # the shell or git writes it
            "require": f'matches(r"(?im)^{name[0]}: ", message)',
            "say": f"commit message: expected a {name[0]} trailer, got none",
        }
        allow, whole = f"{_COMMIT_WORDS} append", written.rstrip(":") == name[0] and not reading.says("prs?|pull")
        yield Demand("commit_trailer", f"a {name[0]} trailer", form, span, allow, _WHILE_COMMITTING, whole=whole)


COMMIT_READERS: list[Reader] = [_form, _subject, _banned_text, _required_trailer]
