"""Give a failure its title and diagnosis, and say in plain words what the evidence for it is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from prompt2loop.answers import mentions
from prompt2loop.diagnose.results import Diagnosis
from prompt2loop.diagnose.rule_index import RuleIndex
from prompt2loop.records import CUT_BY_EXPORT, Rule
from prompt2loop.runs.errors import OUTAGES
from prompt2loop.runs.symptoms import Symptom
from prompt2loop.wording import clip, listed

_LOOP = "Check each reply, and retry with the check's message when it fails."
_LOOK = "Read the examples. If code could tell them from good replies, scaffold a check."
TRY_NEXT = (
    "Have checks written from the prompt: by your coding agent, with `prompt2loop skill` and `prompt2loop brief`, "
    "or by a model, with audit.assist(model)."
)
_ADD_LINE = "Add the fact to the prompt. No retry can supply it."
_CODE_SAW_IT = re.compile(
    r"json|yaml|\bxml|schema|validation|syntax|pars(?:e|ing)|decode|malformed|required (?:field|key|property)"
    r"|missing (?:required|field|key)|keyerror|too (?:long|short|many)|does not (?:match|compile)|assertion"
    r"|expecting (?:value|property name|',' delimiter)|unterminated string",
    re.IGNORECASE,
)
_LACKED_A_FACT = re.compile(
    r"(?:did ?n[o']t|does ?n[o']t|could ?n[o']t|no way to) know|\bunaware|not aware|(?:never|not|n't) told"
    r"|out.?(?:of.)?date|deprecated|renamed|no longer (?:exists?|offer|support|sell|valid)"
    r"|\b(?:old|stale) (?:price|policy)",
    re.IGNORECASE,
)
_NO_SUCH_THING = re.compile(r"\b(table|column)(?: or view)? (?:does not exist|not found)", re.IGNORECASE)
_WARNS_OFF = r"(?:\bnever|\bnot|n't|\bno longer|\binstead of|\bavoid|\bformerly|\breplace[sd])\b[^.;,:]{0,40}"
_IS_GONE = r"\W{0,3}(?:\w+ )?(?:is|was|has been) (?:deprecated|renamed|removed|replaced|dropped|gone)"


class Explanation(NamedTuple):
    title: str
    diagnosis: Diagnosis
    reason: str
    advice: str
    related: tuple[Rule, ...] = ()
    draft: str = ""
    rules: tuple[Rule, ...] = ()


@dataclass(frozen=True)
class Scene:
    """What is known around one failure."""

    count: int
    flaky: int  # its runs whose task passed on another run
    prompt: str
    index: RuleIndex

    @property
    def luck(self) -> str:
        if not self.flaky:
            return ""
        runs = "its one run" if self.count == 1 else f"{self.flaky:,} of its {self.count:,} runs"
        return f" In {runs}, the same task passed on another try."

    @property
    def mostly_flaky(self) -> bool:
        return self.flaky >= 2 and self.flaky * 2 >= self.count


def explain_breach(requirement: str, rules: Sequence[Rule], caveat: str, warns: bool, scene: Scene) -> Explanation:
    stated = f"{_lines(rules)} it, and the model breaks it anyway." if rules else "A check of yours rejects these runs."
    reason = f"{stated}{scene.luck} {caveat}".strip()
    is_quoted = any(requirement in each.text for each in rules)
    field = None if is_quoted else re.fullmatch(r"([\w.\[\]]+): (.+)", requirement)
    title = f"`{field[1]}` breaks the rule “{field[2]}”" if field else f"Breaks the rule “{clip(requirement, 120)}”"
    if warns:
        title = f"Warning on the rule “{clip(requirement, 120)}”"
    return Explanation(title, Diagnosis.MISSING_FEEDBACK, reason, _LOOP, rules=tuple(rules))


def explain_refused_call(symptom: Symptom, check: str, rules: Sequence[Rule], scene: Scene) -> Explanation:
    """A tool's error, where a check rejects the call that brought it."""
    stated = f" {_lines(rules)} the rule." if rules else ""
    reason = f"The call that caused it fails the check `{check}`.{stated}{scene.luck}"
    return Explanation(
        explain_symptom(symptom, scene).title, Diagnosis.MISSING_FEEDBACK, reason, _LOOP, rules=tuple(rules)
    )


def explain_symptom(symptom: Symptom, scene: Scene) -> Explanation:
    return _EXPLAINERS[symptom.family](symptom, scene)


def explain_reports(rules: Sequence[Rule], samples: Sequence[str], scene: Scene) -> Explanation:
    """Errors in different words that all speak of the same rules."""
    title = f"Errors possibly related to “{clip(rules[0].statement or rules[0].text, 80)}”"
    reason = (
        f"{_possibly(rules)} They are worded in "
        f"{len(samples):,} ways, such as “{samples[0]}” and “{samples[1]}”.{scene.luck}"
    )
    return Explanation(title, Diagnosis.MISSING_FEEDBACK, reason, _LOOP, tuple(rules))


