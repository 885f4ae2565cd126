import json
import os
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorium.course import load_course
from tutorium.explanation.concepts import build_graph

GLACIERS = """A glacier is a mass of ice that moves under its own weight. The snow that survives a
summer and is pressed into grains is called firn. A glacier loses ice by melting and by breaking,
and this loss is known as ablation. The equilibrium line is the height at which snowfall balances
ablation.

Suppose a hiker leaves a rucksack on the ice in 1990. After 30 years the rucksack may lie 600 m
further down the valley."""
# Ordinary prose around a construction, so that the term has to win its place.
FILLER = " Water flows downhill. Rivers carry water to the sea. The sea feeds clouds and rivers."


@pytest.mark.parametrize(
    ("sentence", "terms"),
    [
        ("The land between two bends is called a spur.", ["spur"]),
        ("Such lakes are termed oxbows, or mortlakes, by some.", ["oxbows", "mortlakes"]),
        ("This ridge is often referred to as the drainage boundary.", ["drainage boundary"]),
        ("A stream that never dries is said to be perennial.", ["perennial"]),
        ("We call this quantity discharge.", ["discharge"]),
        ("We call the upper end the head and the lower end the mouth.", ["head", "mouth"]),
        ("The steepest slope is what we call the angle of repose.", ["angle of repose"]),
        ("We say that the channel is braided.", ["braided"]),
        ("A stream is ephemeral if it flows only after rain.", ["ephemeral"]),
        ("A levee is a bank of silt along a channel.", ["levee"]),
        ("Its gradient, g, is the drop in height over a mile.", ["gradient"]),
        ("Saltation refers to grains hopping along the bed.", ["saltation"]),
        ("Floods leave alluvium, a deposit that feeds crops.", ["alluvium"]),
        ("It ends in an estuary, which is a mouth open to the tide.", ["estuary"]),
        ("To dredge is to scoop mud from the bed.", ["dredge"]),
        ("Most grains travel as **bed load** in winter.", ["bed load"]),
        ("Hack's law states that long streams drain wide basins.", ["Hack's law"]),
        ("Labs report total dissolved solids (TDS) weekly.", ["total dissolved solids", "TDS"]),
        ("A simple delta is a fan with one channel.", ["simple delta"]),
        ("Such a fan is spoken of as a bajada.", ["bajada"]),
        ("This mud goes by the name of loess.", ["loess"]),
        ("This is what geographers mean by relief.", ["relief"]),
        ("We shall term these hollows potholes.", ["potholes"]),
        ("Porosity may be defined as the share of empty space.", ["porosity"]),
        ("Avulsion takes place when a channel jumps its bank.", ["avulsion"]),
        ("The former is called the stoss, the latter the lee.", ["stoss"]),
        ("Sheet wash is a film that runs over bare ground.", ["sheet wash"]),
        ("This is called capture by erosion.", ["capture"]),
        (
            "Open lakes are called exorheic. Endorheic lakes turn salty.",
            ["exorheic", "endorheic lakes"],
        ),
    ],
)
def test_a_defined_term_outweighs_the_words_around_it(sentence, terms):
    graph = build_graph(sentence + FILLER)
    assert set(terms) <= set(graph.concepts)
    assert graph.details[terms[0]].weight >= 0.25


@pytest.mark.parametrize(
    ("sentence", "term"),
    [
        ("By sinuosity we mean the ratio of two lengths.", "sinuosity"),
        ("Wells tap a layer of wet rock (aquifer) far below.", "aquifer"),
        ("There are two kinds of flow: laminar and turbulent.", "laminar"),
        ("Basins are hydraulically connected iff they share a table.", "hydraulically connected"),
        ("Rocks which let nothing through are impermeable.", "impermeable"),
        ("This process, corrasion, deepens the bed.", "corrasion"),
    ],
)
def test_a_term_is_found_in_a_rarer_construction(sentence, term):
    assert term in build_graph(sentence + FILLER).concepts


def test_a_concept_carries_its_defining_sentence():
    details = build_graph(GLACIERS).details
    assert details["firn"].definition == (
        "The snow that survives a summer and is pressed into grains is called firn."
    )
    assert build_graph(GLACIERS, concepts=["ice"]).details["ice"].definition is None


def test_verbs_general_words_and_the_props_of_an_example_are_no_concepts():
    concepts = set(build_graph(GLACIERS).concepts)
    assert {"glacier", "firn", "ablation", "equilibrium line"} <= concepts
    assert not concepts & {"hiker", "rucksack", "valley", "years", "moves", "balances", "summer"}


def test_a_word_that_fills_an_example_is_no_concept():
    text = (
        "Opportunity cost is the value of what is given up. Suppose a worker can make 6 shirts or "
        "3 bicycles. Then a bicycle costs 2 shirts. Bicycles are dear there. Next door a bicycle "
        "costs 1 shirt, so its opportunity cost is lower."
    )
    concepts = set(build_graph(text).concepts)
    assert "opportunity cost" in concepts
    assert not concepts & {"bicycle", "shirt"}


