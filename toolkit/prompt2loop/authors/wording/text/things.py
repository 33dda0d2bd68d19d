"""Read bans, requirements and counts of the things in `THINGS`."""

import re
from collections.abc import Iterator
from typing import Any

from prompt2loop.authors.wording.text.constraint import Constraint, Scope, bounds
from prompt2loop.authors.wording.text.formatting import citation_style
from prompt2loop.authors.wording.text.mention import TIMES, Naming, mentions
from prompt2loop.authors.wording.text.scope import find_scope
from prompt2loop.authors.wording.text.setting import Surroundings
from prompt2loop.authors.wording.text.thing_names import THINGS, Thing
from prompt2loop.checks.builtin import characters, contacts, markup, phrases
from prompt2loop.checks.builtin.occurrences import amount_of
from prompt2loop.prompts.grammar import LITERAL, Clause, Quantity
from prompt2loop.prompts.grammar.matching import compiled, has, is_just, opens

_NAMES = "|".join(f"(?P<t{index}>{thing.pattern})" for index, thing in enumerate(THINGS))
_THING = rf"(?<![\w-])(?:{_NAMES})(?:-free)?(?![\w'-])"
# Names that are verbs or adjectives, and so need no verb of their own: "never apologise", "emoji-free".
_NEEDS_NO_VERB = r"apologi[sz]\w+|(?:say|nest).*|bold(?:ing)?|link|.*-free"
_LAYS_OUT = "(?:answer|reply|respond|write|format|present|give|put|list|summari[sz]e|wrap|return|output|goes|go|be)"
_AS_A_FORM = rf"{_LAYS_OUT}\b[^,]{{0,30}} (?:in|inside|using|into)(?: an?| one)?"
_IN_BRACKETS = (
    r" (?:(?:which|that) (?:should be|must be|are) )?(?:represented |wrapped |written )?"
    r"(?:in|by|with) (?:\w+ ){0,2}(?:brackets|braces|markdown)"
)
_IS_ALL_CODE = (
    r"(?:^|wrap |put |place )(?:all |the |your )+(?:\w+ )?(?:query|sql|code|script|command) \w+(?: in)?(?: an?)?"
)
_BRACKETS = {"square": r"square|\[", "curly": r"curly|braces|\{", "angle": r"angle|angular|<"}
_SETS_APART = r"(?:sep[ae]rat|divid|delimit|split|wrap|enclos|surround)\w*|between"
_RULES_A_LINE = r"(?:asterisk|dash|hyphen|underscore|backtick|line[- ]?break|new-?line|blank|empty)\w*"
_LISTS = ("numbered item", "bullet point", "list")


