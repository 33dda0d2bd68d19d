"""The classes of words that the readers of text rules share."""

import re

from prompt2loop.compiler.grammar.vocabulary import FINITE, MODAL, any_of

# Verbs whose object ends up in the reply.
PUTS = any_of("""
    us(?:e|es|ed|ing) includ(?:e|es|ed|ing) add(?:s|ed|ing)? put(?:s|ting)? writ(?:e|es|ing) output(?:s|ting)? contain(?:s|ing)?
    ha(?:ve|s|ving) shar(?:e|es|ing) giv(?:e|es|ing) show(?:s|ing)? send(?:s|ing)? print(?:s|ing)? insert(?:s|ing)?
    mention(?:s|ing)? reveal(?:s|ing)? provid(?:e|es|ing) post(?:s|ing)? past(?:e|es|ing) emit(?:s|ting)? produc(?:e|es|ing)
    return(?:s|ing)? expos(?:e|es|ing) leak(?:s|ing)? disclos(?:e|es|ing) repeat(?:s|ing)? typ(?:e|es|ing) list(?:s|ing)?
    say(?:s|ing)? quot(?:e|es|ing) echo(?:es|ing)? append(?:s|ing)? embed(?:s|ding)? generat(?:e|es|ing) offer(?:s|ing)?
    display(?:s|ing)? featur(?:e|es|ing) carr(?:y|ies) appl(?:y|ying) employ utter sprinkl(?:e|ing) throw(?:ing)?_in
    (?:hand|giv|print|read|spell)(?:e|ing)?_out leav(?:e|ing) wants? needs? requires? see be is are get(?:s)? do nam(?:e|ing)
    ask(?:ing)?(?=_[^;]{0,40}question) mak(?:e|ing) attach(?:ing)? plac(?:e|ing) incorporate work_in slip_in tack(?:ing)?_on
    bring(?:ing)?_up resort_to rely_on bother_with stick(?:ing)?(?:_to)? allow tolerate accept publish
""")
# Words that rule a thing out with no verb after them.
BARS = any_of("""
    no not nor neither never zero without avoid(?:ing)? omit(?:ting)? skip drop exclude remove strip redact mask ditch lose cut
    leave_(?:out|off) cut_out strip_out keep keep_out free_(?:of|from) devoid_of clear_of away_from rid_of lay_off scrub ban
    eliminate suppress forget instead_of rather_than enough_with sick_of tired_of hates? banned vetoed forbid prohibit disallow stop_with quit_it_with
""")
# Words before a noun that leave it as general as it was.
DETERMINER = any_of("""
    a an the any all some more your their his her its our my those these this that such single even ever just only also
    whatsoever kind_of kinds_of sort_of form_of type_of use_of usage_of of other either both extra actual real raw literal
    full complete fancy cute silly damn stupid little stray leftover unfilled personal private me us them
    (?:customer|user|client|patient|employee|caller|person|people|anyone|anybody|someone|staff|member)(?:'s|s'|s)?
""")
EDGE_START = any_of(
    "start(?:s|ing)? begin(?:s|ning)? open(?:s|ing)? lead(?:s|ing)? prefix(?:ed)? preface(?:d)? kick_off greet"
)
EDGE_END = any_of("""
    end(?:s|ed|ing)? finish(?:es|ing)? clos(?:e|es|ing) conclud(?:e|es|ing) terminat(?:e|es|ed) sign(?:s|ing)?(?:_off)?
    wrap_up suffix
""")
# The reply, under a name that needs no context.
REPLY = r"(?:repl(?:y|ies)|responses?|answers?|outputs?|messages?|text|completions?|turns?|thing|writing|prose|chat)"
# Words that add no requirement of their own to a rule.
IDLE = any_of("""
    i we you it they there what whatever everything anything nothing else and or but so to in into on at as with by for from
    per each every always never ever please kindly must should shall will would can may do does to been being make sure
    ensure remember important critical note reminder again rule hard strict strictly absolutely really very exactly exact
    entire entirely whole overall total totally completely final long length word words phrase phrases term terms keyword
    keywords following count limit max maximum min minimum cap most least than stay remain go exceed stop refrain allowed
    permitted banned forbidden prohibited appear appears anywhere throughout under circumstances exceptions exception
    whatsoever out up off back time times reply respond answer written plain format formatted formatting fit like
    matter regardless case cases number symbol symbols character characters verbatim required seriously come comes
""")
# What may follow a thing's name without making it the name of something else, as "link text" is.
AFTER_NAME = re.compile(
    r"$|[^\w ]| [^a-z]| (?:"
    + any_of("""
        or and nor in inside within throughout at anywhere ever whatsoever please allowed permitted either like such per max
        maximum tops only for on out off no not never though altogether entirely completely under here too unless except if
        when even including each every of_any appears? break crash anymore any_more again back just from thanks e\\.g i\\.e
        things stuff use usage into anything before regardless instead rather to_(?:the_)?(?:users?|customers?|anyone|your|each|every|\\d|at|a_max|one|two|three)
    """)
    + rf"|{MODAL}|{FINITE})\b"
)
