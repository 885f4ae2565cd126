"""Parts of speech: the cheapest path through each word's possible tags under a small grammar."""

from functools import lru_cache

from tutorium.explanation.concepts.tokens import Sentence
from tutorium.explanation.text import wordlists
from tutorium.explanation.text.lexicon import is_known, lemmas, singular, usual_tag

NOUN, PLURAL, ADJECTIVE, ADVERB = "noun", "plural", "adjective", "adverb"
VERB, VERB_S, PAST, PARTICIPLE, GERUND = "verb", "verb-s", "past", "participle", "gerund"
BE, BEEN, HAVE, MODAL, TO = "be", "been", "have", "modal", "to"
DETERMINER, POSSESSIVE, PRONOUN, NUMBER = "determiner", "possessive", "pronoun", "number"
PREPOSITION, CONJUNCTION, RELATIVE = "preposition", "conjunction", "relative"
SUBORDINATOR, SYMBOL, COMMA, STOP = "subordinator", "symbol", "comma", "stop"

NOUNS = frozenset({NOUN, PLURAL})
FINITE = frozenset({VERB, VERB_S, PAST, BE, HAVE, MODAL})

_MODIFIERS = frozenset({ADJECTIVE, GERUND, PARTICIPLE})
_INSIDE_PHRASE = NOUNS | _MODIFIERS | {CONJUNCTION, SYMBOL, NUMBER}
_AFTER_NOUN = FINITE | {COMMA, STOP, CONJUNCTION, ""}
_REPORTING_VERBS = wordlists.words("states means measures postulates claims shows counts")

_CLOSED_CLASSES = (
    (wordlists.DETERMINERS, DETERMINER),
    (wordlists.PRONOUNS, PRONOUN),
    (wordlists.PREPOSITIONS, PREPOSITION),
    (wordlists.CONJUNCTIONS, CONJUNCTION),
    (wordlists.RELATIVES, RELATIVE),
    (wordlists.SUBORDINATORS, SUBORDINATOR),
    (wordlists.MODALS, MODAL),
    (wordlists.words("been being having"), BEEN),
    (wordlists.FORMS_OF_BE, BE),
    (wordlists.FORMS_OF_HAVE, HAVE),
    (wordlists.ADVERBS, ADVERB),
    (wordlists.NUMBERS, NUMBER),
)
_AMBIGUOUS = {
    "to": {TO: 0.0, PREPOSITION: 1.5},
    "provided": {SUBORDINATOR: 0.5, PARTICIPLE: 0.0, PAST: 0.5},
    "that": {RELATIVE: 0.0, SUBORDINATOR: 0.0, DETERMINER: 1.5},
    "her": {DETERMINER: 0.0, PRONOUN: 0.5},
    "one": {NUMBER: 0.0, PRONOUN: 1.0},
    **{
        word: {DETERMINER: 0.0, PRONOUN: 0.5}
        for word in wordlists.words("this these those each both all some many either neither")
    },
    **{
        word: {PREPOSITION: 0.0, SUBORDINATOR: 0.5}
        for word in wordlists.PREPOSITIONS_OR_SUBORDINATORS
    },
}
_PENN_TAGS = {
    "NN": NOUN, "NNP": NOUN, "FW": NOUN, "NNS": PLURAL, "NNPS": PLURAL,
    "JJ": ADJECTIVE, "JJR": ADJECTIVE, "JJS": ADJECTIVE, "RB": ADVERB, "RBR": ADVERB,
    "VB": VERB, "VBP": VERB, "VBZ": VERB_S, "VBD": PAST, "VBN": PARTICIPLE, "VBG": GERUND,
}  # fmt: skip
_ADJECTIVE_ENDINGS = ("al", "ic", "ive", "ous", "ble", "ar", "ary", "ent", "less", "ful", "like")

_UNUSUAL_READING = 2.0
_SECOND_VERB = 2.5
_NO_VERB = 3.0
_NEUTRAL = 1.0


def _costs(fine: str, odd: str = "", wrong: str = "") -> dict[str, float]:
    grades = ((fine, 0.0), (odd, 3.0), (wrong, 7.0))
    return {tag: cost for tags, cost in grades for tag in tags.split()}


