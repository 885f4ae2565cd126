"""Parts of speech: the cheapest path through each word's possible tags under a small grammar."""

from functools import lru_cache

from tutorium.explanation.concepts import wordlists
from tutorium.explanation.concepts.lexicon import is_known, lemmas, singular, usual_tag
from tutorium.explanation.concepts.tokens import Sentence, Token

NOUN, PLURAL, ADJECTIVE, ADVERB = "noun", "plural", "adjective", "adverb"
VERB, VERB_S, PAST, PARTICIPLE, GERUND = "verb", "verb-s", "past", "participle", "gerund"
BE, HAVE, MODAL, TO = "be", "have", "modal", "to"
DETERMINER, POSSESSIVE, PRONOUN, NUMBER = "determiner", "possessive", "pronoun", "number"
PREPOSITION, CONJUNCTION, RELATIVE = "preposition", "conjunction", "relative"
SUBORDINATOR, SYMBOL, COMMA, STOP = "subordinator", "symbol", "comma", "stop"

NOUNS = frozenset({NOUN, PLURAL})
FINITE = frozenset({VERB, VERB_S, PAST, BE, HAVE, MODAL})

_CLOSED_CLASSES = (
    (wordlists.DETERMINERS, DETERMINER),
    (wordlists.PRONOUNS, PRONOUN),
    (wordlists.PREPOSITIONS, PREPOSITION),
    (wordlists.CONJUNCTIONS, CONJUNCTION),
    (wordlists.RELATIVES, RELATIVE),
    (wordlists.SUBORDINATORS, SUBORDINATOR),
    (wordlists.MODALS, MODAL),
    (wordlists.FORMS_OF_BE, BE),
    (wordlists.FORMS_OF_HAVE, HAVE),
    (wordlists.ADVERBS, ADVERB),
    (wordlists.NUMBERS, NUMBER),
)
_AMBIGUOUS = {
    "to": {TO: 0.0, PREPOSITION: 0.5},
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
    DETERMINER: _costs("noun plural adjective", "", f"{_ANY_VERB} {_PHRASE_END} determiner"),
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
    HAVE: _costs("participle determiner", "", _ANY_VERB),
    RELATIVE: _costs(f"{_ANY_VERB} be have modal", "noun plural adjective"),
    SUBORDINATOR: _costs("determiner pronoun", "", _ANY_VERB),
    ADVERB: _costs(f"{_ANY_VERB} adjective participle", "noun plural"),
    STOP: _costs("", "verb-s past"),
    **{tag: _costs("determiner", "be modal", _ANY_VERB) for tag in (VERB, VERB_S, PAST)},
    **{tag: _costs("preposition", _ANY_VERB) for tag in (GERUND, PARTICIPLE)},
}
_CLAUSE_OPENERS = frozenset({SUBORDINATOR, RELATIVE, STOP})
_MAY_OPEN_CLAUSE = frozenset({CONJUNCTION, COMMA, PRONOUN})
_BEFORE_INFINITIVE = frozenset({TO, MODAL, ADVERB, HAVE, BE})
# Whether the clause under way still needs a finite verb, has one, or may go either way.
_NEEDS_VERB, _HAS_VERB, _EITHER = range(3)


def tag_sentences(sentences: list[Sentence]) -> None:
    """Set the tag of every token."""
    nouns = _evident_nouns(sentences)
    for sentence in sentences:
        choices = [_choices(token, index, nouns) for index, token in enumerate(sentence.tokens)]
        is_clause = sentence.word(len(choices) - 1) in {".", "?", "!", ":"}
        for token, tag in zip(sentence.tokens, _cheapest_path(choices, is_clause), strict=True):
            token.tag = tag


def _evident_nouns(sentences: list[Sentence]) -> set[str]:
    """Words that stand between an article and a function word, where only a noun can."""
    return {
        singular(sentence.word(index))
        for sentence in sentences
        for index in range(1, len(sentence.tokens))
        if sentence.word(index - 1) in wordlists.ARTICLES
        and sentence.word(index + 1) in {"of", "is", "in", "that", "has", "can", "."}
    }


def _choices(token: Token, index: int, nouns: set[str]) -> dict[str, float]:
    word = token.lower
    if token.kind == "mark":
        return {COMMA if word in ",()—–" else STOP if word in ".;:?!" else SYMBOL: 0.0}
    if token.kind != "word":
        return {POSSESSIVE if token.kind == "possessive" else SYMBOL: 0.0}
    if not any(letter.isalpha() for letter in word):
        return {NUMBER: 0.0}
    if len(word) == 1 and token.text not in {"a", "I"} and (index or word != "a"):
        return {SYMBOL: 0.0}
    readings = _readings(word)
    if word in wordlists.FUNCTION_WORDS or word in wordlists.NUMBERS:
        return readings
    if token.text[:-1].isupper() and len(word) > 2:
        return {PLURAL if token.text.endswith("s") else NOUN: 0.0}
    if singular(word) in nouns or (index and token.text[0].isupper()):
        noun = NOUN if singular(word) == word else PLURAL
        return {**readings, noun: 0.0 if noun in readings else _NEUTRAL}
    return readings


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
    if GERUND in readings:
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


def _advance(clause: int, previous: str, tag: str) -> tuple[int, float]:
    """The clause's state after `tag`, and what reaching it costs."""
    if tag in FINITE:
        if previous == TO:
            return clause, 0.0
        repeated = clause == _HAS_VERB and previous not in _BEFORE_INFINITIVE
        return _HAS_VERB, _SECOND_VERB * repeated
    if tag == STOP:
        return _NEEDS_VERB, _NO_VERB * (clause == _NEEDS_VERB)
    if tag in _CLAUSE_OPENERS:
        return _NEEDS_VERB, 0.0
    return (_EITHER if tag in _MAY_OPEN_CLAUSE and clause == _HAS_VERB else clause), 0.0


def _cheapest_path(choices: list[dict[str, float]], is_clause: bool) -> tuple[str, ...]:
    paths: dict[tuple[str, int], tuple[float, tuple[str, ...]]] = {
        (STOP, _NEEDS_VERB if is_clause else _EITHER): (0.0, ())
    }
    for readings in choices:
        extended: dict[tuple[str, int], tuple[float, tuple[str, ...]]] = {}
        for (previous, clause), (cost, tags) in paths.items():
            for tag, rarity in readings.items():
                state, penalty = _advance(clause, previous, tag)
                total = cost + rarity + penalty + _FOLLOWERS.get(previous, {}).get(tag, _NEUTRAL)
                if (tag, state) not in extended or total < extended[tag, state][0]:
                    extended[tag, state] = (total, (*tags, tag))
        paths = extended
    return min(paths.values())[1]
