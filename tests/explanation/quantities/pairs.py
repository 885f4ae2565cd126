"""A sentence and its faulty twin in one line: ``"2 + 2 = [4|5]"``."""

import re

from tutorium.explanation.quantities import CERTAIN, analyse_source, check_quantities

_CHOICE = re.compile(r"\[(.*?)\|(.*?)\]")


def errors(response, source=""):
    return check_quantities(analyse_source(source.split("\n")), response.split("\n"))


def certain(response, source=""):
    return [error for error in errors(response, source) if error.confidence >= CERTAIN]


def assert_only_the_twin_is_wrong(pair, source=""):
    assert certain(_CHOICE.sub(r"\1", pair), source) == []
    assert certain(_CHOICE.sub(r"\2", pair), source)
