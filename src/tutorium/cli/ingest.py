"""`tutorium ingest`: documents in, a course out."""

import argparse
import sys
from collections import defaultdict

from tutorium import __version__
from tutorium.cli import EXIT_BAD_INPUT
from tutorium.cli.options import add_json, print_json
from tutorium.course import Ingestion, ingest
from tutorium.explanation.subjects import SUBJECTS
from tutorium.support.checks import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a Markdown, PDF, PPTX, DOCX, text or JSONL file, or a folder of them",
    )
    parser.add_argument("--out", required=True, metavar="OUT.jsonl", help="the course to write")
    parser.add_argument(
        "--subject", help=f"one of {', '.join(SUBJECTS)} (default: each file's own, if any)"
    )
    parser.add_argument("--topic", help="the curriculum's topic that lesson-env finds these under")
    parser.add_argument("--difficulty", help="easy, medium or hard, for lesson-env")
    parser.add_argument(
        "--report",
        nargs="?",
        const="",
        metavar="PAGE.html",
        help="also write a page with each excerpt and its graph (default: beside the course)",
    )
    add_json(parser)


def run(options: argparse.Namespace) -> int:
    report = options.report
    if report == "":
        report = f"{options.out.removesuffix('.jsonl')}.html"
    ingestion = ingest(
        options.paths,
        options.out,
        subject=options.subject,
        topic=options.topic,
        difficulty=options.difficulty,
        report=report,
    )
    if options.json:
        print_json(_summary(ingestion, options.out, report))
    else:
        _print_summary(ingestion, options.out, report)
    for file, cause in ingestion.failed.items():
        print(f"tutorium ingest: {file}: {cause}", file=sys.stderr)
    if not ingestion.excerpts:
        print(f"tutorium ingest: no excerpts, so {options.out} was not written", file=sys.stderr)
    return EXIT_BAD_INPUT if ingestion.failed or not ingestion.excerpts else 0


def _summary(ingestion: Ingestion, out: str, report: str | None) -> dict[str, object]:
    return {
        "version": __version__,
        "out": out if ingestion.excerpts else None,
        "report": report,
        "excerpts": len(ingestion.excerpts),
        "files": [
            {
                "file": result.file,
                "excerpts": len(result.excerpts),
                "left_out": result.words_left_out(),
                "notes": result.notes,
                "error": result.error,
            }
            for result in ingestion.files
        ],
        "skipped": ingestion.skipped,
    }


def _print_summary(ingestion: Ingestion, out: str, report: str | None) -> None:
    for result in ingestion.files:
        if result.error:
            continue
        words = sum(len(excerpt.text.split()) for excerpt in result.excerpts)
        print(f"{result.file}: {_count(len(result.excerpts), 'excerpt')}, {_count(words, 'word')}")
        if omissions := result.describe_omissions():
            print(f"  left out, in words: {omissions}")
        for note in result.notes:
            print(f"  {note}")
    skipped = defaultdict(list)
    for file, cause in ingestion.skipped.items():
        skipped[cause].append(file)
    for cause, files in skipped.items():
        print(f"Skipped as {cause}: {listed(files)}")
    if without_subject := sum(excerpt.subject is None for excerpt in ingestion.excerpts):
        print(
            f"No subject for {_count(without_subject, 'excerpt')}, so the grader will use its "
            "default weights. Set one with --subject."
        )
    if ingestion.excerpts:
        failed = f" {_count(len(ingestion.failed), 'file')} failed." * bool(ingestion.failed)
        print(f"Wrote {_count(len(ingestion.excerpts), 'excerpt')} to {out}.{failed}")
    if report:
        print(f"Wrote the report to {report}.")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
