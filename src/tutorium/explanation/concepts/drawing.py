"""A concept graph in layers, prerequisites at the top: as coordinates and as SVG."""

import html
import textwrap
from graphlib import TopologicalSorter
from statistics import fmean
from typing import TypedDict

from tutorium.explanation.concepts.constants import (
    ARROW,
    CHARACTER_WIDTH,
    FONT_SIZE,
    GAP,
    LINE_HEIGHT,
    LINE_LENGTH,
    MARGIN,
    MOST_IN_ROW,
    PADDING,
    ROW_GAP,
)
from tutorium.explanation.concepts.graph import ConceptGraph


class Node(TypedDict):
    """A box whose top left corner is (x, y); `lines` is its name, wrapped."""

    name: str
    lines: list[str]
    x: float
    y: float
    width: float
    height: float
    layer: int
    weight: float
    defined: bool


class Edge(TypedDict):
    """`points` are [x, y] pairs from the earlier box to the later, around the boxes between."""

    earlier: str
    later: str
    points: list[list[float]]


class Layout(TypedDict):
    """A drawing in pixels, for 13-pixel text. It can be sent as JSON."""

    width: float
    height: float
    nodes: list[Node]
    edges: list[Edge]


# A place in a row holds a concept, or the lane of an edge that passes through.
_Slot = str | tuple[str, str]


def layout(graph: ConceptGraph) -> Layout:
    """Boxes and lines such that every prerequisite is above what depends on it."""
    layers = _layers(graph)
    nodes = {name: _node(graph, name, layer) for name, layer in layers.items()}
    rows: list[list[_Slot]] = [[] for _ in range(max(layers.values(), default=-1) + 1)]
    for name in graph.concepts:
        rows[layers[name]].append(name)
    for edge in graph.prerequisites:
        for layer in range(layers[edge[0]] + 1, layers[edge[1]]):
            rows[layer].append(edge)
    _untangle(rows, graph, layers)

    widths = [[nodes[slot]["width"] if isinstance(slot, str) else 0 for slot in r] for r in rows]
    width = max((sum(row) + GAP * (len(row) - 1) for row in widths), default=0) + 2 * MARGIN
    lanes: dict[_Slot, list[list[float]]] = {edge: [] for edge in graph.prerequisites}
    top = bottom = float(MARGIN)
    for row, row_widths in zip(rows, widths, strict=True):
        height = max(nodes[slot]["height"] for slot in row if isinstance(slot, str))
        left = (width - sum(row_widths) - GAP * (len(row) - 1)) / 2
        for slot, slot_width in zip(row, row_widths, strict=True):
            if isinstance(slot, str):
                nodes[slot].update({"x": left, "y": top, "height": height})
            else:
                lanes[slot] += [[left, top], [left, top + height]]
            left += slot_width + GAP
        bottom = top + height
        top = bottom + (ROW_GAP if any(_has_edge(slot, graph) for slot in row) else GAP)
    edges = [
        _edge(nodes[earlier], nodes[later], lanes[earlier, later])
        for earlier, later in graph.prerequisites
    ]
    ordered = [nodes[name] for name in graph.concepts]
    return Layout(width=width, height=bottom + MARGIN, nodes=ordered, edges=edges)


def _has_edge(slot: _Slot, graph: ConceptGraph) -> bool:
    return not isinstance(slot, str) or any(slot == earlier for earlier, _ in graph.prerequisites)


