"""Closed classes of English words."""


def words(text: str) -> frozenset[str]:
    """The set of the words in `text`."""
    return frozenset(text.split())


ARTICLES = words("a an the")
DETERMINERS = ARTICLES | words(
    """each every any some no all both either neither another such this these those my your his its
    our their whose many much few several enough"""
)
PRONOUNS = words(
    """i we you he she it they me us him them there itself themselves ourselves yourself himself
    herself myself oneself something anything nothing everything someone anyone everyone somebody
    anybody nobody everybody none ones others mine ours yours theirs"""
)
PREPOSITIONS = words(
    """of in on at by for with from into onto upon about above below under over between among
    amongst through throughout across along against around within without toward towards behind
    beyond beside besides despite during except inside outside per via versus vs than unlike like
    near beneath underneath alongside amid including regarding concerning according plus minus
    worth"""
)
CONJUNCTIONS = words("and or nor but &")
RELATIVES = words("that which who whom what whatever whichever whoever")
SUBORDINATORS = words(
    """if iff when whenever where wherever whereas whereby while whilst because although though
    unless whether how why"""
)
PREPOSITIONS_OR_SUBORDINATORS = words("as since until till before after")
MODALS = words(
    """can cannot could may might must shall should will would ought do does did can't couldn't
    won't wouldn't shouldn't don't doesn't didn't mustn't let's"""
)
FORMS_OF_BE = words("be is are was were am been being isn't aren't wasn't weren't")
FORMS_OF_HAVE = words("have has had having hasn't haven't hadn't")
ADVERBS = words(
    """not never also just only even still then thus hence therefore however so too very here now
    often always sometimes again already almost quite rather yet instead together away else ever
    perhaps maybe indeed up down out off far soon once twice more most less least e.g. i.e. etc.
    etc cf. viz. yes please today further later earlier"""
)
NUMBERS = words(
    """one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty
    fifty sixty seventy eighty ninety hundred thousand million billion dozen tens hundreds
    thousands millions billions dozens"""
)
FUNCTION_WORDS = (
    DETERMINERS
    | PRONOUNS
    | PREPOSITIONS
    | CONJUNCTIONS
    | RELATIVES
    | SUBORDINATORS
    | PREPOSITIONS_OR_SUBORDINATORS
    | MODALS
    | FORMS_OF_BE
    | FORMS_OF_HAVE
    | ADVERBS
    | {"to"}
)