_ANY_VERB = "verb verb-s past"
_PHRASE_END = "be have modal preposition to conjunction relative subordinator comma stop"
# What each tag costs after another; a pair that is not listed is neutral.
_FOLLOWERS = {
    DETERMINER: _costs("noun plural adjective", "adverb", f"{_ANY_VERB} {_PHRASE_END} determiner"),
    POSSESSIVE: _costs("noun plural adjective", "", _ANY_VERB),
    ADJECTIVE: _costs("noun plural", "determiner pronoun", _ANY_VERB),
    NUMBER: _costs("noun plural adjective", _ANY_VERB),
    NOUN: _costs(f"verb-s {_PHRASE_END}", "verb adjective determiner pronoun"),
    PLURAL: _costs(f"verb {_PHRASE_END}", "verb-s noun plural adjective determiner pronoun"),
    SYMBOL: _costs("verb-s"),
    PRONOUN: _costs(f"{_ANY_VERB} be have modal adverb", "noun plural adjective"),
    PREPOSITION: _costs("determiner noun plural adjective gerund", "", _ANY_VERB),
    TO: _costs("verb be have", "", "noun plural adjective verb-s past determiner participle"),
    MODAL: _costs("verb be have adverb", "noun plural adjective", "verb-s past"),
    BE: _costs("participle adjective determiner gerund adverb", "", _ANY_VERB),
    BEEN: _costs("participle adjective determiner gerund adverb", "", _ANY_VERB),
    HAVE: _costs("participle determiner", "", _ANY_VERB),
    RELATIVE: _costs(f"{_ANY_VERB} be have modal", "noun plural adjective"),
    SUBORDINATOR: _costs("determiner pronoun", "", _ANY_VERB),
    ADVERB: _costs(f"{_ANY_VERB} adjective participle", "noun plural"),
    STOP: _costs("", "verb-s past"),
    VERB: _costs("determiner noun plural adjective", "be modal", _ANY_VERB),
    **{tag: _costs("determiner", "be modal", _ANY_VERB) for tag in (VERB_S, PAST)},
    PARTICIPLE: _costs("preposition", _ANY_VERB),
    GERUND: _costs("determiner", "", f"{_ANY_VERB} be have modal"),
}
_MAY_OPEN_CLAUSE = frozenset({CONJUNCTION, COMMA, PRONOUN})
_BEFORE_INFINITIVE = frozenset({TO, MODAL, HAVE, BE})
# What follows an adverb depends on what came before it.
_SEEN_THROUGH_ADVERBS = _BEFORE_INFINITIVE | NOUNS | {DETERMINER, BEEN}
# A path counts the open clauses that still owe a finite verb. This count allows one, owing none.
_MAY_HAVE_VERB = -1
_MOST_OPEN_CLAUSES = 2


def tag_sentences(sentences: list[Sentence]) -> None:
    """Set the tag of every token."""
    nouns = _evident_nouns(sentences)
    for sentence in sentences:
        choices = [_choices(sentence, index, nouns) for index in range(len(sentence.tokens))]
        is_clause = sentence.word(len(choices) - 1) in {".", "?", "!", ":"}
        for token, tag in zip(sentence.tokens, _cheapest_path(choices, is_clause), strict=True):
            token.tag = tag
        _settle_heads(sentence)


def _settle_heads(sentence: Sentence) -> None:
    """Corrections that need a whole phrase in view."""
    after_article = False
    for index, token in enumerate(sentence.tokens):
        # An article needs a noun, so the last word of "a resting potential" is one.
        following = sentence.tag(index + 1 + (sentence.tag(index + 1) == COMMA))
        is_last = following not in _INSIDE_PHRASE or sentence.word(index + 1) == "("
        if after_article and is_last and token.tag in _MODIFIERS and NOUN in _readings(token.lower):
            token.tag = NOUN
        # "A pressure equal to" ends at its noun.
        if (
            token.tag == NOUN
            and usual_tag(token.lower) == "JJ"
            and sentence.word(index + 1) == "to"
        ):
            token.tag = ADJECTIVE if sentence.tag(index - 1) in NOUNS else NOUN
        # A gerund with a modifier and no object is a noun: "cell signalling is".
        is_modified = sentence.tag(index - 1) in {NOUN, ADJECTIVE}
        if token.tag == GERUND and is_modified and sentence.tag(index + 1) in _AFTER_NOUN:
            token.tag = NOUN
        after_article = token.lower in wordlists.ARTICLES or (
            after_article and token.tag in _MODIFIERS | {ADVERB}
        )


