from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorium.explanation.concepts import build_graph


def spans(concept, text, source=""):
    graph = build_graph(source, concepts=[concept])
    return [text[mention.start : mention.end] for mention in graph.mentions(text)]


@pytest.mark.parametrize(
    ("concept", "written"),
    [
        ("force", "FORCES"),
        ("forces", "Force"),
        ("frequency", "frequencies"),
        ("vertex", "vertices"),
        ("children", "child"),
        ("mitochondria", "mitochondrion"),
        ("stoma", "stomata"),
        ("hypothesis", "hypotheses"),
        ("basis", "bases"),
        ("half-life", "half lives"),
        ("half life", "half‑life"),
        ("datacenter", "data centres"),
        ("data set", "dataset"),
        ("ionisation energy", "ionization\nenergy"),
        ("colour", "colors"),
        ("Schrödinger equation", "Schrodinger equation"),
        ("Ohm's law", "Ohm’s Law"),
        ("Ohm's law", "Ohms law"),
        ("Bayes' theorem", "Bayes's theorem"),
        ("angle of incidence", "angles of incidence"),
        ("angle of incidence", "incidence angle"),
        ("centre of mass", "center of the mass"),
        ("net force", "net** force"),
        ("encrypt", "encrypted"),
        ("C++", "c++"),
        ("C#", "C#"),
        ("A* search", "A* search"),
        ("P(n,k)", "P(n, k)"),
        ("F = ma", "F=ma"),
        ("H2O", "H₂O"),
        ("CPU", "CPUs"),
        ("CPUs", "cpu"),
        ("pH", "pH"),
        ("RAM", "ram"),
        ("WHO", "WHO"),
    ],
)
def test_a_concept_is_found_in_its_other_forms(concept, written):
    assert spans(concept, f"Take “{written}”, then stop.") == [written]


@pytest.mark.parametrize(
    ("concept", "text"),
    [
        ("ion", "a motion of ionic lions"),
        ("mass", "massive"),
        ("set", "setting"),
        ("atom", "a tom cat"),
        ("inelastic", "in elastic collisions"),
        ("polar", "non-polar"),
        ("C", "C++ and C#"),
        ("C++", "C"),
        ("P(n,k)", "P(n, j)"),
        ("WHO", "those who know"),
        ("physics", "physic"),
        ("net force", "the net. Force it"),
        ("net force", "net\n\nforce"),
        ("net force", "- net\n- force"),
    ],
)
def test_a_lookalike_is_no_mention(concept, text):
    assert spans(concept, text) == []


def test_a_possessive_is_a_mention():
    assert spans("cell", "the cell's wall and the cells' walls") == ["cell", "cells"]


def test_an_acronym_counts_only_where_the_source_defines_it():
    source = "Programs run from random access memory (RAM)."
    assert spans("random access memory", "Add RAM.", source) == ["RAM"]
    assert spans("RAM", "Add random-access memory.", source) == ["random-access memory"]
    assert spans("random access memory", "Add RAM.") == []


def test_a_concept_inside_a_longer_one_is_marked():
    graph = build_graph("", concepts=["force", "net", "net force"])
    found = [(m.concept, m.start, m.nested) for m in graph.mentions("A net force is a force.")]
    assert found == [
        ("net force", 2, False),
        ("net", 2, True),
        ("force", 6, True),
        ("force", 17, False),
    ]


NAMES = st.text(min_size=1, max_size=20).filter(lambda name: any(map(str.isalnum, name)))


@given(NAMES)
def test_every_concept_finds_its_own_name(name):
    graph = build_graph("", concepts=[name])
    assert graph.mentions(graph.concepts[0])


@given(st.lists(st.sampled_from(["net", "force", "Forces", "-", "*", " ", "\n", "'s", "é"])))
def test_mentions_are_ordered_spans_of_the_text(pieces):
    text = "".join(pieces)
    mentions = build_graph("", concepts=["force", "net force"]).mentions(text)
    assert all(text[m.start : m.end].lower().endswith(("force", "forces")) for m in mentions)
    assert all(one.start <= two.start for one, two in pairwise(mentions))
