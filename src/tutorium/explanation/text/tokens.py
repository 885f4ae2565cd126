"""The one tokenizer. Metrics count its words, concepts join them, and checks read its numbers."""

import re
from collections.abc import Iterator

_PIECE = re.compile(
    r"""(?P<sign>\d+(?::\d+)+|\d+(?:\.\d+){2,}|\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}|0[xb][\da-fA-F]+
        |\d+(?:\.\d+)?_\w+|\d+\.\d+[a-df-z]\b(?<=\d\d\.\d\d.)|\d{3}0s\b
        |==|!=|[-+*/]=|//|->|=>|\.\.\.|°[CF]\b)
    |(?P<number>(?:\d{1,3}(?:,\d{3}){1,9}(?!\d)|\d{1,3}(?:\ 000){1,9}(?!\d)|\d+)(?:\.\d+)?
        (?:[eE][-+]?\d{1,3}\b)?|(?<![\w.])\.\d+)
    |(?P<word>[^\W\d_](?:[^\W_]|[\u0300-\u036f])*
        (?:_(?:\([^()]{1,20}\)|\d+|[^\W_]+(?:,\ ?(?:max|min)\b)?(?:_[^\W_]+)*))?
        (?:['’](?:[stdm]|re|ve|ll)\b|'*))
    |\S""",
    re.VERBOSE,
)


def pieces(text: str) -> Iterator[re.Match[str]]:
    """Each `word`, `number` and other sign, by `lastgroup`. Times and dates are signs."""
    return _PIECE.finditer(text)


def tokens(text: str) -> list[str]:
    """The lower-case words and numbers of `text`."""
    found = (piece[0] for piece in pieces(text.lower()))
    return [piece for piece in found if piece.isalnum() or any(map(str.isalnum, piece))]
