"""What a prompt's rules ask of a hook beyond the checker: a test command, and that no test is skipped."""

import re
from collections.abc import Sequence

from prompt2loop.authors.wording.actions.commands import command_for
from prompt2loop.records import Rule

# These hold whenever code has changed, which is when a Stop hook runs the command.
_ALWAYS = re.compile(
    r"\b(?:before|when|once|after|until) (?:you(?:'re| are| have)? )?"
    r"(?:finish|done|complet|stop|hand|report|declar|mark)\w*"
    r"|\b(?:after|whenever|when|if) (?:you )?(?:mak\w+ )?(?:any |every |each |your |a )?(?:code )?"
    r"(?:chang|edit|modif)\w*(?: (?:any |the )?code)?(?=[,.:]|$)"
)
_CONDITION = re.compile(
    r"\b(?:if|when(?:ever)?|unless|only|after|before|once|except|ask|optional\w*|e\.g|for example|for (?:\S+ ){0,4}"
    r"changes|to run|can|may)\b"
)
_ASKS_FIRST = re.compile(r"\b(?:ask|confirm|permission|approval)\b.*\bbefore\b.*\b(?:tests?|suite)\b")
_KEEPS_TESTS = re.compile(
    r"\b(?:never|not|no|don['’]t)\b[^.;]{0,40}\b(?:weaken|skip|disabl|deselect|xfail|silenc|comment\w* out)\w*"
    r"(?! (?:running|writing|adding|the tests\b))[^.;]{0,40}\btests?\b"
    r"|\btests?\b[^.;]{0,20}\b(?:never|not) be (?:weakened|skipped|disabled)|\b(?:never|not)\b.*\btests? as skipped"
)


def command_asked_for(prompt: str, rules: Sequence[Rule]) -> list[str]:
    """The command that must always succeed, or none. A hook cannot tell when a condition in words holds."""
    if any(_ASKS_FIRST.search(rule.text.lower()) for rule in rules):
        return []
    asked = [found for rule in rules if (found := command_for(rule)) and found.command and _is_always(prompt, rule)]
    return min(asked, key=lambda found: found.purpose != "tests").arguments if asked else []


def _is_always(prompt: str, rule: Rule) -> bool:
    """A condition may stand earlier in the rule's item or paragraph, above its list, or in its heading."""
    earlier = re.split(r"\n\s*(?:\n|[-*+] |\d+[.)] )", prompt[: rule.start])[-1]
    parts = [re.sub(r"`[^`]*`", "it", each.lower()) for each in (*rule.headings[-1:], rule.lead_in, earlier, rule.text)]
    return not any(_CONDITION.search(_ALWAYS.sub("", each.strip())) for each in parts)


def rule_against_skipping(rules: Sequence[Rule]) -> Rule | None:
    """One with an exception is left to the agent, since a hook cannot tell when the exception holds."""
    said = ((rule, (rule.statement or rule.text).lower()) for rule in rules)
    return next(
        (rule for rule, text in said if _KEEPS_TESTS.search(text) and not re.search("unless|except", text)), None
    )