def _evident_nouns(sentences: list[Sentence]) -> set[str]:
    """Words that stand between an article and a function word, where only a noun can."""
    return {
        singular(sentence.word(index))
        for sentence in sentences
        for index in range(1, len(sentence.tokens))
        if sentence.word(index - 1) in wordlists.ARTICLES
        and sentence.word(index + 1) in {"of", "is", "in", "that", "has", "can", "."}
    }


def _choices(sentence: Sentence, index: int, nouns: set[str]) -> dict[str, float]:
    token = sentence.tokens[index]
    word = token.lower
    if token.kind == "mark":
        return {COMMA if word in ",()—–" else STOP if word in ".;:?!" else SYMBOL: 0.0}
    if token.kind != "word":
        return {POSSESSIVE if token.kind == "possessive" else SYMBOL: 0.0}
    if not any(letter.isalpha() for letter in word):
        return {NUMBER: 0.0}
    if len(word) == 1 and token.text not in {"a", "I"} and (index or word != "a"):
        return {SYMBOL: 0.0}
    if (word[0].isdigit() and "-" not in word) or word in wordlists.NOTATION:
        return {SYMBOL: 0.0}
    if word in _REPORTING_VERBS and sentence.word(index + 1) in {"that", "how"}:
        return {VERB_S: 0.0, PLURAL: 4.0}
    readings = _readings(word)
    if VERB_S in readings and index and sentence.word(index + 1) in {"how", "whether"}:
        return readings | {VERB_S: 0.0, PLURAL: _UNUSUAL_READING}
    if word in wordlists.FUNCTION_WORDS or word in wordlists.NUMBERS:
        return readings
    if (
        len(word) < 4
        and not is_known(word)
        and not token.text.isupper()
        and not _continues_name(sentence, index)
    ):
        # Mostly a product of variables or a unit, and now and then a term such as pH.
        is_term = sentence.word(index - 1) in wordlists.FUNCTION_WORDS
        return {NOUN if is_term or not index else SYMBOL: 0.0}
    if token.text[:-1].isupper() and len(word) > 2:
        return {PLURAL if token.text.endswith("s") else NOUN: 0.0}
    noun = NOUN if singular(word) == word else PLURAL
    if GERUND in readings and sentence.word(index - 1) in wordlists.words(
        "before after by without"
    ):
        return {GERUND: 0.0}
    if word == "times" and _is_factor(sentence, index - 1) and _is_factor(sentence, index + 1):
        return {PREPOSITION: 0.0}
    after_article = sentence.word(index - 1) in wordlists.ARTICLES
    is_only_verb = readings.keys() <= FINITE | {ADVERB}
    if VERB in readings and ((after_article and is_only_verb) or _heads_opening(sentence, index)):
        return {noun: 0.0}
    if index and token.text[0].isupper() and not word.startswith("i'"):
        return {noun: 0.0} | {tag: readings[tag] for tag in readings.keys() & {ADJECTIVE}}
    if singular(word) in nouns:
        return {**readings, noun: 0.0 if noun in readings else _NEUTRAL}
    return readings


def _heads_opening(sentence: Sentence, index: int) -> bool:
    """Whether even a verb is a noun here: "a hash join is ..." and "Hash join: ..."."""
    before = sentence.word(index - 1)
    is_modified = before not in wordlists.FUNCTION_WORDS and singular(before) == before
    return 0 < index < 3 and sentence.word(index + 1) in {"is", ":"} and is_modified


def _continues_name(sentence: Sentence, index: int) -> bool:
    return index > 1 and all(
        token.text.istitle() for token in sentence.tokens[index - 1 : index + 1]
    )


def _is_factor(sentence: Sentence, index: int) -> bool:
    word = sentence.word(index)
    return word in wordlists.ARTICLES or (word.isalnum() and word not in wordlists.FUNCTION_WORDS)


