"""Rows and files for the tests of batch grading."""

import json

SOURCE = (
    "A lever is a rigid bar that turns about a pivot. "
    "A longer effort arm lets a smaller force lift the same load."
)
RESPONSES = [
    "A lever is a stiff bar turning on a pivot. For example, a long crowbar lifts a heavy load.",
    "A longer effort arm does not let a smaller force lift the same load.",
    "",
    "Think of a seesaw in a café’s garden. Sit far from the pivot and a small force is enough.",
]


def row(number, **changes):
    return {"id": number, "source": SOURCE, "response": RESPONSES[number % 4]} | changes


def write_rows(path, rows):
    lines = (line if isinstance(line, str) else json.dumps(line) for line in rows)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]
