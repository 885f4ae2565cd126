"""Leaving out what teaches nothing, whatever the format."""

from tutorium.course.cleaning.fractions import with_plain_fractions
from tutorium.course.cleaning.leftovers import (
    with_marked_symbols,
    without_empty_headings,
    without_lead_ins,
)
from tutorium.course.cleaning.listings import with_tidy_listings
from tutorium.course.cleaning.notices import without_notices
from tutorium.course.cleaning.opening import (
    without_contents,
    without_listed_headings,
    without_title_page,
)
from tutorium.course.cleaning.sections import without_apparatus
from tutorium.course.cleaning.slides import tidy_slides
from tutorium.course.document import Document


def clean(document: Document) -> None:
    document.blocks = list(without_lead_ins(document))
    if document.is_slides:
        tidy_slides(document)
    for step in (
        without_apparatus,
        without_contents,
        without_listed_headings,
        without_notices,
        without_lead_ins,
        with_tidy_listings,
        without_title_page,
        without_empty_headings,
        with_marked_symbols,
        with_plain_fractions,
    ):
        document.blocks = list(step(document))
