"""The closed word classes, as regular-expression alternatives over lower-case text."""

from prompt2loop.prompts.grammar.matching import any_of, either

VERB = any_of("""
    add address aim answer append apologi[sz]e ask attach avoid back ban be begin bold break call cap capitali[sz]e
    check choose cite classify close conclude confirm convert copy create cut delete deliver describe divide draft drop
    echo edit emit enclose end ensure escape exclude execute explain express extract fill finish fit follow format
    generate give go greet have hide highlight hold import include indent insert invent italici[sz]e keep label lead
    leave limit link list lose make mark mention modify name number offer omit open order organi[sz]e output paste pick
    place prefer prefix prepend present print produce provide push put quote read redact refer refrain remember remove
    render repeat replace reply report respond restate restrict return rewrite run say select send separate set share
    show sign skip sort speak spell split start state stay stick stop strip structure suggest summari[sz]e surround
    tack talk tell terminate thank touch translate treat try type use wrap write
""")
MODAL = any_of("""
    must should shall ought_to needs?_to has_to have_to (?:is|are)_(?:required|expected|supposed|meant)_to (?:is|are)_to
    (?:may|can)_(?:only|not|never) will_need_to had_better
""")
FINITE = any_of("""
    am is are was were has have had will would can could may might does do did gets? got go(?:es)? comes? needs? wants?
    contains? includes? uses starts ends begins consists? arrives? reach(?:es)? looks? reads shows takes? makes keeps
    stays hates? likes loves? treats expects? requires? supports? accepts? allows? renders displays breaks chokes?
    crash(?:es)? fails? rejects? refuses? means? says writes sends tends? seems? holds fits costs? lasts runs carries
    truncates? cuts strips drops parses splits adds handles? complains? prefers finds? thinks? feels sounds? opens
    closes confuses? scares? corrupts? knows understands? equals
""")
# Words that may stand before the verb of an order without changing it.
OPENER = any_of("""
    please kindly also always just only simply then now next first finally lastly additionally and but so oh ok okay btw
    again instead strictly absolutely definitely seriously basically important note reminder critical rule remember
    however otherwise
""")
# What a model writes. A sentence about one of these is about the reply, unless it is somebody else's.
OUTPUT = any_of("""
    repl(?:y|ies) responses? answers? outputs? messages? texts? summar(?:y|ies) results? completions? writing content
    e-?mails? letters? notes? reports? essays? articles? posts? tweets? captions? taglines? slogans? headlines? blurbs?
    descriptions? stor(?:y|ies) poems? songs? drafts? copy translations? explanations? reviews? recaps? abstracts? bios?
    notifications? alerts? sms comments? paragraphs? pitch(?:es)? jokes? riddles? haikus? limericks? raps? rants?
    proposals? templates? dialogues? itinerar(?:y|ies) biograph(?:y|ies) resumes? scripts? speech(?:es)? outlines?
    rewrites? updates? digests? briefs? briefings? teasers? hints? definitions? verdicts? feedback turns? utterances?
    write-?ups? snippets? announcements? greetings? thing wording prose ads? advertisements? listings? tickets? recipes?
    intro(?:duction)?s? slugs? subtitles? labels? recommendations? suggestions? assessments? memos? newsletters?
    forecasts? bulletins? comparisons? promos? post-?mortems? horoscopes? handovers? synops[ie]s
""")
# Who and what a model is given, rather than what it writes.
INPUT = any_of("""
    users? customers? clients? callers? visitors? people readers? guests? patients? students? players? shoppers?
    (?<!class_)members? inputs? incoming inbound sources? documents? docs transcripts? tickets? questions? requests?
    prompts? uploads? attachments? passages? context they their
""")

# Verbs whose object ends up in the reply.
PUTS = either(
    any_of("us includ writ shar giv provid past produc expos disclos typ quot generat featur nam mak plac leav")
    + "(?:e|es|ed|ing)",
    any_of("""
        add contain show send print insert mention reveal post return leak repeat list say append offer display attach
        want need require echo apply employ utter sprinkle incorporate allow tolerate accept publish
    """)
    + "(?:s|ed|ing)?",
    any_of("""
        put(?:s|ting)? output(?:s|ting)? emit(?:s|ting)? embed(?:s|ding)? ha(?:ve|s|ving) carr(?:y|ies) see be is are
        gets? do throw(?:ing)?_in (?:hand|giv|print|read|spell)(?:e|ing)?_out work_in slip_in tack(?:ing)?_on
        bring(?:ing)?_up resort_to rely_on bother_with stick(?:ing)?(?:_to)? ask(?:ing)?(?=_[^;]{0,40}question)
    """),
)
# Words that rule a thing out with no verb after them.
BARS = any_of("""
    no not nor neither never zero without avoid(?:ing)? omit(?:ting)? skip drop exclude remove strip redact mask ditch
    lose cut leave_(?:out|off) cut_out strip_out keep keep_out free_(?:of|from) devoid_of clear_of away_from rid_of
    (?:refrain|abstain)_from ban banned eliminate suppress forget instead_of rather_than none_of forbid prohibit scrub
""")
# Words before a noun that leave it as general as it was.
DETERMINER = either(
    any_of("""
        a an the any all some more your their his her its our my those these this that every(?=_other) such single even
        ever just only also whatsoever (?:kinds?|sort|form|type|use|usage)_of of other either both extra actual real raw
        literal full complete fancy cute silly damn stupid little stray leftover unfilled personal private me us them
    """),
    any_of("customer user client patient employee caller person people anyone anybody someone staff") + "(?:'s|s'|s)?",
)
DETERMINERS = rf"(?: {DETERMINER})*"
STARTS = any_of("start(?:s|ing)? begin(?:s|ning)? open(?:s|ing)? lead(?:s|ing)? prefix(?:ed)? prefaced? kick_off greet")
ENDS = any_of("""
    end(?:s|ed|ing)? finish(?:es|ing)? clos(?:e|es|ing) conclud(?:e|es|ing) terminat(?:e|es|ed) wrap_up suffix
    sign(?:s|ing)?(?:_off)?
""")
# The reply, under a name that needs no context.
REPLY = any_of("repl(?:y|ies) responses? answers? outputs? messages? text completions? turns? thing writing prose chat")
# What may follow a thing's name without making it the name of something else, as "link text" is.
AFTER_NAME = either(
    any_of("""
        or and nor in into inside within throughout at anywhere ever whatsoever please allowed permitted either like
        such per max maximum tops only for on out off no not never though altogether entirely completely under here too
        unless except if when even including each every of_any appears? render break crash any_?more again back just
        from thanks e\\.g i\\.e things stuff use usage anything before regardless instead rather somewhere stay belong
    """),
    r"to (?:the )?(?:users?|customers?|anyone|your|each|every|\d+|at|a max\w*|one|two|three)",
    r"to (?:keep|make|help|invite|encourage|anything|anywhere|any)",
    MODAL,
    FINITE,
)
# Words that add no requirement of their own to a rule.
IDLE = any_of("""
    i we you it they there what whatever everything anything nothing else and or but so to in into on at as with by for
    from per each every always never ever please kindly must should shall will would can may do does been being make
    sure ensure remember important critical note reminder again rule hard strict strictly absolutely really very exactly
    exact entire entirely whole overall total totally completely final long length words? phrases? terms? keywords?
    following count limit max maximum min minimum cap most least than stay remain go exceed stop refrain allowed
    permitted banned forbidden prohibited appears? anywhere throughout under exceptions? out up off back times? reply
    respond answer written plain format formatted formatting fit like matter regardless cases? number symbols?
    characters? verbatim required seriously comes?
""")
