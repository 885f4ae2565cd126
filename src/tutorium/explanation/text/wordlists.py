"""Closed classes of English words, and open-class words that belong to no subject."""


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

# Modifiers that point, count or praise. They do not make a new kind of thing out of a noun.
LOOSE_MODIFIERS = words(
    """other same different various certain particular given own entire numerous additional extra
    next previous last former latter following preceding subsequent above original new old usual
    typical main chief important crucial obvious clear easy difficult good bad great nice useful
    interesting convenient appropriate suitable reasonable possible likely actual precise resulting
    remaining existing related relevant available recent familiar famous well-known so-called
    little huge enormous vast tiny slight considerable substantial appreciable overall separate
    mere fourth fifth sixth seventh correct wrong able unable due everyday popular powerful serious
    respective distinct"""
)
# These are mostly as loose, yet part of many terms: simple interest, real number, right angle.
WEAK_MODIFIERS = words(
    """specific whole single multiple common general major minor key essential basic fundamental
    hard necessary sufficient exact approximate definite similar corresponding present current big
    large small broad wide individual unique special first second third final true false right
    equal simple high low long short full real ordinary extreme"""
)

# Nouns with which any author talks about any subject. Alone, they are concepts only where the
# text names them as such.
GENERAL_NOUNS = words(
    """thing way case example instance fact kind sort type form part piece bit lot number amount
    deal couple pair variety range side end top bottom middle beginning start rest half place point
    matter question answer problem issue reason purpose goal aim sense meaning idea notion concept
    term name word phrase definition description explanation discussion detail aspect feature
    respect regard course order turn addition contrast comparison difference distinction similarity
    result effect consequence outcome conclusion approach method manner fashion means step stage
    situation circumstance context condition basis use usage need help sake account view mind hand
    people person man woman anyone reader student author time day week month year century moment
    today item stuff one other advantage disadvantage drawback benefit limitation importance
    attention possibility ability opportunity attempt effort extent degree level size change
    increase decrease rise fall set group class family collection series list value quantity
    process property relation relationship connection role task job choice option version practice
    reality nature world life presence absence lack phenomenon observation illustration scope
    interest difficulty trouble mistake trick tool technique alternative opposite majority origin
    existence look key thought statement unit object factor source information figure rule model
    cause calculation measurement procedure law attribute contrary surprise controversy parameter
    debate dispute combination arrangement variation"""
)

# These say where something stands in a document, so no phrase that ends in one is a concept.
DOCUMENT_NOUNS = words(
    """chapter section subsection paragraph page slide lecture lesson episode exercise appendix
    footnote fig eq ref al book textbook tutorial summary introduction overview example note hint
    tip warning cont copyright license licence http https www thing way instance fact kind sort
    detail sake"""
)

# Nouns whose complement completes a name: "law of demand", "centre of mass".
RELATIONAL_NOUNS = words(
    """law principle theorem theory rule axiom coefficient constant rate centre center moment
    conservation angle index degree speed equation balance division separation margin line frame
    order standard state table unit cost burden freedom period point heat"""
)

# With a name or an adjective before it, one of these is a result that the reader should know.
RESULT_NOUNS = words("law principle theorem theory hypothesis effect formula equation paradox rule")

# What programs have. "A variable called total" gives a label, not a term.
LABELLED_NOUNS = words("variable function method file folder directory list array column table")

# Symbols that are spelled as words.
NOTATION = words("sin cos tan ln exp lim max min sqrt mod capita")

# Words that introduce a term ("the term inertia") and are no part of it.
TERM_NOUNS = words("term name word phrase concept notion idea conception expression")