def explain_complaint(words: str, samples: Sequence[str], scene: Scene) -> Explanation:
    reason = f"Their reasons are worded differently, and share these words: “{'”, “'.join(samples)}”.{scene.luck}"
    return Explanation(f"Reasons that mention “{words}”", Diagnosis.UNKNOWN, reason, _LOOK)


def explain_pattern(requirement: str, note: str, rules: Sequence[Rule], is_added: bool, scene: Scene) -> Explanation:
    """The logs show that it goes with failing, and not that it is why these runs failed."""
    asked = f" Line {rules[0].line} seems to ask for it." if rules else ""
    reason = (
        f"Passed runs keep to this pattern, which was learned from the logs and may not be the cause.{asked} {note}"
    )
    advice = _LOOP if is_added else "Read the examples. If the pattern is a fair rule, scaffold it to add its check."
    return Explanation(f"Breaks the pattern: {clip(requirement, 120)}", Diagnosis.UNKNOWN, reason, advice, tuple(rules))


def not_compared(runs: int) -> str:
    return f"The log is large, and {runs:,} runs are compared with the patterns only once you scaffold." * bool(runs)


def explain_nothing(passed: int, skipped: int, scene: Scene) -> Explanation:
    reason = f"These runs failed, but they break no check and the logs give no reason.{scene.luck}"
    reason = f"{reason} {not_compared(skipped)}".strip()
    advice = (
        f"Read the examples, and correct any wrong verdict. {TRY_NEXT} A reason beside each verdict would group them."
    )
    if passed < 5:
        advice = f"To learn checks from the logs, add runs that passed, or label some with audit.relabel_run. {advice}"
    return Explanation("Unexplained failures", Diagnosis.UNKNOWN, reason, advice)


def _outage(symptom: Symptom, scene: Scene) -> Explanation:
    if symptom.pattern == CUT_BY_EXPORT:
        reason = "These outputs all stop at one length, so the logger or the export cut them. No check judges them."
        advice = "Export the log again with whole outputs."
        return Explanation("Output cut by the export", Diagnosis.INFRASTRUCTURE, reason, advice)
    advice = next((outage.advice for outage in OUTAGES if outage.title == symptom.pattern), "")
    if symptom.in_tool:
        reason = f"A tool's own service failed, whatever the model asked of it: “{symptom.sample}”"
        return Explanation(f"In a tool: {symptom.pattern}", Diagnosis.INFRASTRUCTURE, reason, "Mend or retry the tool.")
    reason = f"The call failed before the model's work could be judged: “{symptom.sample}”"
    return Explanation(symptom.pattern, Diagnosis.INFRASTRUCTURE, reason, advice)


def _unknown_name(symptom: Symptom, scene: Scene) -> Explanation:
    thing, _, name = symptom.pattern.partition(" ")
    title = f"Unknown {thing} `{name}`"
    short = name.rpartition(".")[2]
    naming = scene.index.naming(short)
    whole = rf"(?<!\w){re.escape(short)}(?!\w)"
    warning = [rule for rule in naming if re.search(f"{_WARNS_OFF}{whole}|{whole}{_IS_GONE}", rule.statement, re.I)]
    if warning:
        reason = f"{_lines(warning)} that `{name}` is not to be used, and the model uses it anyway.{scene.luck}"
        return Explanation(title, Diagnosis.MISSING_FEEDBACK, reason, _LOOP, tuple(warning))
    reason = f"The model used a {thing} that does not exist, and nothing that it is given warns it off `{name}`."
    if naming:
        reason += f" The prompt itself mentions `{short}` (line {naming[0].line}), which may be out of date."
    draft = f"There is no {thing} `{name}`; use <the right {thing}> instead."
    return Explanation(title, Diagnosis.MISSING_CONTEXT, reason, _ADD_LINE, tuple(naming[:3]), draft)


