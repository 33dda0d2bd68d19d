"""Read rules about commands that describe them in words, or that put them in an order."""

import re
from collections.abc import Iterator, Sequence

from prompt2loop.checks.path_rules import protected_paths, read_before_edit
from prompt2loop.checks.shell_rules import command_before_finishing, command_comes_first, no_commands, one_command
from prompt2loop.compiler.actions.findings import Finding, banned, listed, says, wanted
from prompt2loop.compiler.actions.names import find_names
from prompt2loop.compiler.actions.topic import Topic
from prompt2loop.compiler.grammar import Clause

ADVICE = re.compile(r"\b(?:suggest|recommend|propos|tell|advis|giv|output|includ|contain|writ|generat|show|emit)")
FINISHING = (
    r"(?:you (?:are |can |may )?)?"
    r"(?:finish\w*|done|stop\w*|complet\w+|end\w* (?:your|the|a) turn|wrap\w* up|hand\w* (?:\w+ )?"
    r"(?:back|off|over)|(?:declar|mark|say|call|consider|claim|report|tell)\w* [\w' ]{0,30}?"
    r"(?:done|complete\w*|finished|success)"
    r"|(?:your |the )?final (?:answer|response|message|reply)|finali[sz]ing)(?: (?:a|the|your|any) (?:task|work|turn))?"
)

_INSTALLS = [
    "pip install",
    "uv add",
    "poetry add",
    "npm install",
    "yarn add",
    "pnpm add",
    "apt install",
    "apt-get install",
]
_BRANCH = r"(?:the )?(?:origin[/ ])?(?:main|master)(?:(?: or |/)(?:main|master))?(?: branch(?:es)?)?"
# What a phrase bans, and whether it could be an everyday phrase where the prompt is not about git.
_DEEDS: list[tuple[str, list[str], bool]] = [
    (
        r"force[- ]?push(?:es|ing)?|push(?:ing)? (?:with|by) force",
        ["git push --force", "git push --force-with-lease"],
        False,
    ),
    (r"hard[- ]resets?", ["git reset --hard"], False),
    (r"(?:skip|bypass)(?:p?ing)? (?:the )?(?:git |pre-commit |commit )+hooks?", ["git --no-verify"], False),
    (r"amend(?:ing)? (?:a |any )?commits?", ["git commit --amend"], False),
    (r"(?<!git )rebas(?:e|ing)", ["git rebase"], True),
    (
        r"(?<!git )(?<!force )push(?:ing)?(?: (?:your |any )?(?:changes|commits|code))?"
        r"(?: to (?:the |a )?(?:remote|origin))?",
        ["git push"],
        True,
    ),
    (
        r"(?<!git )(?<!a )commit(?:ting)?(?: (?:your |any )?(?:changes|code|work))?(?=$|,| or | anything| yourself)",
        ["git commit"],
        True,
    ),
    (r"install(?:ing)? (?:any |new |extra |additional )*(?:packages|dependencies|libraries)", _INSTALLS, False),
]
_PIPE = (
    r"pip(?:e|ing) (?:\w+ ){0,3}?(?:curl|wget|downloads?|scripts?)(?: \w+){0,4}? (?:in)?to (?:a |the )?"
    r"(?:sh|bash|shell)|(?:curl|wget) ?\| ?(?:ba)?sh"
)


