"""Words that look like content and say nothing about any subject."""

from tutorium.explanation.concepts.lexicon import lemmas
from tutorium.explanation.concepts.wordlists import words
from tutorium.explanation.words import is_content

# With these one can join any terms into a sentence, or hedge one, and say nothing about them.
_LINKS = words(
    """relate relation relationship connect connection link tie associate association involve
    concern correspond pertain accompany interact intertwine interplay underlie bound beside
    alongside underpin lead bring proceed hinge revolve belong mention discuss consider cover
    include introduce address explain appear arise emerge feature figure play matter affect
    influence impact suggest imply invite evoke prompt highlight emphasize relevant important key
    central crucial essential vital significant fundamental notable interesting various related
    concept idea notion topic subject theme aspect role context regard explanation discussion
    passage keyword importance consideration possibly arguably somehow somewhat potentially"""
)
# These say as little, but plain statements need them too.
_LIGHT_WORDS = words(
    """bear touch come go get follow turn move arrive return reach point feed flow raise give start
    begin end finish build rest center centre circle fit join combine describe define list note
    enter occur exist take make see look talk speak think know understand learn study remember
    recall keep need use stress main core basic useful certain close general particular whole term
    thing stuff factor element part way sense respect picture story account mind hand place
    respectively text answer response word first second third next last lastly finally accordingly
    consequently additionally addition moreover furthermore likewise similarly conversely
    subsequently naturally clearly obviously meanwhile overall ultimately altogether back result
    course well short probably seem tend kind sort extent degree case basically essentially really
    actually simply truly closely directly deeply generally indeed quite example instance imagine
    suppose"""
)


def is_link(word: str) -> bool:
    return _is_among(word, _LINKS)


def is_empty(word: str) -> bool:
    return is_link(word) or _is_among(word, _LIGHT_WORDS)


def is_telling(word: str) -> bool:
    return is_content(word) and not is_empty(word)


def _is_among(word: str, listed: frozenset[str]) -> bool:
    return word in listed or any(forms[0] in listed for forms in lemmas(word).values())
