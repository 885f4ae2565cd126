"""Single blocks that teach nothing: captions, credits, bare links and legal notices."""

import re
from collections import Counter
from collections.abc import Iterator

from tutorium.course import prose
from tutorium.course.cleaning.signs import (
    LEGAL,
    LINK,
    is_caption,
    is_cited_work,
)
from tutorium.course.document import Block, BlockKind, Document, Reason

_SITE = re.compile(r"https?://|\w\.(?:com|org|edu)\b")
_CREDIT = re.compile(
    r"\W*(?:(?:image|photo|picture|figure)s? ?(?:source|credit|by|from|courtesy|:)|source:|credit:"
    r"|adapted from |produced by (?-i:[A-Z])|doi:)",
    re.I,
)
_INSTITUTION = re.compile(r"\b(?:Universit|Institut|Department|College|School of|Laborator)")
_MOST_NOTICE_WORDS = 150


def without_notices(document: Document) -> Iterator[Block]:
    counts = Counter(block.text for block in document.blocks if block.words < 30)
    for block in document.blocks:
        is_text = block.is_running_text or block.kind is BlockKind.HEADING
        if is_text and counts[block.text] > 2 and _SITE.search(block.text):  # opens each chapter
            document.leave_out_blocks(Reason.BOILERPLATE, [block])
        elif is_text and (reason := notice(block)):
            document.leave_out_blocks(reason, [block])
        else:
            yield block


def notice(block: Block) -> Reason | None:
    text = block.text
    if block.words > _MOST_NOTICE_WORDS or len(text) > 20 * _MOST_NOTICE_WORDS:
        return None
    if is_caption(text):
        return Reason.FIGURE
    if LEGAL.search(text):
        return Reason.BOILERPLATE
    if len(_INSTITUTION.findall(text)) > 1 and not prose.reads_as_prose(text):
        return Reason.BOILERPLATE
    links = len(LINK.findall(text))
    if links and len(prose.plain_words(LINK.sub("", text))) <= 2 * links:
        return Reason.REFERENCES
    is_credit = _CREDIT.match(text) and block.words < 15 and block.kind is BlockKind.PARAGRAPH
    if is_cited_work(text) or (is_credit and (links or not prose.reads_as_prose(text, 5))):
        return Reason.REFERENCES
    return None if re.search(r"\w", text) else Reason.FIGURE
