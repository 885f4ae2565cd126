import json
import sys

import pytest

from tests.cli.test_eval import OWN_TUTOR
from tutorium.cli import main

FLAGS = ["compare", "--episodes", "4", "--students", "standard", "advanced"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "drills.py").write_text(OWN_TUTOR + "\nclass Fussy:\n  def __init__(self, x): ...")
    (tmp_path / "json.py").write_text(OWN_TUTOR)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield tmp_path
    sys.modules.pop("drills", None)


def test_it_prints_the_matrix_and_writes_the_page(capsys, folder):
    flags = [*FLAGS, "--policy", "drills:Drill", "heuristic"]
    assert main([*flags, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert main(flags) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[-4:]]
    assert [row[0] for row in rows] == ["standard", "heuristic", "drills:Drill", "untaught"]
    mean = f"{report['populations'][1]['tutors']['drills:Drill']['score']['mean']:.3f}"
    assert rows[2][4] == mean
    assert mean in (folder / "compare.html").read_text()
    assert (report["format"], report["versions"]["environment"]) == (1, "adaptive-tutor-env-v0")


def test_the_verdict_comes_first_and_every_line_fits_80_columns(capsys, folder):
    name = "the second-year class of the evening course in software engineering, spring term"
    (folder / "class.yaml").write_text(f"name: {name}\nassumed: [difficulties, learning_rate]")
    (folder / f"{'long_' * 14}.py").write_text(OWN_TUTOR)
    for own in ("drills:Drill", f"{'long_' * 14}.py:Drill"):
        assert main([*FLAGS, "class.yaml", "mixed", "--policy", "heuristic", own]) == 0
        printed = capsys.readouterr().out
        assert printed.startswith("heuristic is best")
        assert max(map(len, printed.splitlines())) <= 80
        assert "learning_rate = 1; tried 0.5 and 2" in printed


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--policy", "oracle"], "choose from random"),
        (["--policy", "random", "random"], "random is given twice"),
        (["--policy", "drills:Lost"], "Lost, at step 1 of seed 0"),
        (["--policy", "drills:Fussy"], "without arguments"),
        (["--policy", "json.py:Drill"], "another module is called json"),
        (["--students", "geniuses"], "unknown students"),
        (["--task", "explain"], "unknown task"),
        (["--episodes", "0"], "episodes must be"),
        (["--out", "drills.py"], "must end in .html"),
    ],
)
def test_bad_input_exits_2_and_keeps_the_last_page(capsys, folder, flags, message):
    (folder / "compare.html").write_text("the last one")
    assert main([*FLAGS, *flags, "--force"]) == 2
    out, err = capsys.readouterr()
    assert (out, (folder / "compare.html").read_text()) == ("", "the last one")
    assert message in err
