"""Model-written problems in GSM8K's format, and dialogues with a chosen mistake."""

import json
from itertools import count
from pathlib import Path

from tutorium.dialogue import DialogueEpisode, Problems

FILE = Path(__file__).with_name("problems.jsonl")
ROWS = [json.loads(line) for line in FILE.read_text().splitlines()]
KIOSK, LAMP = ROWS[0], ROWS[2]


def write_rows(folder, *rows):
    path = folder / "rows.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def episodes_with(folder, row, reader, form, place=None, **options):
    """Dialogues whose first attempt has a mistake of that form, or is right if that is None."""
    problems = Problems(write_rows(folder, row))
    for seed in count():
        episode = DialogueEpisode(problems, seed, reader=reader, **options)
        mistake = episode.attempt.mistake
        if (mistake and mistake.form) == form and place in (None, mistake and mistake.place):
            yield episode


def say(episode, message):
    return episode.step({"message": message})
