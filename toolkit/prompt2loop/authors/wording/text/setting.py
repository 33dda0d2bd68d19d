"""What the prompt as a whole says about its reply, which decides how one of its rules is to be read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from prompt2loop.prompts.grammar import LITERAL, Clause, Mood, Parsed
from prompt2loop.prompts.grammar.matching import any_of, compiled, either, find, has, is_just, opens
from prompt2loop.prompts.grammar.vocabulary import OUTPUT, REPLY
from prompt2loop.records import Rule

_SHORT_PROMPT = 12  # rules
_WRITES = r"(?:writ|generat|compos|produc|creat)(?:e|es|ing)|draft(?:s|ing)?"
_PRODUCT = (
    rf"(?:{_WRITES})(?: me| us)? (?:(?!the |your |in |for |to |no |at )[\w+-]+ ){{0,4}}?(?P<noun>{OUTPUT}|titles?"
    r"|names?)"
)
_TASK = (
    rf"(?:{_WRITES}|give|make|provide|need|want)(?: me| us)? an? (?P<name>(?:[\w+-]+ ){{0,4}}?[\w+-]+)"
    r"(?= (?:about|for|on|of|that|to|with|in|from|as|\w+ing)\b|[,:]|$)"
)
_ONE_OFF = r"(?:\w+,? ){0,4}?" + either(
    rf"(?:{_WRITES}|make|plan|invent|come up with|i (?:need|want|would like)) (?:an?|some|two|three|\d+)",
    r"(?:write|give|tell|help|show) me|the following",
)
_SETS_A_TASK = r"(?:please )?(?:summari[sz]e|explain|describe|rewrite|translate|expand|list|name|suggest|compare)"
_DATA_FORMAT = (
    r"(?:return|output|respond|reply|answer|response|format|wrap|extract|produce)\b[^.;]{0,50}\b(?:json|yaml|xml|csv)"
)
_AGENT_WORK = any_of("git commits? repo(?:sitory)? codebase tests? functions? tools? files? modules? class(?:es)?")
_SECTION = (
    r"(?i:\b(?:section|subsection|heading|header)s? (?:called|named|titled|entitled|labell?ed|headed)) "
    rf"(?P<name>{LITERAL}|[A-Z][A-Z'&/-]+(?: [A-Z'&/-]{{2,}})*"
    r"|[A-Z][a-z]+(?: [A-Z][a-z]+)*(?: (?!(?:too|first|last|only|always|please|instead|below|above)\b)[a-z]{3,}$)?)"
)
_FIXED_REPLY = (
    r"(?i:\b(?:reply|respond|answer|say|output|return|write|print)(?: (?:with|only|exactly|just|simply|the \w+))*:? )"
    rf"(?P<reply>{LITERAL}|[A-Z][A-Z_/]{{2,}})"
)
_BLANK_LINE = "(?:new ?lines|line breaks|blank lines?)"
# "The length of the reply" and "the first word of the reply" speak of the reply.
_ASPECT = (
    r"^(?:(?:the|your|very|total|overall|all|of|not|a|single|every|each) )*"
    r"(?:length|(?:(?:output|reply|response) )?language|word count|number of \w+|end|start|beginning|content|text"
    r"|(?:first |opening |last |final |closing )?(?:words?|letters?|characters?|token|thing))(?: (?:of|in|for) |$)"
)
_PRONOUN = any_of("it them there you this everything anything nothing whatever what things yourself length number both")
# "Replies to the customer" and "your final reply" are all of them. "Replies to complaints" and "long replies" are not.
_LEAVES_ALL = either(
    r"(?:that |which )?you|(?:of|about|in|on) (?:the|this|it|your)",
    r"(?:to|for|from) (?:the |our |a )?(?:users?|customers?|me|us)$",
)
_OF_EVERY_KIND = any_of("""
    an? the your our my this these those all any no each every of single entire whole full complete total overall final
    own actual listing post caption main chat bot assistant ai model generated written spoken voice text sms e-?mail
    slack whatsapp push notification public support outgoing resulting raw reply response output body plain \\w+-facing
    \\w+'s one-\\w+ two
