import json
from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from tutorium.explanation.concepts import build_graph, draw_svg, layout

SVG = "{http://www.w3.org/2000/svg}"


def test_labels_and_definitions_stay_text():
    name = '<b id="x">&'
    source = "A tag is a mark like <SCRIPT> & \x07 so on."
    graph = build_graph(source, concepts=[name, "tag"], prerequisites=[[name, "tag"]])
    root = ElementTree.fromstring(draw_svg(graph))
    assert [text.text for text in root.iter(f"{SVG}text")] == [name, "tag"]
    assert "<SCRIPT> &" in [title.text for title in root.iter(f"{SVG}title")][1]
    assert f"{name} before tag" in root.get("aria-label")


def test_an_empty_graph_can_be_drawn():
    assert len(ElementTree.fromstring(draw_svg(build_graph("")))) == 0


@given(
    st.lists(st.text("abW ", min_size=1, max_size=45), min_size=14, max_size=14),
    st.sets(st.sampled_from(list(combinations(range(14), 2))), max_size=25),
)
def test_boxes_do_not_overlap_and_arrows_point_down(labels, pairs):
    names = [f"{index}{label}" for index, label in enumerate(labels)]
    edges = [(names[earlier], names[later]) for earlier, later in sorted(pairs)]
    drawing = json.loads(json.dumps(layout(build_graph("", concepts=names, prerequisites=edges))))
    nodes = {node["name"]: node for node in drawing["nodes"]}
    assert (len(nodes), len(drawing["edges"])) == (14, len(edges))
    for node in nodes.values():
        assert 0 <= node["x"] <= drawing["width"] - node["width"]
        assert 0 <= node["y"] <= drawing["height"] - node["height"]
    for one, two in combinations(nodes.values(), 2):
        assert any(
            one[axis] + one[size] <= two[axis] or two[axis] + two[size] <= one[axis]
            for axis, size in (("x", "width"), ("y", "height"))
        )
    for edge in drawing["edges"]:
        earlier, later = nodes[edge["earlier"]], nodes[edge["later"]]
        assert edge["points"][0][1] == earlier["y"] + earlier["height"] < later["y"]
        assert edge["points"][-1][1] == later["y"]