def _error(symptom: Symptom, scene: Scene) -> Explanation:
    wording = symptom.wording
    title = f"Tool error: {re.sub(r'^[Ee]rror: ?', '', wording)}" if symptom.in_tool else wording
    if _LACKED_A_FACT.search(wording):
        reason = "The error says that the model lacked a fact, or had an old one."
        return Explanation(title, Diagnosis.MISSING_CONTEXT, reason, _ADD_LINE, draft=f"<The fact behind: {wording}>")
    if unnamed := _NO_SUCH_THING.search(wording):
        reason = f"The model used a {unnamed[1].lower()} that does not exist. The error does not say which."
        draft = f"The {unnamed[1].lower()}s are <their names>."
        return Explanation(title, Diagnosis.MISSING_CONTEXT, reason, _ADD_LINE, draft=draft)
    related = tuple(scene.index.stating(wording))
    diagnosis = Diagnosis.MISSING_FEEDBACK
    if _CODE_SAW_IT.search(wording):
        reason = "Code rejected the form of the model's work, so a check could say so in time for a retry."
    elif scene.mostly_flaky:
        reason = "The model is able to avoid this error with what it is given."
    elif related and not symptom.in_tool:  # a complaint about a reply, where a tool speaks of its own business
        reason = "It complains of something that the prompt speaks of."
    else:
        diagnosis, reason = Diagnosis.UNKNOWN, "The logs do not show whether the model had the facts to avoid it."
    reason = f"{reason}{scene.luck} {_possibly(related)}".strip()
    return Explanation(title, diagnosis, reason, _LOOK if diagnosis is Diagnosis.UNKNOWN else _LOOP, related)


def _wrong_answer(symptom: Symptom, scene: Scene) -> Explanation:
    field = symptom.pattern
    what = f"`{field}`" if field else "answer"
    title = f"Wrong {what}"
    rules = tuple(scene.index.naming(field.rpartition(".")[2].removesuffix("[]"))[:3]) if field else ()
    if scene.mostly_flaky:
        reason = f"The {what} differs from the expected one, yet no fact is missing.{scene.luck}"
        return Explanation(title, Diagnosis.MISSING_FEEDBACK, reason, _LOOP, rules)
    if symptom.absent * 2 <= symptom.occurrences and rules:
        reason = f"The prompt asks for {what}, the right value is usually in front of the model, and it gives another."
        advice = "A check that ties the value to the input would catch some of these."
        return Explanation(title, Diagnosis.MISSING_FEEDBACK, reason + scene.luck, advice, rules)
    facts = [answer for answer in symptom.absent_answers if _is_a_name(answer) and not mentions(scene.prompt, answer)]
    if symptom.absent * 2 > symptom.occurrences and len(facts) * 2 > len(symptom.absent_answers) and not scene.flaky:
        reason = f"The expected {what}, such as “{facts[0]}”, is in neither the prompt nor the input."
        draft = f"The {what} is “{facts[0]}” when <the case in which it applies>."
        return Explanation(title, Diagnosis.MISSING_CONTEXT, reason, _ADD_LINE, rules, draft)
    reason = f"The {what} differs from the expected one, and the logs do not show why.{scene.luck}"
    return Explanation(title, Diagnosis.UNKNOWN, reason, _LOOK, rules)


def _always(title: str, diagnosis: Diagnosis, reason: str, advice: str) -> Callable[[Symptom, Scene], Explanation]:
    return lambda symptom, scene: Explanation(title, diagnosis, reason, advice)


def _is_a_name(answer: str) -> bool:
    """Numbers, dates, standard codes and yes or no can be worked out, so their absence proves nothing."""
    is_code = re.fullmatch(r"[A-Z]{2,3}|[a-z]{2}|(?i:true|false|null|none|yes|no)", answer)
    return not is_code and bool(re.search(r"[^\W\d]{2}", answer))


def _possibly(rules: Sequence[Rule]) -> str:
    lines = [str(line) for line in sorted({rule.line for rule in rules})]
    named = f"line{'s' * (len(lines) > 1)} {listed(lines, 'and')}" if lines else ""
    return f"Possibly related, by words alone: {named}." if lines else ""


def _lines(rules: Sequence[Rule]) -> str:
    lines = sorted({rule.line for rule in rules})
    if len(lines) == 1:
        return f"Line {lines[0]} states"
    return f"Lines {listed([str(line) for line in lines], 'and')} state"


_EXPLAINERS: dict[str, Callable[[Symptom, Scene], Explanation]] = {
    "outage": _outage,
    "unknown name": _unknown_name,
    "error": _error,
    "wrong answer": _wrong_answer,
    "cut off": _always(
        "Reply cut off",
        Diagnosis.INFRASTRUCTURE,
        "The reply reached the limit on its length before it was finished.",
        "Raise max_tokens, or ask for less.",
    ),
    "refused": _always(
        "Reply refused or filtered",
        Diagnosis.UNKNOWN,
        "The model or the provider's filter refused. The logs do not show whether it was right to.",
        "Read the examples. A retry seldom changes a refusal.",
    ),
    "empty": _always(
        "Empty reply", Diagnosis.UNKNOWN, "The log holds no reply, and no error that says why.", "Log the call's error."
    ),
    "other": _always(
        "Other errors", Diagnosis.UNKNOWN, "These errors are too varied and too cheap to list one by one.", _LOOK
    ),
}
