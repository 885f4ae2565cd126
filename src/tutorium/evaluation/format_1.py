"""Unfinished runs in format 1, taken into the journal."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutorium.errors import InputError
from tutorium.support.files import MEGABYTE, scratch_for
from tutorium.support.journal import Journal, digest

if TYPE_CHECKING:
    from tutorium.teaching import Passages

# An evaluation's file is named by a hash that covers the versions of its day.
_GRADER = {"tutorium": "0.1.0", "grader": "1"}
_LARGE = (
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
    "@b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7"
)
_BASE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
_EMBEDDER = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
_DEFAULT_MODELS = {"nli": _LARGE, "screen": _BASE, "embedder": _EMBEDDER}


def evaluation_file(folder: Path, job: object) -> Path:
    return folder / f"tutorium-eval-{digest([1, job])}.partial"


def saved_episodes(path: Path) -> dict[int, dict[str, Any]]:
    episodes: dict[int, dict[str, Any]] = {}
    with path.open("rb") as file:
        for line in file:
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                episodes[entry["episode"]] = episodes.get(entry["episode"], {}) | entry["fields"]
    return episodes


def adopt_evaluation(
    journal: Journal,
    job: Mapping[str, Any],
    choices: Mapping[str, Any],
    versions: Mapping[str, Any],
) -> None:
    """Take over the replies that a `HostedRun`'s `job` would have saved. They are graded anew."""
    if journal.path is None or job["settings"]["task"] not in ("explain", "lesson"):
        return
    if not any(journal.path.parent.glob("tutorium-eval-*.partial")):
        return
    from tutorium.evaluation.hosted import reply_key

    request = _request(job["settings"], job["endpoint"], choices)
    # The screen was the base model, and went unnamed where that was the main one too.
    screen = {} if versions.get("nli") == _BASE else {"screen": _BASE}
    models = {"nli": versions.get("nli"), **screen, "embedder": versions.get("embedder")}
    environment = {"environment": f"{versions['environment'].rpartition('-')[0]}-v0"}
    for chosen in (models, _DEFAULT_MODELS):
        path = evaluation_file(journal.path.parent, [*request, _GRADER | chosen | environment])
        if path.exists():
            renumbered = _renumbering(job["settings"], choices)
            for old, fields in saved_episodes(path).items():
                episode = renumbered(old)
                for name, text in fields.items():
                    kind, _, place = name.replace("response", "reply 2").partition(" ")
                    if kind == "reply" and not journal.get(reply_key(episode, int(place))):
                        journal.add(reply_key(episode, int(place)), reply=[text])
            path.unlink()
            return


def _passages_then(course: Any, split: str) -> "Passages":
    """The bundled course had none of the passages in `further/`."""
    from tutorium.teaching import Passages

    passages = Passages(course, "all")
    ids = {x.id for x in passages if course or not (x.origin and "/further/" in x.origin.file)}
    return passages.only(ids, split)


def _renumbering(settings: Mapping[str, Any], choices: Mapping[str, Any]) -> Callable[[int], int]:
    """From an episode's number then to that of the episode which now has its passage."""
    from tutorium.teaching import Passages

    if settings["task"] != "explain" or choices["course"] or settings["split"] == "test":
        return int
    then, seed = _passages_then(None, settings["split"]), settings["seed"]
    now = [excerpt.id for excerpt in Passages(None, settings["split"])]
    return lambda old: (
        (now.index(then.choose(seed + old).id) - seed) % len(now) + old // len(then) * len(now)
    )


def _request(settings: Mapping[str, Any], url: str, choices: Mapping[str, Any]) -> list[object]:
    """The settings, endpoint, prompt and material, as they went into the hash."""
    from tutorium.lesson import Lessons, prompt
    from tutorium.teaching import SYSTEM_PROMPT

    def rows(excerpts: Iterable[Any]) -> list[dict[str, Any]]:
        return [{k: v for k, v in excerpt.to_row().items() if k != "key"} for excerpt in excerpts]

    kept = {name: settings[name] for name in ("model", "temperature", "max_tokens", "seed")}
    if settings["task"] == "explain":
        return [
            kept,
            url,
            SYSTEM_PROMPT,
            rows(_passages_then(choices["course"], settings["split"])),
        ]
    world = {name: choices[name] for name in ("course", "curriculum", "students")}
    lessons = Lessons(split=settings["split"], **world)
    kept |= {name: settings[name] for name in ("turns", "students", "curriculum")}
    material = [lessons.curriculum.model_dump_json(), lessons.students.model_dump_json()]
    return [
        kept,
        url,
        f"{prompt.RULES}\n{prompt.REPLY_FORMAT}",
        [rows(lessons.excerpts), *material],
    ]


def saved_rows(out: Path) -> Iterator[Any]:
    """A batch's rows went straight into its output, whose end may be torn."""
    with suppress(FileNotFoundError, ValueError), out.open("rb") as file:
        yield from (json.loads(line) for line in file if line.endswith(b"\n"))


def adopt_batch(out: Path, job: Mapping[str, object], ids: Iterable[object], restart: bool) -> None:
    """Turn `OUT.unfinished` into a journal, with those rows of `out` that this job would write."""
    marker = Path(f"{out}.unfinished")
    try:
        with marker.open("rb") as file:
            earlier = dict(json.loads(file.read(MEGABYTE)))
    except (OSError, ValueError, TypeError):
        return
    if earlier.get("format") != 1:
        return
    changed = [name for name in ("input", "subject") if earlier.get(name) != job.get(name)]
    if changed and not restart and out.exists():
        raise InputError(
            f"{out} is the unfinished result of another job (different: {', '.join(changed)}). "
            "Choose another file, or discard it with --restart."
        )
    with scratch_for(marker) as scratch, Journal(scratch, job, like=out) as journal:
        for number, (row, wanted) in enumerate(zip(saved_rows(out), ids, strict=False)):
            has = isinstance(row, dict) and (row.get("id"), row.get("versions"))
            if changed or restart or has != (wanted, job["versions"]):
                break
            journal.add(number, **row)
        if journal.is_begun:
            scratch.replace(marker)
        else:
            marker.unlink()
