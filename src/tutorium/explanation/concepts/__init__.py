"""The concepts of a source, their prerequisites, and where another text mentions them."""

from tutorium.explanation.concepts.building import build_graph
from tutorium.explanation.concepts.drawing import draw_svg, layout
from tutorium.explanation.concepts.graph import Concept, ConceptGraph
from tutorium.explanation.concepts.mentions import Mention

__all__ = ["Concept", "ConceptGraph", "Mention", "build_graph", "draw_svg", "layout"]
