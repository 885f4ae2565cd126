"""The nine metrics. A new one needs a module here, a line below, a weight and a Grade field."""

from collections.abc import Callable

from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.metrics.concept_coverage import concept_coverage
from tutorium.explanation.metrics.contradiction import contradiction
from tutorium.explanation.metrics.entailment_chain import entailment_chain
from tutorium.explanation.metrics.example_grounding import example_grounding
from tutorium.explanation.metrics.information_density import information_density
from tutorium.explanation.metrics.order import order
from tutorium.explanation.metrics.originality import originality
from tutorium.explanation.metrics.readability_curve import readability_curve
from tutorium.explanation.metrics.sentence_coverage import sentence_coverage

MEASURES: dict[str, Callable[[Assessment], Measure]] = {
    "concept_coverage": concept_coverage,
    "sentence_coverage": sentence_coverage,
    "contradiction": contradiction,
    "entailment_chain": entailment_chain,
    "order": order,
    "example_grounding": example_grounding,
    "information_density": information_density,
    "readability_curve": readability_curve,
    "originality": originality,
}
