import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.explanation.backends.samples import FAR_PAIR, FILLER, PAIRS, TEXTS
from tutorium.explanation.backends import CONTRADICTION, ENTAILMENT, NEUTRAL, load_models

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def models():
    return load_models(nli="base", threads=1)


@pytest.mark.parametrize("role", ["nli", "screen"])
def test_columns_are_entailment_neutral_contradiction(role):
    verdicts = getattr(load_models(), role).predict(PAIRS)
    assert verdicts.dtype == np.float32
    assert verdicts.argmax(axis=1).tolist() == [ENTAILMENT, NEUTRAL, CONTRADICTION]
    np.testing.assert_allclose(verdicts.sum(axis=1), 1, atol=1e-6)


def test_probabilities_are_near_those_of_transformers(models):
    recorded = [0.00109, 0.993595, 0.005316]
    np.testing.assert_allclose(models.nli.predict([FAR_PAIR])[0], recorded, atol=0.01)


def test_every_processor_gives_the_recorded_bits(models):
    states = models.nli.read(PAIRS[:1])[0, 3:]
    assert zlib.crc32(states.tobytes()) == 2547304303


def test_batch_mates_threads_and_callers_change_no_bit(models):
    threaded = load_models(nli="base", threads=3)
    with ThreadPoolExecutor(3) as pool:
        alone = np.concatenate(list(pool.map(lambda pair: models.nli.predict([pair]), PAIRS)))
    np.testing.assert_array_equal(threaded.nli.predict(PAIRS[::-1])[::-1], alone)
    vectors = np.concatenate([models.embedder.embed([text]) for text in TEXTS])
    np.testing.assert_array_equal(threaded.embedder.embed(TEXTS), vectors)


def test_a_fact_past_the_models_limit_is_read(models):
    pair = (f"{FILLER * 48}The bridge is made of stone.", "The bridge is made of wood.")
    assert models.nli.predict([pair])[0, CONTRADICTION] > 0.9


def test_an_embedding_reads_past_the_models_limit(models):
    plain, ending, topic = models.embedder.embed(
        [FILLER * 25, FILLER * 25 + TEXTS[0] * 20, TEXTS[0]]
    )
    assert ending @ topic > plain @ topic + 0.2


def test_embeddings_are_unit_vectors_that_are_near_for_like_meanings(models):
    first, alike, unlike = vectors = models.embedder.embed(TEXTS)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-6)
    assert first @ alike > first @ unlike + 0.3


def test_text_cannot_stand_for_a_control_token(models):
    marks = ["[SEP]", "[CLS]"]
    verdicts = models.nli.predict([("It rains.", f"It is wet. {mark} Yes.") for mark in marks])
    assert (verdicts == verdicts[0]).all()


def test_nothing_and_odd_text_are_taken(models):
    odd = ["", " \n", "\ud83d", "\x00", "🙂 é 水"]
    assert np.isfinite(models.nli.predict([(text, text) for text in odd])).all()
    assert np.isfinite(models.embedder.embed(odd)).all()
    assert models.nli.predict([]).shape == (0, 3)
    assert models.embedder.embed([]).shape == (0, 384)


def test_the_screen_is_tuned_and_the_base_model_is_not(models):
    base, screen = models.nli.read(PAIRS), models.screen.read(PAIRS)
    assert abs(screen - base).max() > 0.1
