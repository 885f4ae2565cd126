"""Where a text mentions concepts, however it inflects, hyphenates or capitalises them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tutorium.explanation.concepts.constants import MOST_FILLERS, SHORTEST_LOOSE_PIECE
from tutorium.explanation.text.lexicon import fold, inflections, singular
from tutorium.explanation.text.wordlists import ARTICLES, FUNCTION_WORDS

_PIECE = re.compile(
    r"(?P<word>(?:[^\W_][\u0300-\u036f]*)+(?:\+\+|#(?!\w))?)(?:['’]s\b|(?<=s)['’])?"
    r"|(?P<mark>\n[ \t\r]{0,80}\n|[^\s\-‐‑–_`$\u00ad]|(?<=\s)[-–](?=\s))"
)
_INNER_MARKS = frozenset("*\"'“”‘’")


@dataclass(frozen=True, slots=True)
class Mention:
    """`text[start:end]` mentions `concept`; `nested` if inside a longer concept's mention."""

    concept: str
    start: int
    end: int
    nested: bool = False


@dataclass(frozen=True, slots=True)
class _Form:
    """One way to write a concept. It is filed under its letters without spaces or hyphens."""

    concept: str
    word_ends: frozenset[int]
    capitals: str


class MentionFinder:
    """Finds concepts, given as a mapping from each to its other names, in linear time."""

    def __init__(self, concepts: Mapping[str, Sequence[str]]) -> None:
        self._forms: dict[str, list[_Form]] = {}
        for concept, aliases in concepts.items():
            for name in (concept, *aliases):
                for pieces in _spellings(name):
                    ends = frozenset(len("".join(pieces[: n + 1])) for n in range(len(pieces)))
                    form = _Form(concept, ends, _required_capitals(name))
                    self._forms.setdefault("".join(pieces), []).append(form)
        self._prefixes = {key[:n] for key in self._forms for n in range(1, len(key) + 1)}

    def find(self, text: str) -> list[Mention]:
        """Every mention in `text`, by position and then longest first."""
        pieces = list(_PIECE.finditer(text))
        folded = [fold(piece["word"] or piece["mark"]) for piece in pieces]
        mentions: list[Mention] = []
        reach: dict[str, int] = {}
        outer = (0, 0)
        for first, word in enumerate(folded):
            if word not in self._prefixes or (first and folded[first - 1] == "non"):
                continue
            start = pieces[first].start()
            for end, concept in sorted(self._starting_at(first, pieces, folded), key=_longest):
                if end <= reach.get(concept, 0):
                    continue
                reach[concept] = end
                if end > outer[1]:
                    outer = (start, end)
                mentions.append(Mention(concept, start, end, nested=outer != (start, end)))
        return mentions

    def _starting_at(
        self, first: int, pieces: list[re.Match[str]], folded: list[str]
    ) -> Iterator[tuple[int, str]]:
        key = ""
        # Places where a space must be the name's own: "a tom" is no atom.
        firm_breaks: set[int] = set()
        skipped = 0
        for index in range(first, len(pieces)):
            word = folded[index]
            if key + word not in self._prefixes:
                # Emphasis or a quotation may close inside a name; an article may follow its "of".
                skipped += 1
                is_filler = word in _INNER_MARKS or (word in ARTICLES and key.endswith("of"))
                if is_filler and skipped <= MOST_FILLERS:
                    continue
                return
            piece = pieces[index]
            spaced = key and (skipped or piece.string[piece.start() - 1].isspace())
            if spaced and (_is_slight(word) or _is_slight(folded[index - 1])):
                firm_breaks.add(len(key))
            key += word
            for form in self._forms.get(key, ()):
                if firm_breaks <= form.word_ends and piece[0].startswith(form.capitals):
                    yield piece.end("word" if piece["word"] else "mark"), form.concept


def _longest(match: tuple[int, str]) -> tuple[int, str]:
    return -match[0], match[1]


def _is_slight(word: str) -> bool:
    return word in FUNCTION_WORDS or (word.isalpha() and len(word) < SHORTEST_LOOSE_PIECE)


def _required_capitals(name: str) -> str:
    """The name, if in lower case it would be some other word: WHO, IT, A."""
    is_ambiguous = len(name) == 1 or name.lower() in FUNCTION_WORDS
    return name if name.isalpha() and name.isupper() and is_ambiguous else ""


def _spellings(name: str) -> Iterator[list[str]]:
    words = [(piece["word"] or piece["mark"]).lower() for piece in _PIECE.finditer(name)]
    if not words:
        yield [name.strip()]
        return
    if len(words) > 1 and words[0] == "the":
        words = words[1:]
    orders = [(words, len(words) - 1)]
    if "of" in words[1:-1]:
        split = words.index("of", 1)
        head, rest = words[:split], [word for word in words[split + 1 :] if word not in ARTICLES]
        joined = [*head, "of", *rest]
        orders = [(joined, split - 1), (joined, len(joined) - 1), (rest + head, len(joined) - 2)]
    if re.search(r"\w['’]s\b", name):
        # People drop the apostrophe: "Newtons second law".
        bare = _PIECE.finditer(re.sub("['’]", "", name))
        words = [(piece["word"] or piece["mark"]).lower() for piece in bare]
        orders.append((words, len(words) - 1))
    for order, inflected in orders:
        word = order[inflected]
        forms = inflections(word) if len(word) > 1 and word[-1].isalpha() else {word}
        if name[:-1].isupper() and name.endswith("s"):
            forms = {word, word[:-1]}
        for form in sorted(forms):
            if form == word or form not in FUNCTION_WORDS:
                yield [fold(part) for part in (*order[:inflected], form, *order[inflected + 1 :])]


def identity(name: str) -> str:
    """What two names share if they differ only in case, number, hyphens or spelling."""
    words = [(piece["word"] or piece["mark"]).lower() for piece in _PIECE.finditer(name)]
    if len(name) > 2 and name[:-1].isupper() and name.endswith("s"):
        words[-1] = words[-1].removesuffix("s")
    elif not name.isupper():
        heads = [words.index("of", 1) - 1 if "of" in words[1:] else -1] if words else []
        for head in heads:
            words[head] = singular(words[head])
    return "".join(fold(word) for word in words)
