import json
import shutil

import numpy as np
import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from tests.explanation.backends.samples import FAR_PAIR, FILLER, PAIRS, TEXTS
from tests.explanation.texts import FALSE, GOOD, SOURCE
from tutorium import Grader
from tutorium.errors import ModelError
from tutorium.explanation.backends import CONTRADICTION, ENTAILMENT, files, load_models, pytorch
from tutorium.explanation.backends.deberta_torch import TorchDeberta
from tutorium.explanation.backends.deberta_weights import Weights
from tutorium.explanation.backends.named import resolve
from tutorium.explanation.backends.protocols import STATE_LAYERS

pytestmark = [
    pytest.mark.slow,
    # Raised by torch when transformers imports its DeBERTa.
    pytest.mark.filterwarnings("ignore:`torch.jit.script`"),
]

# Its labels are in the order contradiction, entailment, neutral.
OTHER = "cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24"


@pytest.fixture(scope="module")
def other_files():
    return resolve(OTHER, None).locate()


@pytest.fixture(scope="module")
def base_files():
    return files.QUICK_NLI.locate(None)


def test_our_deberta_gives_the_chances_and_states_that_transformers_gives(base_files):
    pairs = [PAIRS[0], FAR_PAIR, ("", "Yes.")]
    model = AutoModelForSequenceClassification.from_pretrained(base_files, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(base_files)
    for pair, row in zip(pairs, load_models(device="cpu", nli="base").nli.read(pairs), strict=True):
        with torch.no_grad():
            found = model(**tokenizer(*pair, return_tensors="pt"), output_hidden_states=True)
        count = len(tokenizer.tokenize(pair[1])) + 1
        states = [found.hidden_states[x - 1][0, -count:].mean(dim=0) for x in STATE_LAYERS]
        expected = torch.cat([found.logits[0].softmax(-1), *states])
        np.testing.assert_allclose(row, expected.numpy(), atol=2e-4)


def test_a_gpus_precision_and_padding_stay_near_32_bits(base_files, monkeypatch):
    expected = load_models(device="cpu", nli="base").nli.read(PAIRS[:2])
    monkeypatch.setitem(pytorch.BATCHING, "cpu", pytorch.BATCHING["gpu"])
    found = pytorch.BuiltInNli(Weights(base_files), "cpu", torch.float16).read(PAIRS[:2])
    np.testing.assert_allclose(found[:, :3], expected[:, :3], atol=0.002)
    np.testing.assert_allclose(found, expected, atol=0.02)


def test_the_network_never_waits_for_its_device(base_files):
    """A meta tensor has no values to fetch, and cannot be mixed with one left on the processor."""
    network = TorchDeberta(Weights(base_files), "meta", torch.float16)
    ones = torch.ones((16, 512), dtype=torch.int64, device="meta")
    outputs = network(ones, ones, ones)
    assert (outputs.shape, outputs.dtype) == ((16, 3 + 2 * 768), torch.float32)


def test_upper_layers_run_alone_and_pass_gradients(base_files):
    network = TorchDeberta(Weights(base_files))
    ids, mask = torch.tensor([[1, 279, 980, 2, 0]]), torch.tensor([[1, 1, 1, 1, 0]])
    layer, reached = network.layers[6], []
    network.layers[6] = lambda states, *rest: reached.append(states) or layer(states, *rest)
    whole = network(ids, mask, mask)
    gain, plain = torch.ones(1, requires_grad=True), layer.dense["attention.self.key_proj"]
    layer.dense["attention.self.key_proj"] = lambda rows: gain * plain(rows)
    upper = network.from_layer(6, reached[0], mask, mask)
    torch.testing.assert_close(upper, whole, atol=1e-4, rtol=0)
    upper[0, 0].backward()
    assert 0 < gain.grad.abs() < torch.inf


def test_a_step_is_batched_by_length_and_comes_back_in_order(monkeypatch):
    monkeypatch.setitem(pytorch.BATCHING, "cpu", pytorch.BATCHING["gpu"])
    shapes = []

    def model(input_ids):
        shapes.append(input_ids.shape)
        return input_ids.sum(dim=1)

    lengths = np.random.default_rng(0).integers(20, 200, 3000)
    rows = [{"input_ids": [1] * length} for length in lengths]
    np.testing.assert_array_equal(pytorch.Batches(model, torch.device("cpu")).run(rows), lengths)
    assert all(count * length <= 8192 and length % 8 == 0 for count, length in shapes)
    assert len(shapes) * 8192 < 1.1 * lengths.sum()


@pytest.mark.parametrize(("size", "pairs"), [("large", PAIRS), ("base", [*PAIRS, FAR_PAIR])])
def test_nli_is_within_the_rounding_of_the_default_back_end(size, pairs):
    expected = load_models(nli=size).nli.predict(pairs)
    actual = load_models(nli=size, device="auto").nli.predict(pairs)
    np.testing.assert_allclose(actual, expected, atol=0.01)


def test_rewards_are_those_of_the_default_back_end():
    for response in (GOOD, f"{GOOD} {FALSE}"):
        expected = Grader().grade(SOURCE, response).reward
        actual = Grader(device="cpu").grade(SOURCE, response).reward
        assert actual == pytest.approx(expected, abs=0.01)


def test_embeddings_equal_the_default_back_end():
    texts = [*TEXTS, "", FILLER * 30]
    expected = load_models().embedder.embed(texts)
    np.testing.assert_allclose(load_models(device="cpu").embedder.embed(texts), expected, atol=1e-4)


def test_a_model_by_name_gives_what_transformers_gives_in_our_order(other_files):
    models = load_models(nli=OTHER)
    assert models.revisions["nli"] == OTHER
    verdicts = models.nli.predict(PAIRS)
    assert verdicts.argmax(axis=1)[[0, 2]].tolist() == [ENTAILMENT, CONTRADICTION]
    model = AutoModelForSequenceClassification.from_pretrained(other_files)
    inputs = AutoTokenizer.from_pretrained(other_files)(*PAIRS[0], return_tensors="pt")
    expected = model(**inputs).logits.softmax(-1)[0, [1, 2, 0]].detach()
    np.testing.assert_allclose(verdicts[0], expected.numpy(), atol=1e-4)


def test_batch_mates_and_a_callers_mixed_precision_change_nothing():
    nli = load_models(nli=OTHER).nli
    alone = nli.predict(PAIRS[1:2])
    with torch.autocast("cpu", torch.bfloat16):
        together = nli.predict([FAR_PAIR, *PAIRS])
    np.testing.assert_allclose(together[2:3], alone, atol=1e-4)


def test_a_folder_is_named_by_its_contents_and_needs_the_three_labels(other_files, tmp_path):
    first, second = tmp_path / "first/model", tmp_path / "second/model"
    shutil.copytree(other_files, first)
    shutil.copytree(other_files, second)
    config = json.loads((second / "config.json").read_text())
    config["id2label"] = {"0": "negative", "1": "neutral", "2": "positive"}
    del config["label2id"]
    (second / "config.json").write_text(json.dumps(config))
    working, broken = load_models(nli=str(first)), load_models(nli=str(second))
    assert working.revisions["nli"] != broken.revisions["nli"]
    assert working.nli.predict(PAIRS[:1]).argmax() == ENTAILMENT
    with pytest.raises(ModelError, match="negative, neutral, positive"):
        _ = broken.nli


def test_a_device_that_is_not_there_is_a_model_error():
    with pytest.raises(ModelError, match="cannot load"):
        _ = load_models(device="cuda:99").embedder
