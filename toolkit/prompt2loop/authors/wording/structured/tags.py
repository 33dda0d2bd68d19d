"""Read rules on XML, and on tags that mark the parts of a reply."""

import re
from collections.abc import Iterator

from prompt2loop.authors.wording.emitting import check_of
from prompt2loop.authors.wording.structured.coverage import is_covered
from prompt2loop.authors.wording.structured.formats import Formats
from prompt2loop.checks.builtin.xml_text import has_tags, valid_xml
from prompt2loop.checks.literals import write_text
from prompt2loop.prompts.grammar import Clause, Mood, Parsed
from prompt2loop.prompts.grammar.matching import any_of
from prompt2loop.records import CheckSpec, Declined, Rule

_TAG = re.compile(r"(?<![\w<])<([A-Za-z_][\w.-]{0,40})(?: [\w-]+=\"[^\"<>]*\")*>(?!>)")
_PAGES = re.compile(
    r"\b(?:React|Vue|Svelte|Angular|Next\.js|Astro|Tailwind|[JT]SX|[Ff]ront-?end|components?|semantic HTML)\b"
    r"|<[A-Z]\w+ ?/>"
)
_OF_REPLY = re.compile(r"(?i)\b(?:repl(?:y|ies)|respon(?:d|ses?)|answer\w*|output|reasoning|think\w*|thoughts|plan)\b")
_PUTS = re.compile(
    r"\b(?:put|place|wrap|enclose|surround|write|give|output|return|provide|present|respond|reply|answer|show|think"
    r"|reason|do|use|include|emit|format|end|start|begin|state|list|go|goes|belongs?|sits?|have|has|contain|be|need"
    r"|finish|keep|structure|add)(?:s|d|ed|ped)?\b"
)
# Tags that the prompt uses for what it hands over, and that the reply only draws on.
_READS = re.compile(
    r"\b(?:provided|given|supplied|found|pasted|attached|delimited|appears?|from|based on|according to|read|see|refer"
    r"|using (?:only )?the|summari[sz]e|translate|treat|ignore|below|above|following (?:text|doc\w+)|receive"
    r"|(?:question|text|document|article|information|content|data|instructions?|context|passage|e-?mail|input|code)s?"
    r"(?: that)?(?: is| are| will be)? (?:in|inside|within|between|enclosed|wrapped))\b"
)
_OWN = re.compile(r"\byour (?:\w+ ){0,2}\w+|\b(?:put|place|wrap|enclose|surround)\b")
_FOR_SOME = re.compile(
    r"\b(?:any|each|every|all)\b(?! (?:repl|respons|answer|output|of your|your|turn|message))"
    r"|\b(?:(?<!the )(?<!your )(?<![</])code|names|terms|words|links|quotes|citations)\b"
)
_HTML = re.compile(
    any_of("a b i u p br em strong div span script style table ul ol li h[1-6] img pre input button form")
)
_OF_CONTENT = "it is about what the tags hold"


def read_tags(parsed: Parsed, formats: Formats) -> Iterator[CheckSpec | Declined]:
    is_xml = formats.certain("xml")
    demands = [clause for _, clause in formats.demands.get("xml", ())]
    sections = {heading for rule, _ in parsed for heading in rule.headings}
    is_of_pages = any(_PAGES.search(rule.text) for rule, _ in parsed)
    for rule, clauses in parsed:
        asked: list[str] = []
        for clause in clauses:
            names = _tags_in(clause)
            if is_xml and clause in demands and not (names and "tags" in clause.words):  # "in XML tags" is no document
                yield check_of(rule, valid_xml, {}, "well-formed XML", is_covered(clause) and not names)
            elif not names or _is_about_input(clause, names, sections):
                continue
            elif doubt := clause.doubt or _doubt(rule, clause, names, is_of_pages):
                yield Declined(rule.id, doubt)
            elif _is_banned(clause, names[0]):
                yield _ban(rule, clause, names)
            elif _PUTS.search(clause.words) or "tag" in clause.words:
                asked += names
        if asked:
            yield _tags_spec(rule, clauses, list(dict.fromkeys(asked)))


def _tags_in(clause: Clause) -> list[str]:
    text = clause.text
    is_tag = "</" in text or re.search(
        r"\b(?:tags?|elements?|blocks?|root(?:ed)?|sections?)\b|\b(?:in|inside|within) \W?<", text
    )
    names = list(dict.fromkeys(_TAG.findall(text)))
    return names if is_tag and len(names) <= 20 else []  # more are a pasted document


def _is_about_input(clause: Clause, names: list[str], sections: set[str]) -> bool:
    before = clause.text.lower().partition("<")[0]
    if clause.about_input or clause.mood in (Mood.REASON, Mood.QUESTION):
        return True
    return not _OWN.search(before) and bool(_READS.search(clause.words) or sections.intersection(names))


def _is_banned(clause: Clause, name: str) -> bool:
    position = clause.words.find(f"<{name.lower()}")
    is_about_outside = re.search(r"\b(?:outside|before|after|but|except)\b", clause.words[: max(position, 0)])
    return (clause.forbids(position) if position >= 0 else clause.negated) and not is_about_outside


def _doubt(rule: Rule, clause: Clause, names: list[str], is_of_pages: bool) -> str:
    if is_of_pages and not _OF_REPLY.search(clause.text):
        return "these may be tags in a project's code, and not in the reply"
    if _is_banned(clause, names[0]):
        if re.match(r"(?i)no [^,]+, no \w+\W*$", rule.statement):
            return "it may as well ask for these tags as forbid them"
        return _OF_CONTENT if re.search(r"\b(?:in|inside|within)\b", clause.text.partition("<")[0]) else ""
    is_choice = re.search(r">\S* (?:tags? )?or\b|\be\.g\b|such as|\blike\b", clause.text)
    if is_choice or _FOR_SOME.search(re.sub(r"</?\w+>", "", clause.words)) or any(map(_HTML.fullmatch, names)):
        return "a good reply may have no use for these tags"
    return _OF_CONTENT if clause.quantities and clause.subject.startswith(("the", "<")) else ""


def _ban(rule: Rule, clause: Clause, names: list[str]) -> CheckSpec:
    listed = ", ".join(f"<{name}>" for name in names)
    pattern = write_text(rf"</?(?:{'|'.join(map(re.escape, names))})[\s/>]")
    form = {"require": f"not matches({pattern}, text)", "say": f"reply: expected no {listed} tag, got one"}
    return check_of(rule, "no_tags", form, f"no {listed}", is_covered(clause, names))


def _tags_spec(rule: Rule, clauses: list[Clause], names: list[str]) -> CheckSpec:
    words = rule.statement.lower()
    arguments: dict[str, object] = {"tags": names}
    if len(names) > 1 and re.search(r"\b(?:then|followed by|in (?:that|this) order)\b", words):
        arguments["ordered"] = True
    if re.search(
        r"\b(?:entire|whole) (?:reply|response|output)|\b(?:nothing|no \w+|not \w+ anything) (?:else |goes )?outside",
        words,
    ):
        arguments["alone"] = True
    listed = ", ".join(f"<{name}>" for name in names)
    # The rule also says what goes between the tags, which no check can tell.
    whole = all(is_covered(clause, [*names, "final"]) and not clause.quantities for clause in clauses)
    return check_of(rule, has_tags, arguments, f"the tags {listed}", whole)
