"""From a source, and whatever part of its graph the user supplies, to the whole graph."""

from collections.abc import Sequence

from tutorium.explanation.concepts import supplied
from tutorium.explanation.concepts.candidates import Candidate, collect
from tutorium.explanation.concepts.edges import derive_edges
from tutorium.explanation.concepts.graph import Concept, ConceptGraph
from tutorium.explanation.concepts.mentions import identity
from tutorium.explanation.concepts.ranking import select
from tutorium.explanation.concepts.tagging import tag_sentences
from tutorium.explanation.concepts.tokens import Sentence, tokenise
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

    text, sentences = tokenise(parts)
    tag_sentences(sentences)
    candidates = collect(sentences)
    word_count = sum(token.kind == "word" for sentence in sentences for token in sentence.tokens)
    chosen = select(candidates, word_count)
    weights = {found.name: chosen[key] for key, found in candidates.items() if key in chosen}
    if names is None:
        names = supplied.checked_concepts([*weights, *_new_names(pairs or [], weights)])
    elif set(names) != set(weights):
        weights = {}

    evidence = {name: candidates.get(identity(name), Candidate("")) for name in names}
    details = {
        name: Concept(
            name,
            weights.get(name, 1.0),
            None if found.definition is None else _quoted(sentences[found.definition], text),
            _aliases(found, candidates),
        )
        for name, found in evidence.items()
    }
    if pairs is not None:
        return ConceptGraph(details, tuple(supplied.resolved(pairs, names)))
    # A second name for a concept needs no edges of its own.
    keys = {found.key for found in evidence.values()}
    main = {name: found for name, found in evidence.items() if found.same_as not in keys}
    definitions = {name: f.definition for name, f in main.items() if f.definition is not None}
    edges = derive_edges({name: details[name] for name in main}, definitions, sentences, text)
    return ConceptGraph(details, tuple(edges))


def _quoted(sentence: Sentence, text: str) -> str:
    return " ".join(text[sentence.start : sentence.end].split())


def _new_names(pairs: list[tuple[str, str]], derived: dict[str, float]) -> list[str]:
    """The names that supplied prerequisites add to the derived concepts."""
    known = {identity(name) for name in derived}
    names = {identity(name): name for pair in pairs for name in pair}
    return [name for key, name in names.items() if key not in known]


def _aliases(concept: Candidate, candidates: dict[str, Candidate]) -> tuple[str, ...]:
    main = concept.same_as or concept.key
    return tuple(
        other.name
        for other in candidates.values()
        if main in {other.key, other.same_as} and other is not concept
    )