@lru_cache(50_000)
def _readings(word: str) -> dict[str, float]:
    """The tags that a word can have, each with the cost of its rarity."""
    if word in _AMBIGUOUS:
        return _AMBIGUOUS[word]
    for members, tag in _CLOSED_CLASSES:
        if word in members:
            return {tag: 0.0}
    if word.endswith(("'ll", "'d", "'re", "'ve", "'m")):
        return {MODAL if word.endswith(("'ll", "'d")) else BE: 0.0}
    if not is_known(word):
        return _guessed_readings(word)
    readings = dict.fromkeys(_dictionary_tags(word), _UNUSUAL_READING)
    if usual := _PENN_TAGS.get(usual_tag(word)):
        readings[usual] = 0.0
    if readings.keys() & {PAST, PARTICIPLE} and word.endswith("ed"):
        readings[PAST] = readings[PARTICIPLE] = 0.0
    if word.endswith("ing") and "VERB" in lemmas(word) and word not in lemmas(word)["VERB"]:
        readings.pop(ADJECTIVE, None)
        readings[GERUND] = 0.0
        readings.setdefault(NOUN, _UNUSUAL_READING)
    return readings or {NOUN: 0.0}


def _dictionary_tags(word: str) -> list[str]:
    found = lemmas(word)
    tags = [tag for part, tag in (("ADJ", ADJECTIVE), ("ADV", ADVERB)) if part in found]
    if "NOUN" in found:
        tags.append(NOUN if singular(word) == word else PLURAL)
    if word in found.get("VERB", ()):
        tags.append(VERB)
    elif "VERB" in found:
        regular = [tag for ending, tag in (("ing", GERUND), ("s", VERB_S)) if word.endswith(ending)]
        tags += regular or [PAST, PARTICIPLE]
    return tags


def _guessed_readings(word: str) -> dict[str, float]:
    last = word.rpartition("-")[2]
    if last != word:
        usual = min(_readings(last).items(), key=lambda reading: reading[1])[0]
        if usual in {PLURAL, VERB_S}:
            return {PLURAL: 0.0}
        return {NOUN: 0.0, ADJECTIVE: 0.5} if usual in {NOUN, VERB} else {ADJECTIVE: 0.0, NOUN: 3.0}
    if word.endswith("ly"):
        return {ADVERB: 0.0}
    if word.endswith("ed"):
        return {PARTICIPLE: 0.0, PAST: 0.0}
    if word.endswith("ing"):
        return {GERUND: 0.0, NOUN: 0.5}
    if word.endswith(("ize", "ise", "ify", "izes", "ises", "ifies")):
        return {VERB_S if word.endswith("s") else VERB: 0.0}
    if singular(word) != word:
        return {PLURAL: 0.0, VERB_S: 4.0}
    if word.endswith(_ADJECTIVE_ENDINGS):
        return {ADJECTIVE: 0.0, NOUN: 1.0}
    return {NOUN: 0.0, ADJECTIVE: _UNUSUAL_READING}


def _advance(owed: int, previous: str, tag: str) -> tuple[int, float]:
    """The verbs owed after `tag`, and what it costs to have too many or too few."""
    if tag in FINITE and previous not in _BEFORE_INFINITIVE:
        return max(0, owed - 1), _SECOND_VERB * (owed == 0)
    if tag == STOP:
        return 1, _NO_VERB * max(0, owed)
    if tag in {SUBORDINATOR, RELATIVE}:
        return min(_MOST_OPEN_CLAUSES, max(0, owed) + 1), 0.0
    if previous == SUBORDINATOR and tag in {TO, GERUND, PARTICIPLE}:
        return owed - 1, _NEUTRAL
    return (_MAY_HAVE_VERB if tag in _MAY_OPEN_CLAUSE and owed == 0 else owed), 0.0


def _cheapest_path(choices: list[dict[str, float]], is_clause: bool) -> tuple[str, ...]:
    paths: dict[tuple[str, int], tuple[float, tuple[str, ...]]] = {
        (STOP, 1 if is_clause else _MAY_HAVE_VERB): (0.0, ())
    }
    for readings in choices:
        extended: dict[tuple[str, int], tuple[float, tuple[str, ...]]] = {}
        for (previous, owed), (cost, tags) in paths.items():
            for tag, rarity in readings.items():
                still_owed, penalty = _advance(owed, previous, tag)
                total = cost + rarity + penalty + _FOLLOWERS.get(previous, {}).get(tag, _NEUTRAL)
                hidden = tag == ADVERB and previous in _SEEN_THROUGH_ADVERBS
                state = (previous if hidden else tag, still_owed)
                if state not in extended or total < extended[state][0]:
                    extended[state] = (total, (*tags, tag))
        paths = extended
    return min(paths.values())[1]
