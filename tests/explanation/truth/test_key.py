import json

import numpy as np
import pytest

from tests.explanation.fakes import fake_models
from tests.explanation.texts import GOOD, SOURCE
from tutorium.course import load_course
from tutorium.errors import InputError
from tutorium.explanation import Grader, limits

KEY = {"facts": ["Thick copper cables warm slowly."], "misconceptions": ["Thin cables stay cold."]}
GRADER = Grader(fake_models())


def test_a_key_catches_what_the_passage_does_not_state():
    response = f"{GOOD} Thick copper cables never warm slowly."
    alone, keyed = GRADER.grade(SOURCE, response), GRADER.grade(SOURCE, response, key=KEY)
    assert (alone.evidence, alone.guards["truth"]) == ("passage", 1)
    assert keyed.evidence == "key"
    assert keyed.findings[0].sentence == "Thick copper cables never warm slowly."


@pytest.mark.parametrize(
    "spelling",
    [
        json.dumps(KEY),
        {name.title(): [f" {text} ", text, ""] for name, [text] in KEY.items()},
        {name: np.array(texts, object) for name, texts in KEY.items()},
    ],
)
def test_a_key_reads_the_same_as_tables_store_it(spelling):
    assert GRADER.grade(SOURCE, GOOD, key=spelling) == GRADER.grade(SOURCE, GOOD, key=KEY)


@pytest.mark.parametrize("key", [{}, {"facts": None, "misconceptions": None}, {"facts": []}])
def test_a_key_that_states_nothing_is_no_key(key):
    assert GRADER.grade(SOURCE, GOOD, key=key) == GRADER.grade(SOURCE, GOOD)


@pytest.mark.parametrize("part", KEY)
def test_half_a_key_is_used(part):
    assert GRADER.grade(SOURCE, GOOD, key={part: KEY[part]}).evidence == "key"


@pytest.mark.parametrize(
    "key",
    [
        "a key",
        ["Ice melts."],
        {"facts": "Ice melts."},
        {"fact": ["Ice melts."]},
        {"facts": [3]},
        {"facts": ["Ice melts."] * (limits.MAX_KEY_STATEMENTS + 1)},
    ],
)
def test_a_malformed_key_is_refused(key):
    with pytest.raises(InputError, match="key"):
        GRADER.grade(SOURCE, GOOD, key=key)


def test_every_bundled_passage_has_a_key():
    for excerpt in load_course():
        assert len(excerpt.key.facts) >= 16
        assert len(excerpt.key.misconceptions) >= 12
