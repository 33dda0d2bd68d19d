"""What the prompt as a whole says about its reply, which decides how one of its rules is to be read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from prompt2loop.compiler.grammar import LITERAL, Clause, Mood
from prompt2loop.compiler.grammar.vocabulary import OUTPUT
from prompt2loop.compiler.text.wording import REPLY
from prompt2loop.records import Rule

_SHORT_PROMPT = 8  # rules
_TASK = re.compile(
    r"\b(?:writ(?:e|es|ing)|draft(?:s|ing)?|generat(?:e|es|ing)|compos(?:e|es|ing)|produc(?:e|es|ing)|creat(?:e|es|ing))"
    rf"(?: me| us)? (?P<article>an? )?(?:(?!the |your |in |for |to |no |at )[\w+-]+ ){{0,3}}?(?P<noun>{OUTPUT}|titles?|names?)\b"
)
_DATA_FORMAT = re.compile(
    r"\b(?:return|output|respond|reply|answer|response|format|wrap|extract|produce)\b[^.;]{0,50}\b(?:json|yaml|xml|csv)\b"
)
_AGENT_WORK = re.compile(
    r"\b(?:git|commits?|repo(?:sitory)?|codebase|tests?|functions?|tools?|files?|modules?|class(?:es)?)\b"
)
_SECTION = re.compile(
    rf"(?i:\b(?:section|subsection|heading|header)s? (?:called|named|titled|entitled|labell?ed|headed)) "
    rf"(?P<name>{LITERAL}|[A-Z][A-Z'&/-]+(?: [A-Z'&/-]{{2,}})*|[A-Z][a-z]+(?: [A-Z][a-z]+)*)"
)
# "Replies to the customer" are all of them. "Replies to complaints" and "long replies" are not.
_LEAVES_ALL = re.compile(
    r"(?:that |which )?you\b|(?:to|for|from) (?:the |our |a )?(?:users?|customers?|me|us)$|(?:of|about|in|on) (?:the|this|it|your)\b"
)
_OF_EVERY_KIND = re.compile(
    r"|an?|the|your|our|my|this|all|any|no|each|every|single|entire|whole|full|complete|total|overall|final|own|actual|main|chat"
    r"|bot|assistant|ai|model|generated|written|spoken|voice|text|sms|e-?mail|slack|support|outgoing|resulting|raw|reply|response"
    r"|output|body|plain|[a-z]+-facing|[a-z]+'s|one-\w+|push|notification|whatsapp|of|these|those"
)
_FIXED_REPLY = re.compile(
    rf"\b(?:reply|respond|answer|say|output|return|write|print)\b(?: (?:with|only|exactly|just|simply|the word|the phrase))*:? "
    rf"(?:{LITERAL}|(?-i:[A-Z][A-Z_/]{{2,}}))",
    re.IGNORECASE,
)


def stem(noun: str) -> str:
    return re.sub("ies$", "y", noun).removesuffix("s")


def sections_named(clause: Clause) -> Iterator[tuple[str, tuple[int, int]]]:
    for match in _SECTION.finditer(clause.cased):
        yield clause.literals_or_text(match["name"]).rstrip(":."), match.span()


@dataclass(frozen=True)
class Setting:
    parsed: Sequence[tuple[Rule, list[Clause]]]

    @cached_property
    def clauses(self) -> list[Clause]:
        return [clause for _, clauses in self.parsed for clause in clauses]

    @cached_property
    def orders(self) -> list[Clause]:
        return [clause for clause in self.clauses if not clause.doubt]

    @cached_property
    def is_short(self) -> bool:
        """A few rules on their own can only be about the reply, whatever they call it."""
        return len(self.parsed) <= _SHORT_PROMPT

    @cached_property
    def is_for_agent(self) -> bool:
        """An agent writes code, commits and documents as well as replies, and most of its rules are about those."""
        mentions = sum(bool(_AGENT_WORK.search(clause.words)) for clause in self.clauses)
        return not self.is_short and mentions >= max(4, len(self.clauses) // 10)

    @cached_property
    def wants_data(self) -> bool:
        return any(_DATA_FORMAT.search(clause.words) and not clause.negated for clause in self.orders)

    @cached_property
    def paragraph(self) -> str:
        """The unit that "paragraph" means here. A prompt that says blank lines separate them leaves no doubt."""
        is_defined = self.says(
            r"separat.*\b(?:new ?lines|line breaks|blank lines?)|(?:new ?lines|line breaks|blank lines?)\b.*\b(?:separat|between)"
        )
        return "block" if is_defined else "paragraph"

    @cached_property
    def products(self) -> set[str]:
        """What the task calls its result: the "tagline" of "You write taglines"."""
        tasks = (_TASK.search(clause.words) for clause in self.orders if not clause.negated)
        return {stem(task["noun"]) for task in tasks if task and not re.fullmatch(REPLY, task["noun"])}

    @cached_property
    def _task_words(self) -> set[str]:
        """The words that name the one thing to be written, whatever it is: "a long sentence", "a rubric"."""
        pattern = r"\b(?:write|create|compose|draft|generate|give|make)(?: me| us)? an? ((?:[\w+-]+ ?){1,4}?)(?= (?:about|for|on|of|that|to|with|in|\w+ing)\b|[,:]|$)"
        tasks = [task[1] for clause in self.clauses if (task := re.search(pattern, clause.words))]
        return set(tasks[0].split()) if len(tasks) == 1 else set()

    @cached_property
    def sections(self) -> list[str]:
        return list(dict.fromkeys(name for clause in self.clauses for name, _ in sections_named(clause)))

    @cached_property
    def fixed_replies(self) -> list[str]:
        """Whole replies that are laid down for one case: "If you can't tell, answer UNKNOWN"."""
        replies = []
        for clause in self.clauses:
            match = _FIXED_REPLY.search(clause.cased) if clause.condition and "section" not in clause.words else None
            if match and not clause.forbids(match.end() - 1):
                replies.append(clause.literals_or_text(match[0].split()[-1]))
        return replies

    @cached_property
    def concessions(self) -> list[Clause]:
        """Clauses that may carve an exception out of another rule."""
        return [
            clause
            for clause in self.clauses
            if not clause.about_input
            and (clause.mood == Mood.PERMISSION or (clause.condition and clause.mood == Mood.ORDER))
        ]

    @cached_property
    def _places(self) -> dict[int, int]:
        return {id(clause): index for index, (_, clauses) in enumerate(self.parsed) for clause in clauses}

    def says(self, pattern: str) -> bool:
        return any(re.search(pattern, clause.words) for clause in self.orders)

    def rule_of(self, clause: Clause) -> Rule:
        return self.parsed[self._places[id(clause)]][0]

    def neighbours(self, clause: Clause) -> list[Clause]:
        """The clauses on the same line of the prompt, this one included."""
        index, line = self._places[id(clause)], self.rule_of(clause).line
        nearby = self.parsed[max(0, index - 2) : index + 3]
        return [each for rule, clauses in nearby if rule.line == line for each in clauses]

    def is_reply(self, noun_phrase: str) -> bool:
        """Whether a noun phrase, such as "your entire answer" or "the poem", names the whole reply."""
        words = re.sub(
            r"^(?:(?:the|your|very|total|overall|all|of|not|a|single|every|each) )*(?:length|word count|number of \w+|end|start|beginning|(?:first |last |final )?(?:words?|letters?|characters?|thing)|content|text)(?: (?:of|in|for) |$)",
            "",
            noun_phrase,
        )
        noun, *narrowing = re.split(r" (?=(?:to|for|that|which|you|about|on|in|of|from|with) )", words, maxsplit=1)
        if narrowing and not _LEAVES_ALL.match(narrowing[0]):
            return False
        words = noun.split()
        if not words or re.fullmatch(
            r"it|them|there|you|this|everything|anything|nothing|whatever|what|things|yourself|length", words[-1]
        ):
            return True
        head, before = words[-1], words[-2] if len(words) > 1 else ""
        if re.fullmatch(REPLY, head):
            return bool(_OF_EVERY_KIND.fullmatch(before)) or (self.is_short and before in ("commit", "alt", "error"))
        if self.is_for_agent or self.sections:
            return False
        if self.is_short and head in self._task_words:
            return True
        if self.products:
            return self.products == {stem(head)} or (
                self.is_short and bool(re.fullmatch(OUTPUT, head)) and len(self.products) == 1
            )
        return bool(re.fullmatch(OUTPUT, head)) and (self.is_short or not self.wants_data)

    def lines_after(self, clause: Clause) -> list[str]:
        """The items under a clause that ends in a colon, where the prompt has them as rules of their own."""
        index = self._places[id(clause)]
        lead = self.parsed[index][0]
        items = []
        line = lead.line
        for rule, _ in self.parsed[index + 1 : index + 30]:
            is_under_it = rule.lead_in and rule.lead_in.strip() in lead.text
            if not is_under_it and not (items and rule.line == line + 1 and rule.form == "sentence"):
                break
            line = rule.line
            items.extend(re.sub(r"^\s*(?:[-*+•]|\d+[.)])\s+", "", line).strip() for line in rule.text.splitlines())
        return [item for item in items if item]
