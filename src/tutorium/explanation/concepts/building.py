"""From a source, and whatever part of its graph the user supplies, to the whole graph."""

from collections.abc import Sequence

from tutorium.explanation.concepts import constants, supplied
from tutorium.explanation.concepts.candidates import Candidate, collect
from tutorium.explanation.concepts.edges import derive_edges
from tutorium.explanation.concepts.graph import Concept, ConceptGraph
from tutorium.explanation.concepts.mentions import identity
from tutorium.explanation.concepts.phrases import read_sentences
from tutorium.explanation.concepts.ranking import ranker, select
from tutorium.explanation.text import markup


def build_graph(
    text: str,
    *,
    concepts: Sequence[str] | None = None,
    prerequisites: Sequence[Sequence[str]] | None = None,
) -> ConceptGraph:
    """The concept graph of an English source in plain text or Markdown.

    Supplied `concepts` and `prerequisites` are kept, and what is left out is derived. Supplied
    concepts weigh the same, unless they are the very ones that would have been derived, so a
    graph that was saved with its source comes back whole. Raises `InputError` for a cycle, an
    unknown or empty concept, or a graph past the size limits.
    """
    return graph_of(markup.read_source(text), concepts, prerequisites)


def graph_of(
    parts: Sequence[markup.Sentence],
    concepts: Sequence[str] | None,
    prerequisites: Sequence[Sequence[str]] | None,
) -> ConceptGraph:
    """`build_graph` for a source that is read already."""
    names = None if concepts is None else supplied.checked_concepts(concepts)
    pairs = None if prerequisites is None else supplied.checked_prerequisites(prerequisites)

    sentences = read_sentences(parts)
    candidates = collect(sentences, ranker())
    chosen = select(candidates, len(sentences))
    weights = {found.name: chosen[key] for key, found in candidates.items() if key in chosen}
    if names is None:
        names = supplied.checked_concepts([*weights, *_new_names(pairs or [], weights)])
    elif set(names) != set(weights):
        weights = {}

    evidence = {name: candidates.get(identity(name), Candidate()) for name in names}
    definitions = {name: at for name in names if (at := evidence[name].definition) is not None}
    # Findings name what is defined, so a doubtful term must not seem to be.
    sure = {name for name in definitions if weights.get(name, 1.0) >= constants.WORTH_DEFINING}
    details = {
        name: Concept(
            name,
            weights.get(name, 1.0),
            sentences[definitions[name]].text if name in sure else None,
            _aliases(identity(name), found, candidates),
        )
        for name, found in evidence.items()
    }
    if pairs is not None:
        return ConceptGraph(details, tuple(supplied.resolved(pairs, names)))
    # A second name for a concept needs no edges of its own.
    keys = {identity(name) for name in names}
    main = {name: details[name] for name in names if evidence[name].same_as not in keys}
    defined = {name: at for name, at in definitions.items() if name in main}
    return ConceptGraph(details, tuple(derive_edges(main, defined, sentences)))


def _new_names(pairs: list[tuple[str, str]], derived: dict[str, float]) -> list[str]:
    """The names that supplied prerequisites add to the derived concepts."""
    known = {identity(name) for name in derived}
    names = {identity(name): name for pair in pairs for name in pair}
    return [name for key, name in names.items() if key not in known]


def _aliases(key: str, concept: Candidate, candidates: dict[str, Candidate]) -> tuple[str, ...]:
    main = concept.same_as or key
    return tuple(x.name for at, x in candidates.items() if main in {at, x.same_as} and at != key)
