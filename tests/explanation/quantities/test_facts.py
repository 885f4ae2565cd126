import pytest

from tests.explanation.quantities.pairs import assert_only_the_twin_is_wrong, certain, errors
from tutorium.explanation.quantities import CERTAIN

SOURCE = """Dry air is 78.1% nitrogen and 20.9% oxygen by volume.
The Harbour Bridge opened on 19 March 1932 and carries eight lanes of traffic.
Its steel arch spans 503 metres.
A hive shelters thousands of workers.
A baker sells 40 loaves at $3 but 55 loaves at $2."""


@pytest.mark.parametrize(
    "pair",
    [
        "By volume, dry air is [78.1|71.8]% nitrogen.",
        "Air is [78.1% nitrogen and 20.9% oxygen|20.9% nitrogen and 78.1% oxygen].",
        "So 200 litres of dry air hold [41.8|51.8] litres of oxygen.",
        "The Harbour Bridge opened in March [1932|1923].",
        "The Harbour Bridge opened on 19 [March|June] 1932.",
        "Since 1932 the bridge carries [eight|six] lanes of traffic.",
        "The steel arch spans 503 [metres|feet].",
        "The steel arch spans [1,650 feet|530 metres].",
        "A hive shelters [thousands|millions] of workers.",
    ],
)
def test_a_changed_fact_is_found(pair):
    assert_only_the_twin_is_wrong(pair, SOURCE)


@pytest.mark.parametrize(
    "response",
    [
        "Dry air is about 80% nitrogen.",
        "Dry air is 78% nitrogen and 21% oxygen.",
        "Dry air is 78.08% nitrogen.",
        "The steel arch spans more than 500 metres, or half a kilometre.",
        "Suppose a planet's atmosphere is 95% carbon dioxide.",
        "Imagine a footbridge that spans 20 metres.",
        "Many think that air is 78.1% oxygen.\nThat is wrong.",
        "A florist sells 12 roses at $5.",
    ],
)
def test_rounding_bounds_and_new_examples_are_left_alone(response):
    assert errors(response, SOURCE) == []


def test_a_doubtful_value_is_handed_on_with_its_source_sentence():
    [error] = errors("It has six lanes.", SOURCE)
    assert error.confidence < CERTAIN
    assert error.source_sentence == 1


def test_a_response_may_not_change_its_own_value():
    first = "The old water tank holds 300 litres of rain.\nIt stands by the shed.\n"
    assert certain(first + "The old water tank holds 300 litres of rain.") == []
    assert certain(first + "The old water tank holds 400 litres of rain.")[0].sentence == 2


def test_quoting_the_source_is_no_error_of_the_response():
    assert errors("Here 6 × 7 = 43.", "Here 6 × 7 = 43.") == []
