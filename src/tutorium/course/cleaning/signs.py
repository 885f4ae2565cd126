"""How links, citations, captions, contents and legal notices look."""

import re

from tutorium.course import prose

LINK = re.compile(r"(?:https?://|www\.|\bdoi: ?)\S+|\b[\w.+-]{1,64}@[\w-]+\.[\w.]+", re.I)
YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b")
CITATION_SIGN = re.compile(
    r"\bet al\b|\bpp?\. ?\d|\bdoi\b|arxiv|\bISBN|\b\d+ ?\(\d+\)[:,]|\bvol\. ?\d|\d:\d+[-–]\d", re.I
)
CONTENTS_LINE = re.compile(r"(?:\. ?){5}\s*(?:\d+|[ivx]+)\b")
LEGAL = re.compile(
    r"all rights reserved|(?:©|copyright) ?(?:©|\(c\)|c )? ?(?:19|20)\d\d|^©|\bISBN[ :-]+\d"
    r"|\b(?:this|these) (?:[\w-]+ ){1,3}(?:is|are) (?:\w+ ){0,2}(?:licen[cs]ed|distributed) under"
    r"|(?:th(?:is|ese) (?:work|book|material|slide|note|lesson|article|document)|please retain)"
    r".{0,250}(?:creative commons|\bCC[- ]BY\b)|for correspondence|corresponding author"
    r"|intentionally left blank|^permission is (?:hereby )?granted",
    re.I,
)
_HEADING_NUMBER = re.compile(
    r"^(?:(?:\d\d?|[A-Z](?=\.\d))(?:\.\d+)+\.? +|\d\d?[.)]? +(?=[A-Z])"
    r"|(?i:chapter) [\dIVXL]+[.:]? +|(?i:appendix) [A-Z\d][.:]? +)"
)
_ENTRY_START = re.compile(r"(?:- )?(?:\[\d+\] +\**[A-Z]|[A-Z][\w-]+, [A-Z]\.[ ,A-Z])")
_CAPTION = re.compile(
    r"\**(?:Figure|Fig\.|FIGURE|Plate) ?[A-Z]?\d+(?:[.-]\d+)*\**(?:[.:|]| [–—-]|$| [A-Z])(?!\d)"
)


def unnumbered(heading: str) -> str:
    return _HEADING_NUMBER.sub("", heading)


def is_contents_line(text: str) -> bool:
    ends = [found.end() for found in CONTENTS_LINE.finditer(text)]
    return len(ends) > 2 or len(text) in ends


def is_caption(text: str) -> bool:
    return bool(_CAPTION.match(text))


def is_cited_work(text: str) -> bool:
    if len(text) > 1000 or not YEAR.search(text):
        return False
    signs = len(CITATION_SIGN.findall(text))
    return bool(_ENTRY_START.match(text)) or (
        signs > 1 and not prose.reads_as_prose(text.rstrip("."))
    )
