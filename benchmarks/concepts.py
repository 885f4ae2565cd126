"""Concept graphs against the key terms that textbook authors marked.

python -m benchmarks.concepts DATA [--show]
"""

import argparse
import json
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from tutorium.explanation.concepts import ConceptGraph, build_graph
from tutorium.explanation.text.lexicon import singular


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
    options = parser.parse_args()
    passages = rows_of(options.data / "explanations" / "passages.jsonl")
    start = time.process_time()
    build_graph(passages[0]["text"])
    print(f"first call, which loads the word lists: {time.process_time() - start:.2f} s")
    report_recall(passages, options.show)
    report_fairness(rows_of(options.data / "explanations" / "cases.jsonl"))
    report_speed(passages)


if __name__ == "__main__":
    main()
