import json
import sys

from tests.cli.test_eval import OWN_TUTOR
from tutorium.cli import main
from tutorium.tutors.trained import shipped_weights


def test_the_results_equal_those_of_one_process(cluster, tmp_path, monkeypatch, capfd):
    """The nodes started elsewhere, so they can find neither the class nor the files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "mine.safetensors").write_bytes(shipped_weights("long_term_retention").to_bytes())
    (tmp_path / "class.yaml").write_text("assumed: [boredom]")
    (tmp_path / "code").mkdir()
    (tmp_path / "code/far_tutor.py").write_text(OWN_TUTOR)
    flags = ["compare", "--json", "--episodes", "25", "--students", "mixed", "class.yaml"]
    flags += ["--policy", "random", "heuristic", "mine.safetensors", "code/far_tutor.py:Drill"]

    assert main([*flags, "--out", "alone.html"]) == 0
    alone = json.loads(capfd.readouterr().out)
    assert main([*flags, "--out", "spread.html", "--ray", cluster.address]) == 0
    assert json.loads(capfd.readouterr().out) == alone
    assert len(alone["populations"]) == 4