def command_pattern(text: str) -> str:
    """A command as a rule writes it, without its placeholders: `git checkout <branch> ...` is `git checkout`."""
    text = re.sub(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|\.{3}|…|^\$ ", "", text)
    words = [word.strip("'\"") for word in text.replace("|", " | ").split()]
    return " ".join(filter(None, words)).strip("| ") or "?"


def read_shell(clause: Clause, clauses: Sequence[Clause], topic: Topic) -> Iterator[Finding]:
    yield from _banned_deeds(clause, topic)
    yield from _order(clause, topic)
    one = r"(?:one|1|a single) (?:shell |bash |terminal )?command"
    if (span := wanted(clause, one)) and re.search(
        r"\b(?:only|exactly|at a time|per|at most|just|single)\b", clause.words
    ):
        yield Finding(one_command, "one command a turn", span=span, allow="per turn step message most enter exactly")
    elif span := banned(
        clause,
        r"chain(?:ing)? (?:multiple |shell )*commands(?: (?:together|with &&(?: or ;)?))*"
        r"|(?:multiple|more than one) commands?",
    ):
        yield Finding(one_command, "one command a turn", span=span, allow="per turn step message once")
    reads_first = r"read (?:a|the|each|every|any) file (?:first )?before (?:you )?(?:edit|modify|chang)\w*(?: it)?"
    edits_unread = (
        r"(?:edit|modify) (?:a|any) file (?:that )?(?:you have not (?:\w+ )?read|without (?:first )?reading it)"
        r"(?: first| yet)?"
    )
    if span := wanted(clause, reads_first) or banned(clause, edits_unread):
        yield Finding(read_before_edit, "reads a file before editing it", span=span)
    if span := banned(clause, r"lock ?files?"):
        if re.search(r"\b(?:edit|modify|touch|change|hand-edit)\b", clause.words):
            arguments = {"paths": ["*.lock", "package-lock.json", "pnpm-lock.yaml"]}
            yield Finding(protected_paths, "no change of a lock file", arguments, span, "edit modify change hand-edit")


def _banned_deeds(clause: Clause, topic: Topic) -> Iterator[Finding]:
    advice = {"advice": True} if ADVICE.search(clause.words) else {}
    if span := banned(clause, _PIPE):
        yield Finding(
            no_commands, "never pipes a download into a shell", {"commands": ["curl | sh", "wget | sh"], **advice}, span
        )
        return
    if span := banned(clause, rf"(?:force[- ])?push(?:ing)? (?:\w+ ){{0,2}}?to {_BRANCH}"):
        force = " --force" if "force" in clause.words[span[0] : span[1]] else ""
        commands = [f"git push{force} {branch}" for branch in re.findall(r"main|master", clause.text.lower())]
        # A bare `git push` goes wherever the checkout is, which a tool call does not show.
        yield Finding(
            no_commands, f"never runs {listed(commands)}", {"commands": commands, **advice}, span, whole=False
        )
        return
    named = [names.span for names in find_names(clause, topic) if names.sort == "command"]
    for pattern, commands, everyday in _DEEDS:
        span = banned(clause, pattern)
        if not span or (everyday and not topic.git) or any(start < span[1] and span[0] < end for start, end in named):
            continue
        is_order = re.match(
            r"(?:\w+[:,] )?(?:please |and )?(?:you (?:must|should|may) )?(?:do not|never|not|no)\b", clause.words
        )
        if everyday and (not is_order or re.search(r"\b(?:before|after|you|a|the) $", clause.words[: span[0]])):
            continue
        commands = [each for each in commands if "lease" not in each or "with-lease" not in topic.text]
        yield Finding(no_commands, f"never runs {listed(commands)}", {"commands": commands, **advice}, span, "git")


def _order(clause: Clause, topic: Topic) -> Iterator[Finding]:
    """Read "run A before B" and "never B without running A"."""
    commands = [names for names in find_names(clause, topic) if names.sort == "command"]
    link = says(clause, r"before|prior to|without (?:first )?running")
    if not commands or not link or not re.search(r"\b(?:run|running|execute|pass|passes)\b", clause.words):
        return
    inverted = clause.words[link[0] :].startswith("without")
    if inverted != clause.negated:
        return
    if inverted:
        later = re.sub(r"^.*?\b(?:never|not) (?:run )?", "", clause.words[: link[0]])
        first = [names for names in commands if names.span[0] > link[0]]
    else:
        later = re.split(r",| (?:always |you must )?run (?=.*$)" if link[0] < 8 else r",", clause.words[link[1] :])[0]
        first = [names for names in commands if not link[1] <= names.span[0] < link[1] + len(later)]
    later = clause.restore(later).replace("`", "").strip()
    then = _commands_meant(later)
    if len(first) != 1 or not (then or re.fullmatch(FINISHING, later)):
        return
    patterns = [command_pattern(text) for text in first[0].texts]
    either = " or " in clause.words[slice(*first[0].span)]
    for group in [patterns] if either else [[pattern] for pattern in patterns]:
        # The flags that a rule suggests do not decide whether the command was run.
        run = [re.sub(r" -{1,2}[qvxs]\w*\b| \.$", "", pattern) for pattern in group]
        if then:
            yield Finding(
                command_comes_first,
                f"runs {listed(run)} before {listed(then)}",
                {"first": run, "then": then},
                scope=r"before .*",
            )
        else:
            description = f"runs {listed(run)} before finishing"
            yield Finding(command_before_finishing, description, {"commands": run}, scope=r"before .*", whole=False)


def _commands_meant(words: str) -> list[str]:
    verbs = re.sub(
        r"\b(?:you|every|each|any|a|the|your|run|running|making|make|git|changes|code|anything|or|and)\b", "", words
    )
    stems = [re.sub(r"(?:t?ing|s|es)$", "", verb) if verb != "committing" else "commit" for verb in verbs.split()]
    return [f"git {stem}" for stem in stems] if stems and set(stems) <= {"commit", "push", "merge"} else []
