"""A sentence and its faulty twin in one line: ``"2 + 2 = [4|5]"``."""

import re

from tutorium.explanation.text.markup import Sentence, read_page
from tutorium.explanation.text.stances import stances_of
from tutorium.explanation.truth.quantities import analyse_source, check_quantities
from tutorium.explanation.truth.quantities.statements import read_statements

_CHOICE = re.compile(r"\[([^][]*?)\|([^][]*?)\]")


def errors(response, source="", *, markdown=False):
    """Unless it is `markdown`, each line is a sentence."""
    sentences = read_page(response).sentences if markdown else _lines(response)
    statements = read_statements(sentences, stances_of([part.text for part in sentences]))
    return check_quantities(analyse_source(_lines(source)), statements)


def assert_only_the_twin_is_wrong(pair, source="", **options):
    assert errors(_CHOICE.sub(r"\1", pair), source, **options) == []
    assert errors(_CHOICE.sub(r"\2", pair), source, **options)


def _lines(text):
    return [Sentence(line, (0, 0)) for line in text.split("\n")]