def test_an_everyday_word_is_no_concept_for_being_repeated():
    for excerpt in load_course():
        if excerpt.text.count("business") > 1:
            assert "business" not in build_graph(excerpt.text).concepts, excerpt.id


def test_everyday_words_are_concepts_where_the_author_says_to_learn_them():
    graph = build_graph(
        "Before studying power, you must first grasp the concept of work. Joule's rule states that "
        "the power of an engine equals its work divided by the time taken."
    )
    assert ("work", "power") in graph.prerequisites
    assert not {"studying power", "first grasp", "concept of work"} & set(graph.concepts)


def test_filing_a_thing_under_a_term_does_not_make_it_the_equal_of_the_term():
    graph = build_graph("A mineral is a solid with a regular structure. Quartz is a mineral.")
    assert graph.details["quartz"].weight < graph.details["mineral"].weight / 2


def test_calling_a_function_names_no_term():
    graph = build_graph("We call the print function twice. It shows the sum.")
    assert not any(concept.definition for concept in graph.details.values())


def test_a_second_name_counts_for_both_and_weighs_little():
    graph = build_graph("A bend that is cut off is called an oxbow lake (or billabong)." + FILLER)
    assert graph.details["billabong"].weight < 0.2 < graph.details["oxbow lake"].weight
    assert {m.concept for m in graph.mentions("two billabongs")} == {"oxbow lake", "billabong"}


@pytest.mark.parametrize(
    "debris",
    [
        "```python\n# A widget is a thing that draws widgets.\nwidget = Widget()\n```",
        "<!-- A widget is a thing that draws widgets. -->",
        "![A widget is a thing that draws widgets](widget.png){width=40%}",
        "$$w_{ij} = \\frac{\\omega_i}{\\omega_j}$$",
        "https://example.org/widget/widget.html",
    ],
)
def test_code_comments_figures_and_formulas_add_no_concepts(debris):
    assert build_graph(f"{GLACIERS}\n\n{debris}").concepts == build_graph(GLACIERS).concepts


def test_line_endings_and_wrapping_change_nothing():
    unwrapped = "\n\n".join(" ".join(part.split()) for part in GLACIERS.split("\n\n"))
    assert build_graph(GLACIERS.replace("\n", "\r\n")) == build_graph(unwrapped)


def test_accents_stored_apart_from_their_letters_change_nothing():
    text = "A névé is a field of old snow. A glacier starts below its névé."
    assert "névé" in build_graph(text).concepts
    assert build_graph(unicodedata.normalize("NFD", text)).to_dict() == build_graph(text).to_dict()


def test_a_running_header_counts_once():
    once = build_graph(f"{GLACIERS}\n\nAlpine Field Guide")
    assert build_graph(GLACIERS + "\n\nAlpine Field Guide" * 9) == once


@pytest.mark.parametrize("text", ["", " \n", "1 2 3", "It is so.", "#", "| |"])
def test_a_text_without_nouns_has_no_concepts(text):
    assert build_graph(text).to_dict() == {"concepts": [], "prerequisites": []}


def test_the_bundled_course_gets_small_graphs_of_words_that_it_contains():
    course = load_course()[::4]
    graphs = [build_graph(excerpt.text) for excerpt in course]
    assert 5 <= sum(len(graph.concepts) for graph in graphs) / len(graphs) <= 12
    for excerpt, graph in zip(course, graphs, strict=True):
        assert {m.concept for m in graph.mentions(excerpt.text)} == set(graph.concepts), excerpt.id


def test_a_long_source_has_a_bounded_graph():
    text = "\n\n".join(excerpt.text for excerpt in load_course()[:20])
    assert len(build_graph(text).concepts) == 40


def test_the_graph_does_not_depend_on_the_hash_seed():
    program = (
        "import json, sys; from tutorium.explanation.concepts import build_graph, draw_svg\n"
        "for text in json.load(sys.stdin):\n"
        "    g = build_graph(text); print(ascii((g, g.mentions(text), draw_svg(g))))"
    )
    outputs = {
        subprocess.run(
            [sys.executable, "-c", program],
            input=json.dumps([excerpt.text for excerpt in load_course()[:20]]),
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


PIECES = (
    "a an the is are called we call say to of and or which that by mean term known as so-called "
    "rock Rocks law Hack's melting porous RAM x 3 , . : ; ( ) ** * _ ` \" ' $ # - — | 's é ß ²"
)
PROSE = st.lists(st.sampled_from([*PIECES.split(), "\n", "\n\n"]), max_size=60)


@given(st.one_of(st.text(), PROSE.map(" ".join), PROSE.map("".join)))
def test_any_text_gives_a_graph_that_can_be_supplied_again(text):
    graph = build_graph(text)
    assert all(0 < concept.weight <= 1 for concept in graph.details.values())
    assert build_graph(text, **graph.to_dict()) == graph
