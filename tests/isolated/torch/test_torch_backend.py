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
from tutorium.explanation.backends import CONTRADICTION, ENTAILMENT, load_models
from tutorium.explanation.backends.named import resolve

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
