"""The English lexicon: closed word classes and the number of nouns. All words are in lower case.

The tokeniser cuts at apostrophes, so "isn't" is "isn" and "t".
"""

import functools


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ARTICLES = _words("a an the")
DEMONSTRATIVES = _words("this these those")
QUANTIFIERS = _words(
    """another any each every some no several many few both all either neither such other most more
    much"""
)
PERSONAL_PRONOUNS = _words(
    """i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves"""
)
POSSESSIVE_DETERMINERS = _words("my your his her its our their")
INDEFINITE_PRONOUNS = _words(
    """anybody anyone anything everybody everyone everything nobody none nothing others somebody
    someone something there"""
)
RELATIVE_PRONOUNS = _words("who whom whose which")
QUESTION_WORDS = RELATIVE_PRONOUNS | _words("what when where why how")
PREPOSITIONS = _words(
    """about above according across after against along alongside amid among amongst around as at
    before behind below beneath beside besides between beyond by despite during except following
    for from in including inside into like near of off on onto opposite out outside over per since
    than through throughout to toward towards under unlike until up upon versus via vs with within
    without"""
)
COORDINATORS = _words("and or nor")
SUBORDINATORS = _words(
    """although because but how however if once so that though unless what whatever when whenever
    where whereas whereupon whether while whilst why yet"""
)
FORMS_OF_BE = _words("am are aren be been being is isn was wasn were weren")
# Those other than "be".
AUXILIARIES = _words(
    """can cannot could couldn did didn do does doesn don had hadn has hasn have haven having may
    might must shall should shouldn will would wouldn"""
)
# Past tenses that do not end in "-ed", and the few in "-eed".
IRREGULAR_PASTS = _words(
    """agreed arose ate beat became began bent bet bid bit blew bought broke brought built came cast
    caught chose cost cut dealt disagreed drank drew drove dug fed fell felt fled flew forbade
    forgot fought found freed froze gave got grew guaranteed heard held hid hit hung hurt kept knew
    laid led left lent let lost made meant met overtook paid put quit ran rang read rode rose said
    sang sank sat saw sent set shed shook shot shrank shut slept slid sold sought spent split spoke
    spread spun stole stood struck stuck swept swore swung taught thought threw told took tore
    understood undertook went withdrew woke won wore wrote"""
)
# Adverbs of degree, time and place that say little of a text's subject.
LIGHT_ADVERBS = _words(
    """actually also currently down even here just later not now often only please sometimes still
    then today too usually very"""
)
# Words that address a reader, whose name often follows.
GREETINGS = _words("bye cheers congratulations dear goodbye greetings hello hey hi sorry thanks")
INTERJECTIONS = _words("ah alas hmm oh ok okay oops ouch ugh wow yeah yep yes")
# What follows an apostrophe.
CLITICS = _words("d ll m re s t ve")
# Small words of other languages within names, as in "Vasco da Gama".
NAME_PARTICLES = _words("al bin da de del della den der di du el ibn la le van von")

FUNCTION_WORDS = _words("s t").union(
    ARTICLES,
    DEMONSTRATIVES,
    QUANTIFIERS,
    PERSONAL_PRONOUNS,
    {"there"},
    QUESTION_WORDS,
    PREPOSITIONS,
    COORDINATORS,
    SUBORDINATORS,
    FORMS_OF_BE,
    AUXILIARIES,
    LIGHT_ADVERBS,
)
# The few that a query can always do without. "Before", "against" or "most" may matter in one.
STOP_WORDS = _words(
    """a about am an and are as at be been but by can could did do does for from had has have he
    her him his how i if in into is it its m me my no not of on or our s she should such t than that
    the their them then there these they this those to was we were what when where which who whom
    why will with would you your"""
)

_SINGULARS = {
    "children": "child",
    "feet": "foot",
    "geese": "goose",
    "mice": "mouse",
    "movies": "movie",
    "people": "person",
    "teeth": "tooth",
    "women": "woman",
}
_ONLY_PLURAL = _words("cattle media police")
IRREGULAR_PLURALS = _ONLY_PLURAL | {"men", *_SINGULARS} - {"movies"}
_ALIKE_IN_BOTH = _words("news series species")


@functools.lru_cache(1 << 16)
def singular(noun: str) -> str:
    """The singular of a noun, judged by its ending: "city" for "cities"."""
    if noun in _SINGULARS:
        return _SINGULARS[noun]
    if noun.endswith("men") and not noun.endswith(("imen", "umen", "omen")):
        return noun[:-3] + "man"
    if len(noun) < 4 or noun in _ALIKE_IN_BOTH:
        return noun
    if not noun.endswith("s") or noun.endswith(("ss", "us", "is", "ics")):
        return noun
    if noun.endswith("ies") and len(noun) > 4:
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("sses", "shes", "ches", "xes", "oes")) else noun[:-1]


def is_plural(noun: str) -> bool:
    """Whether a noun is plural, judged by its ending."""
    return singular(noun) != noun or noun in _ONLY_PLURAL
