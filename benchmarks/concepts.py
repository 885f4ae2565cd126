"""Concept graphs against the key terms that textbook authors marked, and corpus/terms.toml.

python -m benchmarks.concepts DATA [--show] [--folds 3]
"""

import argparse
import json
import time
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from benchmarks.corpus import CORPUS
from tutorium.course import load_course
from tutorium.explanation.concepts import ConceptGraph, build_graph
from tutorium.explanation.concepts.mentions import identity
from tutorium.explanation.concepts.ranking import ranker
from tutorium.explanation.text.lexicon import singular


@dataclass(frozen=True)
class Labelled:
    id: str
    text: str
    terms: dict[str, bool]
    """By its `identity`, whether the passage defines each term."""


def load_terms(data: Path) -> list[Labelled]:
    texts = {excerpt.id: excerpt.text for excerpt in load_course()}
    texts |= {row["id"]: row["text"] for row in rows_of(data / "explanations" / "paragraphs.jsonl")}
    labelled = []
    for name, line in tomllib.loads((CORPUS / "terms.toml").read_text("utf-8")).items():
        sides = zip(line.split("|"), (True, False), strict=True)
        terms = {
            identity(x): defined for side, defined in sides for x in side.split(",") if x.strip()
        }
        labelled.append(Labelled(name, texts[name], terms))
    return labelled


def rows_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def strict(term: str) -> list[str]:
    """A term apart from its case and number."""
    return [singular(word) for word in term.lower().split()]


def missed(row: dict, graph: ConceptGraph) -> list[str]:
    found = [strict(concept) for concept in graph.concepts]
    return [term for term in row["key_terms"] if strict(term) not in found]


def report_recall(passages: list[dict], show: bool) -> None:
    graphs = [build_graph(row["text"]) for row in passages]
    misses = [missed(row, graph) for row, graph in zip(passages, graphs, strict=True)]
    if show:
        for row, graph, terms in zip(passages, graphs, misses, strict=True):
            print(row["id"], {name: concept.weight for name, concept in graph.details.items()})
            print("  ", "; ".join(" -> ".join(edge) for edge in graph.prerequisites))
            print("   missed:", ", ".join(terms) or "none")
    marked = sum(len(row["key_terms"]) for row in passages)
    found = marked - sum(map(len, misses))
    print(f"key terms found: {found} of {marked}, {found / marked:.1%} (target: at least 75%)")
    size = fmean(len(graph.concepts) for graph in graphs)
    print(f"concepts a passage: {size:.1f} (target: at most 12)")


def report_held_out(passages: list[Labelled], folds: int) -> None:
    """Each passage gets its graph from a ranker that was fitted to the other folds."""
    from scripts.fit_concepts import fit

    shipped, graphs = dict(ranker()), {}
    for fold in range(folds):
        ranker().update(fit([x for at, x in enumerate(passages) if at % folds != fold]))
        graphs |= {x.id: build_graph(x.text) for x in passages[fold::folds]}
    ranker().update(shipped)
    report_terms(passages, graphs)


def report_terms(passages: list[Labelled], graphs: dict[str, ConceptGraph]) -> None:
    found, right, rightly_defined = [], [], []
    for passage in passages:
        concepts = {identity(name): x for name, x in graphs[passage.id].details.items()}
        found += [key in concepts for key, defined in passage.terms.items() if defined]
        right += [(key in passage.terms, x.weight) for key, x in concepts.items()]
        rightly_defined += [key in passage.terms for key, x in concepts.items() if x.definition]
    print(f"defined terms found in {len(passages)} held-out passages: {fmean(found):.1%}")
    print(f"weight that is on terms: {fmean(*zip(*right, strict=True)):.1%}")
    print(f"concepts with a definition that are terms: {fmean(rightly_defined):.1%}")


def report_fairness(cases: list[dict]) -> None:
    """Key terms say nothing of precision. Junk shows as weight that good answers leave out."""
    coverage, in_order = defaultdict(list), []
    for case in cases:
        graph = build_graph(case["source"])
        total = sum(concept.weight for concept in graph.details.values())
        for kind in ("good_prose", "good_markdown", "partial"):
            mentions = graph.mentions(case["responses"][kind])
            first = {mention.concept: mention.start for mention in reversed(mentions)}
            coverage[kind].append(sum(graph.details[name].weight for name in first) / total)
            if kind == "good_prose":
                in_order += [
                    first[earlier] <= first[later]
                    for earlier, later in graph.prerequisites
                    if earlier in first and later in first
                ]
    for kind, shares in coverage.items():
        print(f"weight mentioned by {kind} answers: {fmean(shares):.1%}")
    print(f"edges that good_prose follows: {sum(in_order)} of {len(in_order)}")


def cpu_seconds(text: str) -> float:
    """The best of three runs of building a graph and finding its mentions."""
    times = []
    for _ in range(3):
        start = time.process_time()
        build_graph(text).mentions(text)
        times.append(time.process_time() - start)
    return min(times)


def report_speed(passages: list[dict]) -> None:
    texts = [row["text"] for row in passages]
    print(f"CPU time a passage: {1000 * fmean(map(cpu_seconds, texts)):.1f} ms")
    tenths = fmean(cpu_seconds("\n\n".join(texts[start::10])) for start in range(10))
    ratio = cpu_seconds("\n\n".join(texts)) / tenths
    print(f"time at ten times the length: {ratio:.1f} times (linear is 10)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds explanations/")
    parser.add_argument("--show", action="store_true", help="print every graph")
    parser.add_argument("--folds", type=int, help="also cross-validate on corpus/terms.toml")
    options = parser.parse_args()
    passages = rows_of(options.data / "explanations" / "passages.jsonl")
    start = time.process_time()
    build_graph(passages[0]["text"])
    print(f"first call, which loads the word lists: {time.process_time() - start:.2f} s")
    report_recall(passages, options.show)
    report_fairness(rows_of(options.data / "explanations" / "cases.jsonl"))
    report_speed(passages)
    if options.folds:
        report_held_out(load_terms(options.data), options.folds)


if __name__ == "__main__":
    main()
