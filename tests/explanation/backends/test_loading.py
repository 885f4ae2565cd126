import os
import pickle
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tutorium.errors import InputError, MissingExtraError, ModelError
from tutorium.explanation.backends import files, load_models

# Prints the size of an embedding, and fails at the first attempt to use the network.
OFFLINE = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit(f"{event} {arguments}")

sys.addaudithook(refuse)
from tutorium.explanation.backends import load_models
print(load_models().embedder.embed(["word"]).size)
"""


def run_python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )


def test_choosing_models_reads_nothing_and_names_their_revisions(tmp_path):
    models = load_models(tmp_path / "absent", nli="base")
    screen = f"{files.QUICK_NLI}+{files.sha256(files.SCREEN_CHANGES)[:12]}"
    named = {"nli": str(files.QUICK_NLI), "screen": screen, "embedder": str(files.EMBEDDER)}
    assert models.revisions == named
    assert load_models(nli=files.NLI.name).revisions == load_models().revisions
    assert load_models().revisions["screen"] == screen
    assert pickle.loads(pickle.dumps(models)) == models


@pytest.mark.parametrize("model", ["nli", "screen", "embedder"])
def test_an_empty_folder_is_an_error_that_says_how_to_fill_it(tmp_path, monkeypatch, model):
    monkeypatch.setenv("TUTORIUM_MODELS", str(tmp_path))
    with pytest.raises(ModelError, match=f"--save-models {tmp_path}"):
        getattr(load_models(), model)


def test_other_weights_do_not_pass_for_the_pinned_ones(tmp_path):
    for name in files.NLI.files:
        path = tmp_path / files.NLI.name / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("{}")
    with pytest.raises(ModelError, match=r"model\.safetensors is damaged"):
        _ = load_models(tmp_path).nli


def test_a_download_that_fails_is_a_model_error(tmp_path):
    code = "from tutorium.explanation.backends import load_models; load_models().nli"
    result = run_python(code, HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1", TUTORIUM_MODELS="")
    assert "ModelError: cannot download" in result.stderr


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2"])
def test_a_wrong_thread_count_is_refused(threads):
    with pytest.raises(InputError, match="threads"):
        load_models(threads=threads)


@pytest.mark.skipif(find_spec("torch") is not None, reason="torch is installed")
@pytest.mark.parametrize("options", [{"device": "cuda"}, {"nli": "someone/another-model"}])
def test_torch_options_name_their_extra(options):
    with pytest.raises(MissingExtraError, match=r"\[torch\]"):
        load_models(**options)


@pytest.mark.slow
def test_after_one_use_the_network_is_left_alone():
    load_models().embedder.embed(["word"])
    result = run_python(OFFLINE)
    assert (result.stdout, result.stderr) == ("384\n", "")


@pytest.mark.slow
def test_a_saved_folder_serves_without_cache_or_network(tmp_path):
    folder, cache = tmp_path / "models", tmp_path / "cache"
    load_models(nli="base").save(folder)
    assert files.QUICK_NLI.locate(folder).is_relative_to(folder)
    result = run_python(OFFLINE, TUTORIUM_MODELS=str(folder), HF_HOME=str(cache))
    assert (result.stdout, result.stderr) == ("384\n", "")
    assert not cache.exists()
