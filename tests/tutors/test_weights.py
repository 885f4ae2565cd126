import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

from tutorium.errors import InputError
from tutorium.evaluation import evaluate
from tutorium.student import Curriculum, load_curriculum
from tutorium.tutoring import TASKS, Scenario
from tutorium.tutors import make_tutor
from tutorium.tutors.trained import shipped_weights

TASK = "multi_subject_balance"


def write(path, header=None, **layers):
    weights = shipped_weights(TASK)
    text = json.dumps(weights.header.model_dump() | (header or {}))
    save_file(weights.layers | layers, path, {"tutorium": text})
    return str(path)


@pytest.mark.parametrize("task", TASKS)
def test_shipped_weights_say_how_they_were_made(task):
    header = shipped_weights(task).header
    assert (header.format, header.task, header.reward) == (1, task, "aligned")
    assert header.versions["environment"] == "adaptive-tutor-env-v0"


def test_they_load_without_torch():
    code = (
        "import sys; from tutorium.tutors.trained import shipped_weights; "
        f"shipped_weights({TASK!r}); assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("name", ["mine.safetensors", "mine.zip", "mine"])
def test_a_file_plays_whatever_it_is_called(tmp_path, name):
    own, shipped = (
        evaluate(policy, Scenario(TASK), episodes=3).score
        for policy in (write(tmp_path / name), "trained")
    )
    assert own == shipped


def test_another_curriculum_is_refused_even_at_the_same_size():
    reordered = dict(reversed(load_curriculum().subjects.items()))
    scenario = Scenario(TASK, curriculum=Curriculum(name="mine", subjects=reordered))
    with pytest.raises(InputError, match=r"curriculum: trained on 'school science' .* on 'mine'"):
        evaluate("trained", scenario)


def test_the_wrong_kind_of_observation_is_refused(tmp_path):
    with pytest.raises(InputError, match="observation: trained to read masteries"):
        evaluate(write(tmp_path / "w.safetensors"), Scenario("hidden_student"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"header": {"format": 2}}, "format: version 2 is unknown"),
        ({"header": {"curriculum": None}}, "curriculum: "),
        ({"mix_bias": np.zeros(3, np.float32)}, r"mix_bias: expected .* shape \(32,\)"),
        ({"mix_bias": np.full(32, np.nan, np.float32)}, "mix_bias: expected finite"),
    ],
)
def test_a_wrong_field_is_named(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        make_tutor(write(tmp_path / "w.safetensors", **change))


def test_other_files_are_refused(tmp_path):
    path, whole = tmp_path / "w.safetensors", shipped_weights(TASK).to_bytes()
    with pytest.raises(InputError, match="cannot read"):
        make_tutor(str(path))
    for content in (b"", whole[:-10], pickle.dumps({"weights": [1.0]})):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a whole weights file"):
            make_tutor(str(path))
    save_file({"embedding": np.zeros(2)}, path)
    with pytest.raises(InputError, match="did not write it"):
        make_tutor(str(path))
