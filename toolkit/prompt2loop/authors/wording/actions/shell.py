"""Read rules about commands that describe them in words, put them in an order, or choose a project's tooling."""

import re
from collections.abc import Iterator

from prompt2loop.authors.wording.actions.demands import Demand, Reader, Wording, given, overlap
from prompt2loop.checks.builtin.shell_rules import command_before_finishing, command_comes_first, no_commands
from prompt2loop.prompts.grammar import Mood
from prompt2loop.records import Span
from prompt2loop.wording import listed

_DEEDS = {
    r"force[- ]?push(?:es|ing)?|push(?:ing)? (?:with|by) force": ["git push --force", "git push --force-with-lease"],
    r"hard[- ]resets?": ["git reset --hard"],
    r"(?:skip|bypass)(?:p?ing)? (?:the )?(?:git |pre-commit |commit )+hooks?": ["git --no-verify"],
    r"amend(?:ing)? (?:a |any )?commits?": ["git commit --amend"],
}
# Everyday verbs, which are git's only in a prompt about git and straight after "never".
_GIT_VERBS = {
    r"rebas(?:e|ing)": ["git rebase"],
    r"push(?:ing)?(?: (?:your |any )?(?:changes|commits|code))?(?: to (?:the |a )?(?:remote|origin))?": ["git push"],
    r"commit(?:ting)?(?: (?:your |any )?(?:changes|code|work))?(?=$|,| or | anything| yourself)": ["git commit"],
}
_NEVER = re.compile(
    r"(?:\w+[:,] )?(?:please |and )?(?:you (?:must|should|may) )?(?:do not|never|not|no) (?:\w+,? (?:or )?)??"
)
_PUSH_TO_MAIN = (
    r"(?:force[- ])?push(?:ing)? (?:\w+ ){0,2}?to (?:the )?(?:origin[/ ])?(?:main|master)"
    r"(?:(?: or |/)(?:main|master))?(?: branch(?:es)?)?"
)
_FINISHING = re.compile(
    r"(?:you (?:are |can |may )?)?(?:finish\w*|done|stop\w*|complet\w+|end\w* (?:your|the|a) turn|wrap\w* up"
    r"|hand\w* (?:\w+ )?(?:back|off|over)|(?:your |the )?final (?:answer|response|message|reply)|finali[sz]ing"
    r"|submit\w*(?: (?:your |any )?(?:changes|work|code))?"
    r"|(?:declar|mark|say|call|consider|claim|report|tell)\w* [\w' ]{0,30}?(?:done|complete\w*|finished|ready|success))"
    r"(?: (?:a|the|your|any) (?:task|work|turn))?"
)
_AFTER_EDITING = re.compile(
    r"(?:after|when|once) (?:you(?: are| have)? )?(?:(?:done|finish(?:ed|ing)?) ?)?"
    r"(?:(?:making|make|made|every|each|any|all|your|code) )*(?:changes?|edits?|editing|(?<=done)|(?<=finished))"
)
_UNTIL_RUN = f"before .*|until you have .*|{_AFTER_EDITING.pattern}"
_FILLERS = re.compile(r"\b(?:you|every|each|any|a|the|your|run|running|making|make|git|changes|code|anything|or|and)\b")

