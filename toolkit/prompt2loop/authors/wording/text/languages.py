"""Read rules about the language of the reply."""

import re
from collections.abc import Iterator
from typing import get_args

from prompt2loop.authors.wording.text.constraint import Constraint, Scope
from prompt2loop.authors.wording.text.mention import Naming, mentions
from prompt2loop.authors.wording.text.scope import find_scope
from prompt2loop.authors.wording.text.setting import Surroundings
from prompt2loop.checks.builtin.language import Language, same_language_as_input, written_in
from prompt2loop.prompts.grammar import Clause
from prompt2loop.prompts.grammar.matching import any_of, either, has, opens
from prompt2loop.prompts.grammar.vocabulary import MODAL

_NAMES = {name.lower(): name for name in get_args(Language)}
_NAMES |= {"mandarin": "Chinese", "farsi": "Persian", "filipino": "Tagalog", "castilian": "Spanish"}
_NAMES |= {"deutsch": "German", "español": "Spanish", "français": "French", "bahasa indonesia": "Indonesian"}
_LANGUAGE = either(*_NAMES)
_VARIETY = any_of("""
    british american us uk canadian brazilian european mexican latin_american swiss simplified traditional formal
    informal (?:modern_)?standard plain simple clear fluent natural polite proper good
""")
_NAMED = rf"(?:only |the |{_VARIETY},? )*{_LANGUAGE}(?: or (?:in )?{_LANGUAGE})*(?: language| chinese)?"
_LEADS_TO_IT = (
    rf"in|en|auf|into|use|using|speak|write|be|to|but|no|language(?: is|:| {MODAL} be)|^(?:replies|responses|answers):"
)
# Anything else after the name makes it an adjective: "in French cuisine".
_AFTER_IT = any_of("""
    only in at no regardless even always please for about with without from throughout whatever every using unless if
    when to as but on that which so and(?!_\\w+(?:ish|ese|an|ch)\\b) \\w+ing
""")
_WRITES = any_of("""
    repl(?:y|ies|ying) respon[ds]\\w* répond\\w+ antwort\\w+ answer\\w* (?:re)?writ\\w+ speak talk communicate converse
    outputs? translate summari[sz]e explain use only be stick stay keep everything language switch describe give provide
    compose create is are entirely make tell
""")
_NOT_THE_REPLY = (
    r"(?:no matter|regardless|even|whatever|think|fluent|who|how (?:to|do|would)|means?|called|advice on)\b[^,]*"
)
_FOR_SOME = (
    r"(?:to|for|with)(?! (?:all |every |the |our )?(?:users?|customers?|everyone|questions?|messages?|me)\b(?! from"
    r"| in| who))"
)
_THEIRS = any_of("user customer client caller sender input question") + "(?:'s|s'|s)?"
_SAME_LANGUAGE = either(
    rf"same language|(?:in|use|match|mirror) (?:the )?(?:{_THEIRS}|their) (?:own )?language",
    r"(?:in|use|using|match|mirror) (?:the|whatever|whichever) language (?:of |that |in which |used (?:by|in) )?(?:the"
    r"|they|their|you)",
)


def read_language(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    for same in mentions(_SAME_LANGUAGE, clause)[:1]:
        if not same.is_forbidden and not has("code|programming|file|snippet", clause.words):
            scope = find_scope(same, setting, places=False).whole_reply()
            span, said = (same.start, len(clause.words)), "in the language of the input"
            yield Constraint(same_language_as_input, {}, said, span, scope, explains=f"same|language|{_THEIRS}")
        return
    for mention in mentions(_NAMED, clause):
        if _is_language_of_reply(mention, setting):
            yield _constraint(mention, setting)


def _is_language_of_reply(mention: Naming, setting: Surroundings) -> bool:
    is_led = not mention.before or mention.follows(_LEADS_TO_IT) or opens("only", mention.words)
    is_noun = not re.match(" [a-z]", mention.after) or mention.precedes(_AFTER_IT)
    if not (is_led and is_noun and has(f"{_WRITES}|please", mention.clause.words)) or mention.is_example:
        return False
    if mention.follows("to") and not has("translate|stick|switch|keep", mention.before):
        return False
    is_of_words = mention.follows("(?:words?|terms?|names?|phrases?|quotes?|comments?|(?:is|are) written) in")
    is_for_some = mention.precedes(_FOR_SOME) and not setting.is_task
    return not (mention.follows(_NOT_THE_REPLY) or is_for_some or (is_of_words and not mention.clause.subject))


def _constraint(mention: Naming, setting: Surroundings) -> Constraint:
    names = list(dict.fromkeys(_NAMES[name] for name in re.findall(_LANGUAGE, mention.words)))
    wanted = not mention.is_forbidden
    line = " ".join(each.words for each in setting.neighbours(mention.clause) if not each.doubt)
    scope = find_scope(mention, setting, places=False).whole_reply()
    if has("translate", line) and has(r"then|and (?:also )?\w+ (?:it|them|its|the|your|an?|any|each|why|how)", line):
        scope = Scope(doubt="a translation is only one part of the reply")
    if has(rf"{_LANGUAGE}\b.* (?:then|and|also|again)(?: \w+){{0,2}} in {_LANGUAGE}", line.replace(" not ", "")):
        scope = Scope(doubt="the reply is to be in more than one language")
    arguments = {"languages": names, **({} if wanted else {"wanted": False})}
    description, topic = f"{'in' if wanted else 'not in'} {' or '.join(names)}", rf"language\b|{_LANGUAGE}\b"
    whole = not has(_VARIETY, mention.words)
    return Constraint(written_in, arguments, description, mention.span, scope, "language", topic, whole=whole)