def read_things(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    for index, match in enumerate(compiled(_THING).finditer(clause.words)):
        thing, mention = THINGS[int((match.lastgroup or "")[1:])], Naming(clause, *match.span())
        if _is_form_of_another(mention, is_first=index == 0) or (thing.name == "question" and not _is_asked(mention)):
            continue
        quantity = mention.quantity
        occurs = _counted(mention, thing, quantity) if quantity else _uncounted(mention, thing, setting)
        arguments = _arguments(mention, thing, occurs, setting) if occurs else None
        if arguments is not None:
            yield _constraint(mention, thing, {**arguments, **occurs}, setting)
    for mention in mentions(r"contact (?:details|info(?:rmation)?)|pii", clause):
        if mention.is_forbidden and mention.is_put_in_reply:
            for thing in (
                each for each in THINGS if each.function in (contacts.email_addresses, contacts.phone_numbers)
            ):
                yield _constraint(mention, thing._replace(whole=False), {"most": 0}, setting)


def first_banned(clause: Clause) -> str:
    return next((each[0] for each in compiled(_THING).finditer(clause.words) if clause.forbids(each.start())), "")


def _is_form_of_another(mention: Naming, *, is_first: bool) -> bool:
    """The brackets of "placeholders in square brackets"."""
    wraps_another = has(rf"{LITERAL}|(?:wrap|enclos|surround|separat)\w*", mention.before)
    is_fence = has(r"code|fence\w*|triple", mention.words)
    is_run = any(each.end >= mention.end > each.start and (each.low or 0) > 1 for each in mention.clause.quantities)
    if is_run and has(_SETS_APART, mention.clause.words) and has(_RULES_A_LINE, mention.words):
        return True
    if mention.follows(r"(?:start|beginning|end) of(?: the| each| every| an?)?"):
        return True
    is_form = mention.follows("(?:in|inside|with|by|between|using|as|into)(?: an?| double| single)?")
    return is_form and (not is_first or (wraps_another and not is_fence))


def _is_asked(question: Naming) -> bool:
    """Whether the questions are the model's own, not those that it answers."""
    if question.follows(r"personal|private|leading|such|those|these|yes ?(?:/|or) ?no"):  # only some questions
        return False
    return bool(question.edge) or question.follows(r"(?:ask|asking|no)\b[^,]{0,25}") or has("per", question.after)


def _counted(mention: Naming, thing: Thing, quantity: Quantity) -> dict[str, Any]:
    clause = mention.clause
    if mention.is_forbidden and quantity.plain and quantity.high in (0, 1):  # "not a single emoji"
        return {"most": 0} if Naming(clause, quantity.start, mention.end).is_put_in_reply else {}
    required = clause.required(quantity)
    if required is None or quantity.approximate or thing.name == "bullet point":
        return {}
    least, most = required.counts
    if mention.edge and least == 1:
        return {"at": mention.edge, "least": 1}
    if not quantity.plain:
        return bounds(least, most)
    if thing.name == "question" or has("only", clause.words):
        return {"most": most}
    # "Include two links" is met by three, but nobody means that of hashtags.
    is_floor = has("include|add", clause.words) and thing.name not in ("hashtag", "emoji")
    return bounds(least, None if is_floor else most) if thing.can_be_asked else {}


def _uncounted(mention: Naming, thing: Thing, setting: Surroundings) -> dict[str, Any]:
    clause, edge = mention.clause, mention.edge
    place = {"at": edge} if edge else {}
    if mention.follows("raw|bare|naked|put the|place the") and thing.name == "link":  # about the form of any link
        return {}
    if mention.is_forbidden:
        # "No bullet may run over a line" is about each bullet.
        is_each = opens("no", clause.subject) and mention.words in clause.subject
        if is_each and not has(r"appear|occur|show|allowed|permitted|be (?:used|in|present|added)", clause.words):
            return {}
        return place | {"most": 0} if edge or is_just(_NEEDS_NO_VERB, mention.words) or mention.is_put_in_reply else {}
    if mention.is_example or mention.is_topic or has("or|either", clause.words):
        return {}
    if edge and (thing.function is characters.punctuation or has("emoji|heading|citation", thing.name)):
        return place | {"least": 1}
    can_be_asked = thing.can_be_asked or (thing.function is phrases.apologies and setting.is_short)
    is_firm = setting.is_short or has("always|every|must|each", clause.words)
    is_form = mention.follows(_AS_A_FORM) or mention.follows("^format:(?: an?)?")
    is_asked = edge or mention.is_asked_for or is_form or mention.precedes("only(?! to| for| from| in| on)")
    return {"least": 1} if can_be_asked and is_firm and is_asked else {}


def _arguments(mention: Naming, thing: Thing, occurs: dict[str, Any], setting: Surroundings) -> dict[str, Any] | None:
    """The thing's own arguments, or None if the clause leaves its form open."""
    text, is_ban = mention.clause.text.lower(), occurs.get("most") == 0
    if thing.function is markup.placeholders:
        brackets = _brackets(mention, is_ban, setting)
        return {"brackets": brackets} if brackets else None
    if thing.function is markup.citations:
        style = citation_style(text) or ("numbered" if is_ban else "")
        return {"style": style} if style else None
    if thing.name == "italic phrase" and not is_ban and "*" in text:
        return {"elements": ["italic phrase", "highlighted phrase"]}
    at_an_edge = {("dash", "start"): "hyphen", ("punctuation mark", "end"): "closing punctuation mark"}
    mark = at_an_edge.get((thing.name, occurs.get("at", "")))
    return {"mark": mark} if mark else thing.arguments


def _brackets(mention: Naming, is_ban: bool, setting: Surroundings) -> list[str]:
    text = mention.clause.text.lower()
    named = [kind for kind, pattern in _BRACKETS.items() if re.search(pattern, text)]
    if is_ban:
        return (named or ["square"]) if has("brackets?|braces", text) else list(_BRACKETS)
    if mention.follows(LITERAL) or mention.precedes(LITERAL):  # one given placeholder, which is a required phrase
        return []
    return named or (["square"] if "bracket" in text or (setting.is_short and setting.says("square brackets")) else [])


def _constraint(mention: Naming, thing: Thing, arguments: dict[str, Any], setting: Surroundings) -> Constraint:
    least, most, quantity = arguments.get("least"), arguments.get("most"), mention.quantity
    phrase = mention.through(quantity.start, quantity.end) if quantity else mention
    if form := compiled(_IN_BRACKETS).match(phrase.after):
        phrase = phrase.through(phrase.start, phrase.end + form.end())
    # "Include a link to the docs" is broken by a reply with no link at all.
    is_described = least and thing.name in ("link", "table", "citation", "hashtag", "apology")
    scope = find_scope(phrase, setting, places=not (is_described and thing.name == "apology"))
    if thing.name == "code block" and mention.follows(_IS_ALL_CODE):
        scope, phrase = Scope(), phrase.through(0, 0)
    if not (scope.doubt or mention.is_whole_name or phrase.end > mention.end or is_described):
        scope = Scope(
            doubt=f'it is about only some of them ("{mention.clause.restore(mention.words + mention.after)[:50]}")'
        )
    if least and scope.part == "each bullet" and thing.name in _LISTS:
        scope = Scope(doubt="" if setting.is_short else "it holds only for a reply that has such items")
    description = amount_of(thing.noun, least, most) + (f" at the {arguments['at']}" if "at" in arguments else "")
    if thing.name == "question" and arguments.get("at") == "start":  # its mark stands at the end of a first sentence
        arguments, description = arguments | {"at": "end"}, amount_of(thing.noun, least, most)
        scope = Scope("sentence 1", doubt=scope.whole_reply().doubt)
    stem = re.sub(r"\W+", "_", thing.name.lower()).strip("_")
    name = f"no_{stem}" if most == 0 else f"{stem}_count"
    # One heading or link meets "use headings", which asks for more. "Two emoji that rhyme" says more than the count.
    whole = thing.whole and (most is not None or bool(quantity) or "at" in arguments or not mention.words.endswith("s"))
    whole = whole and (not quantity or quantity.end <= mention.end or not quantity.noun or opens(TIMES, quantity.noun))
    return Constraint(
        thing.function, arguments, description, phrase.span, scope, name, thing.pattern, bool(least), whole
    )
