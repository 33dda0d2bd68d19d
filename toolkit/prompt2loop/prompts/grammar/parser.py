"""From a rule to its clauses, with conditions and subjects carried to every clause that they reach."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from prompt2loop.prompts.grammar import qualifiers, subjects
from prompt2loop.prompts.grammar.clause import Clause, Mood
from prompt2loop.prompts.grammar.matching import any_of, blank, closes, compiled, has, opens
from prompt2loop.prompts.grammar.quantities import find_quantities
from prompt2loop.prompts.grammar.spelling import Quoted, lower, mask, respell, unmask
from prompt2loop.prompts.grammar.splitting import Segment, split_clauses, split_sentences
from prompt2loop.prompts.grammar.subjects import topic_span
from prompt2loop.prompts.grammar.vocabulary import INPUT, MODAL, OPENER, VERB
from prompt2loop.records import Rule

# Longer text is data pasted into a prompt. The limit also bounds the work of every pattern that reads a clause.
_LONGEST_SENTENCE = 1200
_REQUEST = rf"(?:{OPENER},? )*(?:can|could|would|will) you (?:please )?"
_CONSEQUENCE = r"then|if so|if not|in (?:that|this) case|otherwise|else"
_EXCEPTS = r"(?:the (?:only |one |sole )?)?(?:exceptions?|except|unless)|(?:this|that) does not apply"
# "Not in the docs?" and "Is the user angry?" set up a case. Any other full question is the task itself.
_AUXILIARY = any_of("is are was were do does did can could would will should has have")
_TASK_QUESTION = rf"(?:^|(?<=, )){_AUXILIARY}(?= (?!not\b|(?:the |an? )?{INPUT}\b))"
_ASKS_FOR_MORE = rf"(?:.*, |\w+ )?(?:what|why|how|which|who|where|when {_AUXILIARY})"
_LONGEST_CASE = 70

Parsed = Sequence[tuple[Rule, list[Clause]]]


def parse(rule: Rule) -> list[Clause]:
    """The clauses of one rule. Examples, code, tables and template variables have none."""
    if rule.form not in ("sentence", "item"):
        return []
    clauses = parse_text(rule.statement or rule.text)
    leads = parse_text(rule.lead_in)[-1:]
    cases = [heading.lower() for heading in rule.headings if opens("if|when|whenever|unless|in case", heading.lower())]
    condition = next(filter(None, [*(lead.condition for lead in leads), *map(qualifiers.find_condition, cases)]), "")
    return [replace(clause, condition=clause.condition or condition) for clause in clauses] if condition else clauses


def parse_rules(rules: Sequence[Rule]) -> Parsed:
    """Parse a whole prompt, where a sentence may qualify its neighbour: "Not in the docs? Then say so." """
    parsed = [(rule, parse(rule)) for rule in rules]
    for index in range(1, len(parsed)):
        (earlier, before), (rule, clauses) = parsed[index - 1], parsed[index]
        if earlier.headings == rule.headings:
            before[:], clauses[:] = _linked(before, clauses, same_line=earlier.line == rule.line)
    return parsed


def parse_text(text: str) -> list[Clause]:
    return list(_parse_text(text))


@lru_cache(maxsize=4096)  # every family of readers parses the same rules
def _parse_text(text: str) -> tuple[Clause, ...]:
    masked, quoted = mask(text)
    sentences: list[list[Clause]] = []
    for number, sentence in enumerate(split_sentences(respell(masked), quoted)):
        if len(sentence) <= _LONGEST_SENTENCE:
            clauses = _parse_sentence(sentence, quoted, number)
            if sentences:
                sentences[-1], clauses = _linked(sentences[-1], clauses, same_line=True)
            sentences.append(clauses)
    return tuple(clause for clauses in sentences for clause in clauses)


def _linked(before: list[Clause], clauses: list[Clause], *, same_line: bool) -> tuple[list[Clause], list[Clause]]:
    if not before or not clauses:
        return before, clauses
    last, first = before[-1], clauses[0]
    allows_it = first.mood == Mood.PERMISSION and last.negated and has("they|them|those|one$", first.words)
    if opens(_EXCEPTS, first.words) or allows_it or (same_line and _revokes(first)):
        return [replace(clause, exception=clause.exception or first.text) for clause in before], clauses
    follows = opens(_CONSEQUENCE, first.words)
    is_task = has(_TASK_QUESTION, last.words) or len(last.words) > _LONGEST_CASE
    is_yes_or_no = last.mood == Mood.QUESTION and not any(opens(_ASKS_FOR_MORE, each.words) for each in before)
    is_case = is_yes_or_no and (follows or (same_line and not is_task))
    condition = last.text if is_case else last.condition if follows else ""
    return before, [replace(clause, condition=clause.condition or condition) for clause in clauses]


def _revokes(clause: Clause) -> bool:
    """Whether it takes back what was just said: "that is only a guideline", "this no longer applies"."""
    points_back = opens("(?:but )?(?:that|this)(?: rule| limit| one)? (?:is|has|was|no longer)", clause.words)
    return points_back and clause.mood in (Mood.PERMISSION, Mood.PREFERENCE)


def _parse_sentence(sentence: str, quoted: tuple[Quoted, ...], number: int) -> list[Clause]:
    request = compiled(_REQUEST).match(lower(sentence))
    introduces_question = opens(rf"(?:\w+ )?(?:{VERB}|your)\b.*:", lower(sentence))  # "Answer briefly: why?"
    is_question = sentence.endswith("?") and not request and not introduces_question
    segments = split_clauses(sentence[request.end() :] if request else sentence)
    clauses = [_parse_clause(segment, quoted, number) for segment in segments]
    if is_question:
        return [replace(clause, mood=Mood.QUESTION) for clause in clauses]
    return _carry_back(list(_carry_forward(clauses)))


def _parse_clause(segment: Segment, quoted: tuple[Quoted, ...], number: int) -> Clause:
    cased = segment.cased.strip().rstrip(",;")
    if not re.search(r"\b[A-Z]\.[A-Z]\.$", cased):
        cased = cased.rstrip(".!?") or cased
    words = lower(cased)
    topic = topic_span(words)
    framing = blank(words, *topic)
    subject, mood = subjects.find_subject(framing)
    return Clause(
        words,
        cased,
        quoted,
        tuple(find_quantities(words)),
        mood=Mood.REASON if segment.is_reason else qualifiers.softened(framing) or mood,
        subject=subject,
        condition=unmask(qualifiers.find_condition(framing), quoted),
        exception=unmask(qualifiers.find_exception(framing), quoted),
        about_input=subjects.is_about_input(framing, subject, mood),
        sentence=number,
        joint=segment.joint,
        topic=topic,
    )


def _carry_forward(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """A condition that opens a clause holds for the rest of the sentence, and "and" shares a subject and a mood."""
    condition = ""
    previous: Clause | None = None
    for clause in clauses:
        if previous and not clause.subject and clause.joint.endswith(("and", "but", ",")):
            is_bare_verb = opens(VERB, clause.words) and "and" in clause.joint
            if opens(MODAL, clause.words) or (is_bare_verb and previous.subject and "," not in clause.joint):
                clause = replace(clause, subject=previous.subject, about_input=previous.about_input)
            if is_bare_verb and previous.mood in (Mood.PERMISSION, Mood.PREFERENCE) and "," not in clause.joint:
                clause = replace(clause, mood=previous.mood)
        leads = clause.condition and clause.text.lower().find(clause.condition.lower()) < 12
        previous = replace(clause, condition=clause.condition or condition)
        yield previous
        if leads and clause.mood != Mood.REASON:
            condition = clause.condition


def _carry_back(clauses: list[Clause]) -> list[Clause]:
    """What ends a sentence may qualify its start: "do A and B unless C", "do A, but use your judgement"."""
    for index in range(len(clauses) - 1, 0, -1):
        later, earlier, joint = clauses[index], clauses[index - 1], clauses[index].joint
        if joint.lstrip(", ") in ("so", "therefore", "hence"):
            earlier = clauses[index - 1] = replace(earlier, is_premise=True)
        if later.mood == Mood.REASON:
            continue
        if joint == "and" or opens(_EXCEPTS, later.words) or re.search(r", (?:unless|except)\b", later.words):
            earlier = replace(earlier, exception=earlier.exception or later.exception)
        if joint == "and" and not re.match(r"if|when|for", later.words):
            earlier = replace(earlier, condition=earlier.condition or later.condition)
        concedes = joint.endswith("but") or has("though|although|however", later.words)
        is_softer = later.mood in (Mood.PERMISSION, Mood.PREFERENCE) or later.condition or closes("can|do", later.words)
        if _revokes(later) or (concedes and is_softer):
            earlier = replace(earlier, exception=earlier.exception or later.text)
        clauses[index - 1] = earlier
    return clauses