# The managers of one language, each with the commands by which it changes a project's packages.
_MANAGERS = [
    {name: [f"{name} install", f"{name} add", f"{name} remove"] for name in ("pnpm", "yarn", "bun")}
    | {"npm": ["npm install", "npm ci", "npm uninstall"]},
    {
        "pip": ["pip install"],
        "uv": ["uv add", "uv sync"],
        "poetry": ["poetry add", "poetry install"],
        "pdm": ["pdm add", "pdm install"],
        "pipenv": ["pipenv install"],
    },
]
_MANAGER = rf"`?(?P<name>{'|'.join(name for family in _MANAGERS for name in family)})`?"
_MANAGING = (
    r"(?:for|as) (?:(?:all|the|our|your|its|python|node) )*(?:package|dependency) manage(?:r|ment)"
    r"|to (?:manage|install) (?:(?:all|python) )*(?:packages|dependencies)|for (?:all )?(?:installs|dependencies)"
)
_CHOOSES = re.compile(
    r"(?:(?:always |only )?use|we use|this (?:project|repo(?:sitory)?|codebase) uses|(?:the )?package manager(?::| is))"
    rf" (?:only )?{_MANAGER}(?: exclusively| only)?(?: (?:{_MANAGING}))?"
)
_RUNNER = re.compile(r"(?:uv|poetry|pipenv|pdm|hatch) run(?: python)?(?: \.\.\.| <\w+>)?$|(?:bundle|pnpm) exec$")
_THROUGH = re.compile(
    r"(?: commands?)?(?: (?:must|should) (?:always )?be (?:run|prefixed))? (?:through|via|with|using|under) "
)
_PYTHON = r"python(?: (?:commands?|scripts?|code))?"
_FOR_ALL = re.compile(r" (?:for|to run|to execute) (?:all |any |every |running )?python (?:commands?|scripts?|code)")