""")
_OF_ONE_KIND = "(?:in)?formal|casual|urgent|long(?:er)?|negative|positive|follow-up|internal|external|other|code"


def sections_named(clause: Clause) -> Iterator[tuple[str, tuple[int, int]]]:
    for match in compiled(_SECTION).finditer(clause.cased):
        yield clause.literals_or_text(match["name"]).rstrip(":."), match.span()


def _singular(noun: str) -> str:
    return re.sub("ies$", "y", noun).removesuffix("s")


@dataclass(frozen=True)
class Surroundings:
    parsed: Parsed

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
    def is_task(self) -> bool:
        """Whether the prompt asks for one piece of writing, where "for children" says what to write and not when."""
        asks = (each.mood == Mood.QUESTION or opens(_ONE_OFF, each.words) for each in self.clauses)
        opens_with_task = len(self.clauses) > 1 and opens(_SETS_A_TASK, self.clauses[0].words)
        return self.is_short and (opens_with_task or any(asks))

    @cached_property
    def is_for_agent(self) -> bool:
        """An agent writes code, commits and documents as well as replies, and most of its rules are about those."""
        mentions = sum(has(_AGENT_WORK, clause.words) for clause in self.clauses)
        return not self.is_short and mentions >= max(4, len(self.clauses) // 10)

    @cached_property
    def wants_data(self) -> bool:
        return any(has(_DATA_FORMAT, clause.words) and not clause.negated for clause in self.orders)

    @cached_property
    def has_parts(self) -> bool:
        """Whether a rule that names nothing might mean a section, a field or a file rather than the reply."""
        return len(self.sections) > 1 or self.wants_data or self.is_for_agent

    @cached_property
    def counts_blocks(self) -> bool:
        """Whether the prompt says that blank lines separate paragraphs, so that a title is one too."""
        return self.says(rf"separat.*\b{_BLANK_LINE}|{_BLANK_LINE}\b.*\b(?:separat\w+|between)")

    @cached_property
    def products(self) -> set[str]:
        """What the task calls its result: the "tagline" of "You write taglines"."""
        tasks = (find(_PRODUCT, clause.words) for clause in self.orders if not clause.negated)
        return {_singular(task["noun"]) for task in tasks if task and not is_just(REPLY, task["noun"])}

    @cached_property
    def sections(self) -> list[str]:
        return list(dict.fromkeys(name for clause in self.clauses for name, _ in sections_named(clause)))

    @cached_property
    def fixed_replies(self) -> list[str]:
        """Whole replies that are laid down for one case: "If you can't tell, answer UNKNOWN"."""
        replies = []
        for clause in self.clauses:
            match = compiled(_FIXED_REPLY).search(clause.cased) if clause.condition else None
            if match and not clause.forbids(match.start("reply")) and "section" not in clause.words:
                replies.append(clause.literals_or_text(match["reply"]))
        return replies

    def concessions_on(self, topic: str) -> list[Clause]:
        """The permissions and conditional orders that touch a topic, and so may carve an exception out of a rule."""
        pattern = re.compile(rf"\b(?:{topic})")
        return [clause for clause, text in self._concessions if pattern.search(text)]

    def says(self, pattern: str) -> bool:
        if pattern not in self._said:
            self._said[pattern] = any(has(pattern, clause.words) for clause in self.orders)
        return self._said[pattern]

    def is_reply(self, noun_phrase: str, *, is_place: bool = False) -> bool:
        """Whether a noun phrase, such as "your entire answer" or "the poem", names the whole reply."""
        phrase = compiled(_ASPECT).sub("", noun_phrase.strip().replace("it all", "it"))
        noun, *narrowing = re.split(" (?=(?:to|for|that|which|you|about|on|in|of|from|with) )", phrase, maxsplit=1)
        if narrowing and not opens(_LEAVES_ALL, narrowing[0]):
            return False
        *modifiers, head = noun.split() or ["it"]
        if is_just(_PRONOUN, head) or (self.is_short and head in self._task_words):
            return True
        is_any_kind = is_just(_OF_EVERY_KIND, modifiers[-1] if modifiers else "the")
        if is_just(REPLY, head):
            return is_any_kind or (self.is_short and not is_place and modifiers[-1] in ("commit", "alt", "error"))
        if self.is_for_agent or self.sections:
            return False
        if len(self.products) == 1 and _singular(head) in self.products:
            return is_any_kind or self.says(rf"(?:{_WRITES}) (?:[\w-]+ ){{0,3}}{re.escape(modifiers[-1])}")
        # "Status updates" are only some of the replies, unless the prompt speaks of nothing else.
        is_alone = not is_place and self.parsed[0][0].line == self.parsed[-1][0].line
        is_only_text = len(self.products) <= 1 if self.is_short else not self.products and not self.wants_data
        is_kind = head.endswith("s") and (not (is_any_kind or is_alone) or has(_OF_ONE_KIND, noun))
        return is_only_text and is_just(OUTPUT, head) and not is_kind and not is_just(r"greetings?|intro\w*", head)

    def rule_of(self, clause: Clause) -> Rule:
        return self.parsed[self._places[id(clause)]][0]

    def neighbours(self, clause: Clause) -> list[Clause]:
        """The clauses on the same line of the prompt, this one included."""
        index, line = self._places[id(clause)], self.rule_of(clause).line
        nearby = self.parsed[max(0, index - 2) : index + 3]
        return [each for rule, clauses in nearby if rule.line == line for each in clauses]

    def lines_after(self, clause: Clause) -> list[str]:
        """The items under a clause that ends in a colon, where the prompt has them as rules of their own."""
        index, lead = self._places[id(clause)], self.rule_of(clause)
        items: list[str] = []
        line = lead.line
        for rule, _ in self.parsed[index + 1 : index + 30]:
            is_under_it = rule.lead_in and rule.lead_in.strip() in lead.text
            if not is_under_it and not (items and rule.line == line + 1 and rule.form == "sentence"):
                break
            line = rule.line
            items += [re.sub(r"^\s*(?:[-*+•]|\d+[.)])\s+", "", text).strip() for text in rule.text.splitlines()]
        return [item for item in items if item]

    @cached_property
    def _task_words(self) -> set[str]:
        """The words that name the one thing to be written, whatever it is: "a long sentence", "a rubric"."""
        tasks = [task["name"] for clause in self.clauses if (task := find(_TASK, clause.words))]
        return set(tasks[0].split()) if len(tasks) == 1 else set()

    @cached_property
    def _concessions(self) -> list[tuple[Clause, str]]:
        ours = (clause for clause in self.clauses if not clause.about_input)
        soft = (each for each in ours if each.mood == Mood.PERMISSION or (each.condition and each.mood == Mood.ORDER))
        return [(clause, clause.text.lower()) for clause in soft]

    @cached_property
    def _places(self) -> dict[int, int]:
        return {id(clause): index for index, (_, clauses) in enumerate(self.parsed) for clause in clauses}

    @cached_property
    def _said(self) -> dict[str, bool]:
        return {}
