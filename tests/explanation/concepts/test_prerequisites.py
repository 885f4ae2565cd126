import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorium.course import load_course
from tutorium.errors import InputError
from tutorium.explanation.concepts import build_graph

CHORDS = (
    "A note is a sound with a steady pitch. An interval is the distance between two notes. "
    "A chord is a stack of intervals built from notes. A minor chord is one that sounds dark."
)
CHAIN = (("note", "interval"), ("interval", "chord"), ("chord", "minor chord"))


def test_what_a_definition_uses_comes_first_and_implied_edges_are_left_out():
    assert build_graph(CHORDS).prerequisites == CHAIN


def test_concepts_that_are_merely_neighbours_have_no_edge():
    text = "A violin is an instrument with strings. A flute is a pipe with holes."
    assert build_graph(text, concepts=["violin", "flute"]).prerequisites == ()


def test_a_name_given_in_the_next_sentence_depends_on_the_description():
    text = "A note is a sound with a steady pitch. Notes can clash. This is called dissonance."
    assert ("note", "dissonance") in build_graph(text).prerequisites


def test_the_order_that_the_author_states_wins():
    text = (
        "Before studying harmony, you must first know the interval. Harmony is the craft of "
        "joining voices. An interval is the smallest piece of harmony."
    )
    graph = build_graph(text, concepts=["harmony", "interval"])
    assert graph.prerequisites == (("interval", "harmony"),)


def test_circular_definitions_give_no_cycle():
    text = "A hen is a bird that lays an egg. An egg is the thing laid by a hen."
    assert build_graph(text, concepts=["hen", "egg"]).prerequisites == (("hen", "egg"),)


def test_a_saved_graph_comes_back_with_its_weights():
    for excerpt in load_course()[::5]:
        graph = build_graph(excerpt.text)
        assert build_graph(excerpt.text, **graph.to_dict()) == graph


def test_a_supplied_graph_is_kept_and_weighs_evenly():
    graph = build_graph(
        CHORDS, concepts=["Chords", "tuning", "note"], prerequisites=[["chord", "Note"]]
    )
    assert graph.concepts == ("Chords", "tuning", "note")
    assert graph.prerequisites == (("Chords", "note"),)
    assert {concept.weight for concept in graph.details.values()} == {1.0}
    assert graph.details["Chords"].definition.startswith("A chord is")


def test_supplied_concepts_get_derived_edges_unless_told_that_there_are_none():
    concepts = ["chord", "note", "absent"]
    assert build_graph(CHORDS, concepts=concepts).prerequisites == (("note", "chord"),)
    assert build_graph(CHORDS, concepts=concepts, prerequisites=[]).prerequisites == ()


def test_supplied_prerequisites_alone_add_their_concepts():
    graph = build_graph(CHORDS, prerequisites=[("tuning", "Chords")])
    assert graph.concepts == (*build_graph(CHORDS).concepts, "tuning")
    assert graph.prerequisites == (("tuning", "chord"),)


@pytest.mark.parametrize(
    ("concepts", "prerequisites", "message"),
    [
        (["x", "y", "z"], [["x", "y"], ["y", "z"], ["z", "x"]], "cycle: . -> . -> . -> ."),
        (["x"], [["x", "x"]], "cycle: x -> x"),
        (["x", "y"], [["x", "w"]], "unknown concept in prerequisites 'w'; choose from x, y"),
        (["x", " "], None, "empty"),
        (["x", "\u200b"], None, "empty"),
        (["x", 3], None, "must be text, not 3"),
        ("note", None, "concepts must be a list"),
        (["x", "y"], ["xy"], "pair"),
        (["x", "y"], [["x", "y", "x"]], "pair"),
        (["x" * 121], None, "longer than 120 characters"),
        ([f"c{n}" for n in range(201)], None, "201 concepts .* limit of 200"),
        (["x", "y"], [["x", "y"]] * 2001, "2,001 prerequisites .* limit of 2,000"),
        (None, [[f"a{n}", f"b{n}"] for n in range(150)], "concepts .* limit of 200"),
    ],
)
def test_a_bad_graph_is_refused_with_its_cause(concepts, prerequisites, message):
    with pytest.raises(InputError, match=message):
        build_graph(CHORDS, concepts=concepts, prerequisites=prerequisites)


NAMES = st.sampled_from(["note", "chord", "minor chord", "scale", "tone"])
FRAMES = st.sampled_from(["A {} is a part of a {}.", "A {} builds on a {}.", "A {} has a {}."])


@given(st.lists(st.builds(str.format, FRAMES, NAMES, NAMES), max_size=12))
def test_derived_edges_never_have_a_cycle(sentences):
    edges = set(build_graph(" ".join(sentences)).prerequisites)
    while edges:
        later = {edge[1] for edge in edges}
        from_roots = {edge for edge in edges if edge[0] not in later}
        assert from_roots
        edges -= from_roots
