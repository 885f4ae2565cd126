"""The little English that the checks need: function words, number words and stems."""

from collections.abc import Iterable
from functools import lru_cache


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PREPOSITIONS = word_set(
    "of in on at to by for from with without into onto over under per between among across "
    "through after before during than about around against along above below within near"
)
FUNCTION_WORDS = PREPOSITIONS | word_set(
    "a an the and or but so if as is are was were be been being am it its this that these those "
    "there here we you he she they i me us him her them my our your his their has have had do "
    "does did not no nor can could will would shall should may might must which who whom whose "
    "what when where while why how then thus hence also just only very each every any all some "
    "such up down out off because since too yet still now again both either other others another "
    "more most less least exactly roughly nearly almost approximately always get gets got let "
    "say says said like s t e g eg ie etc vs"
)

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
CARDINALS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)
}
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
SCALES = {
    "dozen": 12.0, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9,
    "trillion": 1e12,
}  # fmt: skip
DENOMINATORS = {word: value for word, value in ORDINALS.items() if value > 2} | {
    "half": 2, "halve": 2, "quarter": 4, "hundredth": 100, "thousandth": 1000,
    "millionth": 1_000_000,
}  # fmt: skip
ROUGHLY = word_set("about around roughly approximately nearly almost some approx ~ ≈")


@lru_cache(20_000)
def stem(word: str) -> str:
    """Enough of a word for its inflections to meet."""
    word = word.lower().replace("sulph", "sulf").removesuffix("'")
    for ending in ("ies", "ing", "ed", "es", "s", "e", "y"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            return word[: -len(ending)][:8]
    return word[:8]


def content_stems(words: Iterable[str]) -> frozenset[str]:
    return frozenset(stem(w) for w in words if w.isalpha() and w.lower() not in FUNCTION_WORDS)
