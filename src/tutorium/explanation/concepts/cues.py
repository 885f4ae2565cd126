"""The constructions with which English prose defines a term, or gives it a second name."""

import re
from collections.abc import Iterator, Sequence

from tutorium.explanation.concepts.phrases import Phrase
from tutorium.explanation.text.wordlists import FUNCTION_WORDS

TO_LEARN = r"(?:before|to) (?:\w+ ){0,2}(?:understand|learn|study|grasp|defin|discuss)\w*"

_ARTICLE = "(?: an?| the| its| their)?"
_NAMING = (
    r" (?:called|termed|named|said to \w+|the term|(?:concept|notion) of|mean by|by the name of"
    r"|call(?:s|ing)? (?:it|them|this|these)|(?:what|which|that)(?: \w+){1,3} calls?"
    r"|(?:known|referred to|spoken of|abbreviated|classified|refer to(?: \S+){1,6})(?: \w+ly)? as"
    r"|we(?: \w+)? (?:define|say(?: \S+){1,8} (?:is|are))|\( or)"
)
_KINDS = r" (?:(?:kinds|types|forms)(?: \w+){0,4} [:,]|divided into)"
_LIST_GOES_ON = r"(?: \S+){1,9} (?:,|and|or)(?:(?: \w+){0,5} (?:an?|the))?"
_CLAUSE = rf"(?:^| [,:;]| and| while| whereas| but){_ARTICLE}"
# Between a subject and its verb: "the range of a function", "its gradient, g,".
_ASIDE = r"(?: (?:of|in|on|for)(?: [\w'-]+){1,4}?)?(?: ,(?: \S+){1,6} ,| \([^()]*\))?"
_EXPLAINS = (
    r" (?:(?:is|are|may be|can be)(?: \w+)? defined|means|refers? to|denotes|describes|measures"
    r"|(?:states|holds|says|asserts|postulates) that|tells|consists? of|expresses|equals"
    r"|(?:occurs?|arises|exists|takes place) when)"
)
# In tags, a noun phrase that goes on to narrow its noun.
_DESCRIPTION = r"(?:[D#]D?[AJNSEGC,]*|[JNE]*[NS](?:C[JN]*[NS])?)(?:[REGTDU]|P[^VBM]*(?:[,.:)RT]|$))"
_SUBJECT_ENDS = r"(?:P[DJNS$#]+)*(?:,[^,]+,|\([^)]*\))?"

_CALLING = r" (?:we|us)(?: \w+)? (?:call|term)(?: \S+){1,6}"

# The words before the term, the words after it, and the tags after it.
_CONSTRUCTIONS = [
    (name, re.compile(f"{before}$"), re.compile(after), re.compile(tags))
    for name, before, after, tags in (
        ("named", rf"{_NAMING}(?: simply)?{_ARTICLE}", "", ""),
        ("named", f"{_CALLING}(?<! of)", "", "[.,CR]"),
        ("named", rf"{_CALLING}(?: and(?: \S+){{1,6}})? (?:an?|the)", "", ""),
        ("named", "", r" [(,] (?:also|sometimes) (?:called|known as)", ""),
        ("named", " (?:is|are)(?: an?)?", " (?:if|iff) ", ""),
        ("goal", f" {TO_LEARN}{_ARTICLE}", "", ","),
        ("listed", rf"(?:{_NAMING}|{_KINDS}){_LIST_GOES_ON}", "", "[,.()C]"),
        ("listed", _KINDS + _ARTICLE, "", "[,(C]"),
        ("described", _CLAUSE, _ASIDE + _EXPLAINS, ""),
        ("described", _CLAUSE, rf"{_ASIDE} (?:is|are) ", f"{_SUBJECT_ENDS}BA?(?:R|{_DESCRIPTION})"),
        (
            "described",
            "^ an? .* (?:is|has(?: an?| the)?)",
            r"(?: in(?: \S+){1,4})? (?:when|if) ",
            "",
        ),
        ("described", "(?:^| and) to", " (?:is|means) to ", ""),
        ("subject", f"^{_ARTICLE}", "", f"{_SUBJECT_ENDS}[BV]"),
        ("generic", "^ an?", "", "[BV]"),
        ("restated", "", r" [,(] (?:which (?:is|are|means)|in which|meaning|that is|i\.e\.) ", ""),
        ("qualified", "", " , (?:which|who|where) ", ""),
        ("glossed", "", "", f"[,(:]{_DESCRIPTION}"),
        ("bracketed", r" \(", "", r"\)"),
        ("concluded", rf"(?:^ this|^ that| it)(?: \w+)? is{_ARTICLE}", "", "[.,)]"),
        ("concluded", r"(?: \S+){4} (?:is|are) (?:the|its)", "", "[.,]"),
    )
]
_SECOND_NAME = re.compile(r"[(,] (?:or|(?:also|sometimes) (?:called|known as))(?: an?| the)?")


def cues_of(phrase: Phrase) -> list[str]:
    """The names of the constructions that it stands in."""
    before, after = ("".join(f" {x}" for x in side) for side in (phrase.before, phrase.after))
    return [
        name
        for name, leads, follows, tags in _CONSTRUCTIONS
        if tags.match(phrase.sentence.tags, phrase.end)
        and follows.match(after)
        and leads.search(before)
    ]


def second_names(phrases: Sequence[Phrase]) -> Iterator[tuple[Phrase, Phrase]]:
    """Of one sentence: "X (or Y)", "X, also called Y," and "random access memory (RAM)"."""
    for first in (x for x in phrases if x.after[:1] in (["("], [","])):
        for second in (x for x in phrases if x.start > first.end and x.after[:1] in ([")"], [","])):
            between = " ".join(first.sentence.lower[first.end : second.start])
            if between == "(":
                if _abbreviates(second.text, first.text) or _abbreviates(first.text, second.text):
                    yield first, second
            elif _SECOND_NAME.fullmatch(between) and "," not in first.before[-2:]:  # not a list
                yield first, second


def _abbreviates(short: str, long: str) -> bool:
    """Whether the letters of `short` occur in order in `long`, and start each of its words."""
    letters = [letter.lower() for letter in short.removesuffix("s") if letter.isalnum()]
    if not any(map(str.isupper, short[1:])) or len(long) <= len(short):
        return False
    in_long, in_short = iter(long.lower()), iter(letters)
    return (
        long[0].lower() == letters[0]
        and all(letter in in_long for letter in letters)
        and all(part[0] in in_short for part in long.lower().split() if part not in FUNCTION_WORDS)
    )
