"""Steps through a tagged sentence that the constructions share."""

from collections.abc import Collection, Iterator

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.phrases import MOST_WORDS, Phrase
from tutorium.explanation.concepts.tokens import Sentence
from tutorium.explanation.text.lexicon import singular
from tutorium.explanation.text.wordlists import (
    ARTICLES,
    FUNCTION_WORDS,
    LOOSE_MODIFIERS,
    RELATIONAL_NOUNS,
    words,
)

POSSESSIVES = words("its their his her")
_BEFORE_TERM = ARTICLES | POSSESSIVES | words("simply just respectively also sometimes")
_CLAUSE_STARTS = words(", : ; while whereas and but then —")
_NOT_NAMES = words("referred called known said using")
_LIST_JOINTS = words(", or and (")
_PARTICLES = words("over up out off")
_NOTATING = words("written denoted abbreviated")
_VERBAL = frozenset({tags.PARTICIPLE, tags.PAST, tags.GERUND, tags.VERB, tags.VERB_S})
_CLAUSE_ENDS = frozenset({"", tags.STOP, tags.COMMA, tags.SUBORDINATOR, tags.CONJUNCTION})
_LONGEST_SUBJECT = 14


class Reader:
    """A sentence with its phrases."""

    def __init__(self, sentence: Sentence, phrases: list[Phrase]) -> None:
        self.sentence, self.phrases = sentence, phrases
        self.word, self.tag = sentence.word, sentence.tag
        self.size = len(sentence.tokens)
        self.starting = {phrase.start: phrase for phrase in phrases}
        self.ending = {phrase.end: phrase for phrase in phrases}
        self.marked = {start: Phrase(start, end) for start, end, _ in sentence.marked}

    def where(self, choices: Collection[str]) -> list[int]:
        """The places of the given words."""
        return [at for at, token in enumerate(self.sentence.tokens) if token.lower in choices]

    def has(self, choices: Collection[str], start: int, end: int) -> bool:
        """Whether one of the given words lies from `start` up to `end`."""
        return any(self.word(index) in choices for index in range(start, end))

    def past_adverbs(self, index: int) -> int:
        """The first place from `index` on that holds no adverb."""
        while self.tag(index) == tags.ADVERB:
            index += 1
        return index

    def ends_clause(self, index: int) -> bool:
        """Whether a clause or a part of one stops before `index`."""
        return self.tag(index) in _CLAUSE_ENDS

    def is_nominal(self, phrase: Phrase) -> bool:
        """Whether the phrase ends in a noun."""
        return self.tag(phrase.end - 1) in tags.NOUNS

    def phrase_at(self, index: int) -> Phrase | None:
        """The phrase at `index`, past its article and with the complement that completes it."""
        index = self._past_determiners(index)
        return self.marked.get(index) or self._completed(self.starting.get(index), named=False)

    def with_owner(self, phrase: Phrase) -> Phrase:
        """The phrase with what it completes: "angle of repose" for its last word."""
        owner = self.ending.get(phrase.start - 1)
        completed = owner and self.phrase_at(owner.start)
        return completed if completed and completed.end == phrase.end else phrase

    def name_at(self, index: int) -> Phrase | None:
        """The name that a verb such as "called" announces at `index`, whatever its tags."""
        index = self._past_determiners(index)
        if index in self.marked:
            return self.marked[index]
        phrase = self.starting.get(index)
        if self.word(index) in {"least", "most"} and index + 1 in self.starting:
            phrase = Phrase(index, self.starting[index + 1].end)
        if phrase and phrase.end - index > 1 and self.word(index) in LOOSE_MODIFIERS:
            phrase = Phrase(index + 1, phrase.end)
        if self.word(index) in _NOT_NAMES:
            return None
        if not phrase and self.word(index).isalpha() and self.word(index) not in FUNCTION_WORDS:
            following = self.starting.get(index + 1)
            if following or self.tag(index) in _VERBAL:
                phrase = Phrase(index, following.end if following else index + 1)
        if phrase and self.tag(phrase.end) in {tags.GERUND, tags.ADJECTIVE, tags.VERB}:
            ends_name = self.ends_clause(phrase.end + 1)
            phrase = Phrase(phrase.start, phrase.end + ends_name)
        if phrase and self.word(phrase.end) in _PARTICLES and self.tag(phrase.end + 1) == tags.STOP:
            return Phrase(phrase.start, phrase.end + 1)
        return self._completed(phrase, named=True)

    def full_name(self, name: Phrase) -> Phrase | None:
        """The name with the bare noun that ends its sentence: "proof by contradiction"."""
        tail = self.starting.get(name.end + 1)
        if not tail or self.word(name.end) not in {"of", "by", "on"} or name.start in self.marked:
            return None
        if self.tag(tail.end - 1) != tags.NOUN or self.tag(tail.end) != tags.STOP:
            return None
        is_agent = self.sentence.tokens[tail.start].text.istitle()
        return (
            None if is_agent or tail.end - name.start > MOST_WORDS else Phrase(name.start, tail.end)
        )

    def names_from(self, index: int) -> Iterator[tuple[Phrase, Phrase | None]]:
        """The name at `index` and those listed with it, each with the one that it restates."""
        first = phrase = self.name_at(index)
        if phrase:
            yield phrase, None
        while phrase:
            index = phrase.end
            while self.word(index) in _LIST_JOINTS:
                index += 1
            joints = {self.word(joint) for joint in range(phrase.end, index)}
            phrase = self.name_at(index) if joints else None
            if not phrase or not self._is_list_item(phrase, joints):
                return
            restates = joints == {"(", "or"} or (
                joints == {",", "or"} and first == self._before(index)
            )
            yield phrase, first if restates else None

    def subjects(self) -> Iterator[tuple[Phrase, int]]:
        """Each phrase that opens a clause, with the place of that clause's verb."""
        for phrase in self.phrases:
            before = phrase.start - 1 - (self.word(phrase.start - 1) in ARTICLES | POSSESSIVES)
            if before < 0 or self.word(before) in _CLAUSE_STARTS:
                subject = self.phrase_at(phrase.start)
                if subject and (verb := self._verb_after(subject)):
                    yield subject, verb

    def _verb_after(self, subject: Phrase) -> int | None:
        in_aside = in_brackets = False
        for index in range(subject.end, subject.end + _LONGEST_SUBJECT):
            tag = self.tag(index)
            if in_brackets or self.word(index) == "(":
                in_brackets = self.word(index) != ")"
            elif tag == tags.COMMA and (in_aside or self._opens_aside(index, subject)):
                in_aside = not in_aside
            elif tag in tags.FINITE and self.tag(index - 1) != tags.TO:
                return None if in_aside else index
            elif (
                not in_aside and (tag == tags.RELATIVE or tag in _CLAUSE_ENDS - {tags.CONJUNCTION})
            ) or (tag == tags.CONJUNCTION and index == subject.end):
                return None
        return None

    def _opens_aside(self, comma: int, subject: Phrase) -> bool:
        gives_symbol = self.tag(comma + 1) == tags.SYMBOL or self.word(comma + 1) in _NOTATING
        return comma == subject.end or gives_symbol

    def _before(self, index: int) -> Phrase | None:
        return self.ending.get(index - 2)

    def _past_determiners(self, index: int) -> int:
        while index not in self.marked and self.word(index) in _BEFORE_TERM:
            index += 1
        return index

    def _completed(self, phrase: Phrase | None, *, named: bool) -> Phrase | None:
        if not phrase or phrase.end - phrase.start > MOST_WORDS + 1:
            return None
        complement = self.starting.get(phrase.end + 1) if self.word(phrase.end) == "of" else None
        if complement and complement.end - complement.start < MOST_WORDS:
            alone = named and phrase.end - phrase.start == 1 and self.ends_clause(complement.end)
            # Without articles, as in "economies of scale are", the two nouns are one name.
            bare = phrase.start == 0 and self.tag(complement.end) == tags.BE
            if alone or bare or singular(self.word(phrase.end - 1)) in RELATIONAL_NOUNS:
                return Phrase(phrase.start, complement.end)
        return phrase

    def _is_list_item(self, phrase: Phrase, joints: set[str]) -> bool:
        if phrase.start in self.marked:
            return True
        if self.tag(phrase.start) in _VERBAL:
            return False
        after = self.word(phrase.end)
        if "or" in joints:
            return self.ends_clause(phrase.end) or after == "of"
        if "and" in joints:
            return self.ends_clause(phrase.end) or self.word(phrase.end) == "respectively"
        return after in {",", "and", "or"} and self.word(phrase.start - 1) == ","