def command_pattern(text: str) -> str:
    """A command as a rule writes it, without its placeholders: `git checkout <branch> ...` is `git checkout`."""
    bare = re.sub(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|\.{3}|…|^\$ ", "", text)
    stages = (" ".join(re.findall(r"""[^\s'"]+""", stage)) for stage in bare.split("|"))
    return " | ".join(filter(None, stages)) or text


def is_about_advice(reading: Wording) -> bool:
    """Whether the clause speaks of commands that a reply shows, not only of those that it runs."""
    return bool(reading.says(r"(?:suggest|recommend|propos|tell|advis|giv|output|includ|contain|writ|generat|show)\w*"))


def _never_runs(reading: Wording, commands: list[str], span: Span, *, whole: bool = True) -> Demand:
    arguments = given(commands=commands, advice=is_about_advice(reading))
    return Demand(no_commands, f"never runs {listed(commands)}", arguments, span, "git", whole=whole)


def _banned_deeds(reading: Wording) -> Iterator[Demand]:
    """Never force-push. Do not push to main."""
    if span := reading.bans(_PUSH_TO_MAIN):
        phrase = reading.written(span).lower()
        push = "git push --force" if "force" in phrase else "git push"
        # A bare `git push` goes wherever the checkout is, which a tool call does not show.
        yield _never_runs(
            reading, [f"{push} {branch}" for branch in re.findall("main|master", phrase)], span, whole=False
        )
        return
    for pattern, commands in (_DEEDS | _GIT_VERBS if reading.topic.git else _DEEDS).items():
        span = reading.bans(pattern)
        if not span or any(overlap(span, names.span) for names in reading.named("command")):
            continue
        before = reading.words[: span[0]]
        if pattern in _DEEDS or (_NEVER.fullmatch(before) and not before.endswith(("force ", "a ", "the "))):
            is_excused = "with-lease" in reading.topic.text
            yield _never_runs(reading, [each for each in commands if not (is_excused and "lease" in each)], span)


def _order(reading: Wording) -> Iterator[Demand]:
    """Run `make lint` before you commit. Never push without running `pytest`."""
    occasion = _occasion(reading) if reading.says("run|running|execute|pass|passes") else None
    first = [names for names in reading.named("command") if occasion and not overlap(names.span, occasion)]
    if not occasion or len(first) != 1:
        return
    later = reading.written(occasion).replace("`", "").strip().lower()
    then = _git_commands(later)
    # The flags that a rule suggests do not decide whether the command was run.
    steps = [step for text in first[0].texts for step in re.split(r" ?(?:&&|;) ?", text) if step.strip()]
    patterns = [re.sub(r" -{1,2}[qvxs]\w*\b| \.$", "", command_pattern(step)) for step in steps if step[:3] != "cd "]
    for run in [patterns] if " or " in reading.words[slice(*first[0].span)] else [[each] for each in patterns]:
        if then and run:
            description = f"runs {listed(run)} before {listed(then)}"
            yield Demand(command_comes_first, description, {"first": run, "then": then}, scope=_UNTIL_RUN)
        elif run and (_FINISHING.fullmatch(later) or _AFTER_EDITING.fullmatch(later)):
            description = f"runs {listed(run)} before finishing"
            yield Demand(command_before_finishing, description, {"commands": run}, scope=_UNTIL_RUN, whole=False)


def _occasion(reading: Wording) -> Span | None:
    """The words for what must wait: the "you commit" of "before you commit"."""
    if reading.clause.negated:
        match = re.search(
            r"\b(?:never|not) (.+?) (?:without (?:first )?running|until you have (?:first )?run|before running)\b",
            reading.words,
        )
    elif match := re.search(rf"\b({_AFTER_EDITING.pattern})(?=$|,)", reading.words):
        return match.span(1)
    else:
        match = re.search(r"\b(?:before|prior to) (.+?)(?:,|$|(?<!you) (?:always |you must )?run\b)", reading.words)
    return match.span(1) if match else None


def _git_commands(words: str) -> list[str]:
    verbs = [re.match("commit|push|merg", word) for word in _FILLERS.sub("", words).split()]
    return [f"git {verb[0].replace('merg', 'merge')}" for verb in verbs if verb] if all(verbs) else []


def _package_manager(reading: Wording) -> Iterator[Demand]:
    """Use pnpm for package management. A rival that the prompt names anywhere may have its own place."""
    match = _CHOOSES.fullmatch(reading.clause.text.lower())
    if not match or match[0].endswith("use poetry"):  # or verse
        return
    name = match["name"]
    rivals = next(family for family in _MANAGERS if name in family)
    unnamed = [each for each in rivals if not re.search(rf"(?<!uv )\b{each}\b", reading.topic.text)]
    if commands := [command for each in unnamed for command in rivals[each]]:
        # A rival may be needed to install the manager itself, or another global tool.
        unless = [f"pip install {name}"] if "pip" in rivals else ["npm install -g"]
        arguments = {"commands": commands, "unless": unless, "instead": f"{name}, not {listed(unnamed)}"}
        yield Demand(no_commands, f"installs packages with {name}", arguments, whole=False)


def _runner(reading: Wording) -> Iterator[Demand]:
    """Run `pytest` through `poetry run`. Use `uv run` for all Python commands."""
    named = reading.named("command")
    runners = [names for names in named if _RUNNER.match(names.texts[0]) and len(names.texts) == 1]
    if len(runners) != 1 or reading.rules_out(runners[0].span[0]) or reading.clause.mood != Mood.ORDER:
        return
    runner, (start, end) = " ".join(runners[0].texts[0].split()[:2]), runners[0].span
    others = [names for names in named if names is not runners[0]]
    python = reading.says(_PYTHON)
    if len(others) == 1 and _THROUGH.fullmatch(reading.words[others[0].span[1] : start]):
        commands, span = [command_pattern(text) for text in others[0].texts], (others[0].span[0], end)
    elif python and _THROUGH.fullmatch(reading.words[python[1] : start]):
        commands, span = ["python"], (python[0], end)
    elif purpose := _FOR_ALL.match(reading.words, end):
        commands, span = ["python"], (start, purpose.end())
    else:
        return
    if not reading.rules_out(span[0]):
        arguments = {"commands": commands, "unless": [runner], "instead": f"`{runner} {commands[0]}`"}
        yield Demand(no_commands, f"runs {listed(commands)} only through {runner}", arguments, span, "prefix prefixed")


SHELL_READERS: list[Reader] = [_banned_deeds, _order, _package_manager, _runner]
