"""`tutorium ingest`: documents in, a course out."""

import argparse
import sys
from collections import defaultdict
from dataclasses import asdict

from tutorium import __version__
from tutorium.cli import EXIT_BAD_INPUT
from tutorium.cli.model_options import GRADER_FIELDS, models_from
from tutorium.cli.options import (
    add_connection,
    add_fields,
    add_force,
    add_json,
    chat_model,
    print_json,
)
from tutorium.course import Ingestion, ingest
from tutorium.course.key_writing import KeyWriter
from tutorium.errors import InputError
from tutorium.explanation.subjects import SUBJECTS
from tutorium.support.checks import listed

_MOST_MATCHES_SHOWN = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a Markdown, PDF, PPTX, DOCX, HTML, EPUB, notebook, text, JSONL or Parquet file, a "
        "folder of them, a saved dataset, or hf:OWNER/NAME",
    )
    parser.add_argument("--out", required=True, metavar="OUT.jsonl", help="the course to write")
    parser.add_argument(
        "--subject", help=f"one of {', '.join(SUBJECTS)} (default: each file's own, if any)"
    )
    parser.add_argument("--topic", help="the curriculum's topic that lesson-env finds these under")
    parser.add_argument("--difficulty", help="easy, medium or hard, for lesson-env")
    group = parser.add_argument_group("matching passages to your skills, for lesson-env")
    group.add_argument("--students", metavar="FILE", help="a population from `tutorium fit`")
    group.add_argument("--curriculum", metavar="FILE", help="a curriculum in YAML")
    group.add_argument("--corrections", metavar="FILE", help="YAML that overrules the matches")
    parser.add_argument(
        "--report",
        nargs="?",
        const="",
        metavar="PAGE.html",
        help="also write a page with each excerpt and its graph (default: beside the course)",
    )
    keys = parser.add_argument_group("answer keys, which let the grader catch more errors")
    keys.add_argument("--keys", metavar="MODEL", help="a hosted model that writes one an excerpt")
    keys.add_argument("--base-url", metavar="URL", help="its endpoint, which gets every excerpt")
    add_connection(keys)
    add_fields(keys, {x: field for x, field in GRADER_FIELDS.items() if "judge" not in x})
    add_force(parser)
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
        students=options.students,
        curriculum=options.curriculum,
        corrections=options.corrections,
        report=report,
        keys=_key_writer(options),
        models=models_from(options) if options.students or options.curriculum else None,
        force=options.force,
    )
    out = options.out if ingestion.excerpts and not ingestion.older_course_kept else None
    report = None if ingestion.older_course_kept else report
    if options.json:
        print_json(_summary(ingestion, out, report))
    else:
        _print_summary(ingestion, out, report)
    for file, cause in ingestion.failed.items():
        print(f"tutorium ingest: {file}: {cause}", file=sys.stderr)
    if not ingestion.excerpts:
        print(f"tutorium ingest: no excerpts, so {options.out} was not written", file=sys.stderr)
    elif ingestion.older_course_kept:
        remedy = "mend or leave out what failed, or replace it with --force"
        print(f"tutorium ingest: {options.out} is kept as it was; {remedy}", file=sys.stderr)
    without_key = ingestion.keys.failed if ingestion.keys else {}
    for name, cause in without_key.items():
        print(f"tutorium ingest: no key for {name}: {cause}", file=sys.stderr)
    return EXIT_BAD_INPUT if ingestion.failed or not ingestion.excerpts else int(bool(without_key))


def _key_writer(options: argparse.Namespace) -> KeyWriter | None:
    if (options.keys is None) != (options.base_url is None):
        raise InputError("--keys MODEL and --base-url URL go together")
    if options.keys is None:
        return None
    return KeyWriter(chat_model(options.keys, options), models_from(options), options.concurrency)


def _summary(ingestion: Ingestion, out: str | None, report: str | None) -> dict[str, object]:
    return {
        "version": __version__,
        "out": out,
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
        "matches": [match._asdict() for match in ingestion.matches],
        "skills_without_passage": ingestion.skills_without_passage,
        "keys": ingestion.keys and asdict(ingestion.keys),
    }


def _print_summary(ingestion: Ingestion, out: str | None, report: str | None) -> None:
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
    if ingestion.matches:
        _print_matches(ingestion)
    if ingestion.keys:
        for name, statements in ingestion.keys.dropped.items():
            print(f"Left out of the key of {name}, since the passage says otherwise:")
            print("\n".join(f"  {statement}" for statement in statements))
        print(f"Wrote {_count(ingestion.keys.written, 'key')}.")
    if out:
        failed = f" {_count(len(ingestion.failed), 'file')} failed." * bool(ingestion.failed)
        print(f"Wrote {_count(len(ingestion.excerpts), 'excerpt')} to {out}.{failed}")
    if report:
        print(f"Wrote the report to {report}.")


def _print_matches(ingestion: Ingestion) -> None:
    shown = sorted(ingestion.matches, key=lambda match: not match.doubtful)[:_MOST_MATCHES_SHOWN]
    by_skill = defaultdict(list)
    for match in shown:
        by_skill[match.skill].append(match)
    for skill in (skill for skill in [*ingestion.skills, None] if skill in by_skill):
        print(f"{'No skill' if skill is None else f'Skill {skill}'}:")
        for match in by_skill[skill]:
            how = f"by {match.by}" if match.similarity is None else f"{match.similarity:.2f}"
            other = f"; or {match.other}" if match.doubtful and match.other else ""
            print(f"  {'?' if match.doubtful else ' '} {match.id}: {match.title} ({how}{other})")
    if more := len(ingestion.matches) - len(shown):
        print(f"  and {more:,} more, in --report and --json")
    if missing := ingestion.skills_without_passage:
        print(f"No passage for {_count(len(missing), 'skill')}: {listed(missing)}")
    if doubtful := sum(match.doubtful for match in ingestion.matches):
        print(
            f"Check the {doubtful:,} marked with ?. To change one, pass --corrections a file with:"
        )
        print(f"  passages:\n    {shown[0].id}: SKILL or none")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
