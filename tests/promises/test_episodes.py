import json

import pytest

from tests.promises.episodes import FOLDER, PLAYERS


def leaves(value, path=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for key, item in items for k, v in leaves(item, f"{path}/{key}").items()}
    return {path: value}


def test_every_version_is_recorded():
    assert {path.stem for path in FOLDER.iterdir()} == set(PLAYERS)


@pytest.mark.parametrize("version", PLAYERS)
def test_a_version_keeps_its_results(version):
    lines = (FOLDER / f"{version}.jsonl").read_text().splitlines()
    recorded, played = leaves(list(map(json.loads, lines))), leaves(list(PLAYERS[version]()))
    # Fields may be added. The grader's float32 sums differ a little between processors.
    tolerance = 1e-12 if version.startswith("adaptive") else 1e-4
    assert {path: played.get(path) for path in recorded} == pytest.approx(recorded, abs=tolerance)
