"""`tutorium grade`: one explanation, or a file of them."""

import argparse
from dataclasses import asdict

from tutorium.cli import EXIT_FAILURE
from tutorium.cli.grade_report import batch_report, grade_report
from tutorium.cli.model_options import add_models, grader_from, models_from
from tutorium.cli.options import add_force, add_json, add_ray, print_json
from tutorium.errors import InputError
from tutorium.explanation.subjects import SUBJECTS, canonical_subject
from tutorium.support.checks import validated
from tutorium.support.files import MEGABYTE, read_text
from tutorium.support.settings import read_settings

# Far above the grader's own limits, so that it is the grader that explains them.
_MAX_FILE_BYTES = 50 * MEGABYTE
# What Ray sets aside for a worker, so that it starts no more of them than a node can hold.
_WORKER_MEMORY = 2_000 * MEGABYTE
_ROWS_AT_ONCE_ON_A_GPU = 16

# For each use of the command, the flags that it needs and the others that it takes.
_USES = (
    ({"source", "response"}, {"subject", "json", "key"}),
    ({"batch", "out"}, {"subject", "json", "restart", "ray", "force"}),
    ({"save_models"}, {"force"}),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--subject", help=f"{', '.join(SUBJECTS)}; in a batch, for rows that name none"
    )
    add_json(parser)
    add_force(parser)
    one = parser.add_argument_group("one explanation")
    one.add_argument("--source", metavar="FILE", help="the passage, as text or Markdown")
    one.add_argument("--response", metavar="FILE", help="the explanation of it")
    one.add_argument("--key", metavar="FILE", help="its facts and misconceptions, in JSON or YAML")
    many = parser.add_argument_group("a file of them")
    many.add_argument("--batch", metavar="IN", help="JSON Lines with id, source and response")
    many.add_argument("--out", metavar="OUT", help="the grades; an unfinished run is continued")
    many.add_argument("--restart", action="store_true", help="discard an unfinished run")
    add_ray(many)
    add_models(parser)
    parser.add_argument(
        "--save-models", metavar="FOLDER", help="only copy the models there, for use with --models"
    )


def run(options: argparse.Namespace) -> int:
    _check_flags(options)
    if options.save_models is not None:
        models_from(options).save(options.save_models, force=options.force)
        print(f"Saved. To use them, set TUTORIUM_MODELS={options.save_models}")
    elif options.batch is not None:
        return _grade_batch(options)
    else:
        _grade_one(options)
    return 0


def _check_flags(options: argparse.Namespace) -> None:
    flags = {flag for needed, others in _USES for flag in needed | others}
    given = {flag for flag in flags if getattr(options, flag) not in (None, False)}
    for needed, others in _USES:
        if given & needed:
            if extra := given - needed - others:
                raise InputError(f"{_named(extra)} cannot go with {_named(given & needed)}")
            if needed - given:
                raise InputError(f"{_named(given & needed)} needs {_named(needed - given)}")
            return
    raise InputError("give --source FILE and --response FILE, or --batch IN and --out OUT")


def _named(flags: set[str]) -> str:
    return " and ".join(f"--{flag.replace('_', '-')}" for flag in sorted(flags))


def _grade_one(options: argparse.Namespace) -> None:
    from tutorium.explanation import AnswerKey
    from tutorium.teaching import versions

    subject = canonical_subject(options.subject)
    source = read_text(options.source, max_bytes=_MAX_FILE_BYTES)
    response = read_text(options.response, max_bytes=_MAX_FILE_BYTES)
    key = validated(AnswerKey, read_settings(options.key), options.key) if options.key else None
    grader = grader_from(options)
    grade = grader.grade(source, response, subject, key=key)
    if options.json:
        print_json(grade.to_dict() | {"versions": versions(grader)})
    else:
        print(grade_report(grade, subject))


def _grade_batch(options: argparse.Namespace) -> int:
    from tutorium.evaluation.grading import grade_file
    from tutorium.integrations.ray import cluster_map

    models = models_from(options)
    gpus = 1 if (models.device or "").startswith("cuda") else 0
    with cluster_map(options.ray, memory=_WORKER_MEMORY, gpus=gpus) as map_tasks:
        summary = grade_file(
            options.batch,
            options.out,
            models=models,
            judge=options.judge,
            judge_url=options.judge_url,
            subject=options.subject,
            restart=options.restart,
            force=options.force,
            rows_at_once=None if models.device in (None, "cpu") else _ROWS_AT_ONCE_ON_A_GPU,
            map_tasks=map_tasks,
        )
    if options.json:
        print_json(asdict(summary))
    else:
        print(batch_report(summary, options.out))
    return EXIT_FAILURE if summary.declined else 0