def _layers(graph: ConceptGraph) -> dict[str, int]:
    """Each concept's row. Those without edges fill rows of their own at the bottom."""
    parents: dict[str, list[str]] = {}
    children: dict[str, list[str]] = {}
    for earlier, later in graph.prerequisites:
        parents.setdefault(later, []).append(earlier)
        children.setdefault(earlier, []).append(later)
    layers: dict[str, int] = {}
    filled = [0] * (len(graph.concepts) + 1)
    for name in TopologicalSorter(parents).static_order():
        layer = max((layers[parent] + 1 for parent in parents.get(name, ())), default=0)
        while filled[layer] >= MOST_IN_ROW:
            layer += 1
        layers[name] = layer
        filled[layer] += 1
    for name in children:
        lowest = min(layers[child] for child in children[name]) - 1
        if name not in parents and filled[layers[name]] > 1 and filled[lowest] < MOST_IN_ROW:
            filled[layers[name]] -= 1
            filled[lowest] += 1
            layers[name] = lowest
    depth = max(layers.values(), default=-1) + 1
    loose = [name for name in graph.concepts if name not in layers]
    return layers | {name: depth + index // MOST_IN_ROW for index, name in enumerate(loose)}


def _untangle(rows: list[list[_Slot]], graph: ConceptGraph, layers: dict[str, int]) -> None:
    """Sort each row by where its neighbours are, sweeping down, up and down again."""
    neighbours: dict[tuple[int, _Slot, int], list[_Slot]] = {}
    for edge in graph.prerequisites:
        top, bottom = layers[edge[0]], layers[edge[1]]
        path: list[_Slot] = [edge[0], *[edge] * (bottom - top - 1), edge[1]]
        for layer, upper, lower in zip(range(top, bottom), path, path[1:], strict=False):
            neighbours.setdefault((layer, upper, 1), []).append(lower)
            neighbours.setdefault((layer + 1, lower, -1), []).append(upper)
    for side in (-1, 1, -1):
        for layer in range(1, len(rows)) if side < 0 else range(len(rows) - 2, -1, -1):
            beside, own = _places(rows[layer + side]), _places(rows[layer])
            pull = {
                slot: fmean([beside[n] for n in neighbours.get((layer, slot, side), [])] or [place])
                for slot, place in own.items()
            }
            rows[layer].sort(key=pull.__getitem__)


def _places(row: list[_Slot]) -> dict[_Slot, float]:
    return {slot: index - (len(row) - 1) / 2 for index, slot in enumerate(row)}


def _node(graph: ConceptGraph, name: str, layer: int) -> Node:
    lines = textwrap.wrap(name, LINE_LENGTH)
    # Capitals and characters outside ASCII are wider than the average letter.
    longest = max(sum(1.3 if c.isupper() or not c.isascii() else 1 for c in row) for row in lines)
    concept = graph.details[name]
    return Node(
        name=name,
        lines=lines,
        x=0,
        y=0,
        width=round(longest * CHARACTER_WIDTH) + 2 * PADDING,
        height=len(lines) * LINE_HEIGHT + PADDING + 3,
        layer=layer,
        weight=concept.weight,
        defined=concept.definition is not None,
    )


def _edge(earlier: Node, later: Node, lane: list[list[float]]) -> Edge:
    start = [earlier["x"] + earlier["width"] / 2, earlier["y"] + earlier["height"]]
    centre = later["x"] + later["width"] / 2
    # Arrows land toward where they come from, so that several do not share one head.
    reach = later["width"] / 2 - PADDING
    shift = max(-reach, min(reach, ((lane or [start])[-1][0] - centre) / 6))
    end = [round(centre + shift, 1), later["y"]]
    return Edge(earlier=earlier["name"], later=later["name"], points=[start, *lane, end])


def draw_svg(graph: ConceptGraph) -> str:
    """An `<svg>` element for a page. It has no ids or scripts and takes the page's text colour."""
    drawing = layout(graph)
    width, height = drawing["width"], drawing["height"]
    order = "; ".join(f"{earlier} before {later}" for earlier, later in graph.prerequisites)
    label = _escaped(f"Concepts: {', '.join(graph.concepts) or 'none'}. {order}".strip())
    return "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{label}" '
            f'viewBox="0 0 {width:g} {height:g}" width="{width:g}" height="{height:g}" '
            f'style="max-width:100%;height:auto" font-family="system-ui,sans-serif" '
            f'font-size="{FONT_SIZE}" text-anchor="middle" fill="currentColor">',
            *(_arrow(edge) for edge in drawing["edges"]),
            *(_box(node, graph.details[node["name"]].definition) for node in drawing["nodes"]),
            "</svg>",
        ]
    )


def _arrow(edge: Edge) -> str:
    *points, (tip_x, tip_y) = edge["points"]
    path = f"M{points[0][0]:g} {points[0][1]:g}"
    for (x, y), (to_x, to_y) in zip(points, [*points[1:], [tip_x, tip_y - ARROW]], strict=True):
        middle = (y + to_y) / 2
        path += f"C{x:g} {middle:g} {to_x:g} {middle:g} {to_x:g} {to_y:g}"
    return (
        f'<g opacity=".55"><path d="{path}" fill="none" stroke="currentColor" stroke-width="1.2"/>'
        f'<path d="M{tip_x:g} {tip_y:g}l-4 -{ARROW}h8z"/></g>'
    )


def _box(node: Node, definition: str | None) -> str:
    centre = node["x"] + node["width"] / 2
    first = node["y"] + (node["height"] - LINE_HEIGHT * len(node["lines"])) / 2 + FONT_SIZE - 1
    lines = "".join(
        f'<text x="{centre:g}" y="{first + index * LINE_HEIGHT:g}">{_escaped(line)}</text>'
        for index, line in enumerate(node["lines"])
    )
    dashes = "" if definition else ' stroke-dasharray="3 3"'
    return (
        f"<g><title>{_escaped(definition or node['name'])}</title>"
        f'<rect x="{node["x"]:g}" y="{node["y"]:g}" width="{node["width"]:g}" '
        f'height="{node["height"]:g}" rx="6" fill="#3b82f6" '
        f'fill-opacity="{0.3 * node["weight"] ** 2:.2f}" stroke="#3b82f6"{dashes}/>{lines}</g>'
    )


def _escaped(text: str) -> str:
    # XML has no way to write control characters.
    return html.escape("".join(filter(str.isprintable, text)))
