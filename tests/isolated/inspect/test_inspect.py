import os
from types import SimpleNamespace

import anyio
import pytest
import tiktoken
from inspect_ai import eval as run
from inspect_ai.log import read_eval_log
from inspect_ai.model import ContentReasoning, ContentText, ModelOutput, get_model

from tests.core.playing import quiz_installed
from tests.mocks import commands
from tests.mocks.commands import ABOUT_TIDES, EXAMPLES, TIDES, YEAST, write_course
from tests.mocks.trainers import GRADER, scripted
from tutorium.core import environments, find_environment
from tutorium.errors import InputError
from tutorium.explanation.options import GraderOptions
from tutorium.integrations.grading import TrainerGrading
from tutorium.integrations.inspect import task_name

# Inspect leaves some of its streams and files to the garbage collector.
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)
# mockllm counts tokens with tiktoken, which would download its vocabulary.
NO_DOWNLOAD = """
from types import SimpleNamespace
def get_encoding(name):
    return SimpleNamespace(encode=lambda text, **_: text.split())
"""
KEY = {"facts": ["The Sun raises smaller tides."], "misconceptions": ["Wind makes the tides."]}


@pytest.fixture(autouse=True)
def fakes(monkeypatch, tmp_path):
    words = SimpleNamespace(encode=lambda text, **_: text.split())
    monkeypatch.setattr(tiktoken, "get_encoding", lambda _: words)
    monkeypatch.setattr(GraderOptions, "grader", lambda _: GRADER)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


def said(content, stop_reason="stop"):
    return ModelOutput.from_content("mockllm", content, stop_reason=stop_reason)


def evaluate(name, outputs, choices=None, **options):
    model = get_model("mockllm/model", custom_outputs=outputs, memoize=False)
    arguments = {"episodes": 1} | (choices or {})
    return run(f"tutorium/{name}", model, task_args=arguments, display="none", **options)[0]


def explain(*outputs, episodes=1, **options):
    choices = {"course": write_course(".", TIDES | {"key": KEY}, YEAST), "episodes": episodes}
    return evaluate("teaching", outputs, choices, max_samples=1, **options)


def values(log):
    return [next(iter(sample.scores.values())).value for sample in log.samples]


def test_the_example_runs_every_task_and_an_installed_one_with_mockllm(tmp_path):
    (tmp_path / "tiktoken.py").write_text(NO_DOWNLOAD)
    path = [str(tmp_path), *quiz_installed(tmp_path), commands.FAKE_MODELS["PYTHONPATH"]]
    result = commands.run(
        [EXAMPLES / "inspect_eval.sh", "tutorium/quiz", "--limit", "1", "--display", "plain"],
        SimpleNamespace(url="unused"),
        tmp_path,
        PYTHONPATH=os.pathsep.join(path),
    )
    assert result.returncode == 0, result.stderr
    logs = [read_eval_log(path) for path in tmp_path.glob("logs/*.eval")]
    names = {"quiz", *(task_name(spec.id) for spec in environments())}
    assert {log.eval.task for log in logs} == {f"tutorium/{name}" for name in names}
    for log in logs:
        assert log.status == "success", log.error
        assert 0 <= log.results.scores[0].metrics["mean"].value < 0.6


@pytest.mark.parametrize("spec", environments(), ids=lambda spec: spec.id)
def test_a_task_gives_the_local_score_of_the_test_episode(spec):
    replies, episode = scripted(spec, "test")
    log = evaluate(task_name(spec.id), [said(f"<think>{{No}}.</think>{r}") for r in replies])
    [sample] = log.samples
    assert sample.scores[spec.reward_name].value == episode.score
    assert sample.scores["metrics"].value.items() >= episode.metrics().items()
    assert log.results.scores[0].metrics["mean"].value == episode.score
    assert log.eval.metadata["versions"] == spec.versions(GRADER)


def test_the_model_reads_the_test_passage_and_never_its_key():
    [sample] = read_eval_log(explain(said(ABOUT_TIDES)).location, resolve_attachments=True).samples
    [asked] = (event.input for event in sample.events if event.event == "model")
    assert asked[-1].text == TIDES["text"]
    assert "smaller tides" not in str(asked)
    assert "smaller tides" in str(sample.scores["explanation_reward"].metadata["key"])


def test_reasoning_and_an_unfinished_sentence_earn_nothing():
    thought = ContentReasoning(reasoning=ABOUT_TIDES)
    log = explain(
        said(ABOUT_TIDES),
        said([thought, ContentText(text=f"{ABOUT_TIDES} The Moon does not")], "max_tokens"),
        said([thought]),
        episodes=3,
    )
    whole, cut, empty = values(log)
    assert whole == cut > empty == 0


def test_a_failed_reply_is_left_out_of_every_mean():
    log = explain(
        said(ABOUT_TIDES, "content_filter"),
        said(ABOUT_TIDES, "model_length"),
        said(ABOUT_TIDES, "max_tokens"),
        said("Easy.</think>ready"),  # so the template had opened the reasoning of the one before
        said(ABOUT_TIDES),
        episodes=4,
    )
    reward, *metrics = log.results.scores
    assert reward.metrics["mean"].value == values(log)[-1] > 0
    assert {(s.scored_samples, s.unscored_samples) for s in (reward, *metrics)} == {(1, 3)}
    assert len(metrics) > 9


def test_a_grader_that_fails_or_is_too_slow_gives_no_score(monkeypatch):
    monkeypatch.setattr(GRADER, "broken", True)
    log = explain(said(ABOUT_TIDES))
    assert log.status == "error" and "could not load" in log.error.message
    assert not log.samples[0].scores
    assert str(values(explain(said(ABOUT_TIDES), score_on_error=True))) == "[nan]"
    monkeypatch.setattr(TrainerGrading, "grade", lambda *_: anyio.sleep_forever())
    assert str(values(explain(said(ABOUT_TIDES), time_limit=1))) == "[nan]"


def test_at_a_limit_the_remaining_turns_pass_untaught():
    spec = find_environment("adaptive-tutor-env")
    log = evaluate("tutoring", map(said, scripted(spec, "test")[0]), message_limit=7)
    [sample] = log.samples
    turns = sum(event.event == "model" for event in sample.events)
    assert sample.limit.type == "message" and 1 < turns < 5
    assert values(log) == [scripted(spec, "test", turns)[1].score]


def test_an_unknown_choice_is_refused_by_name():
    with pytest.raises(InputError, match="corse"):
        evaluate("teaching", [], {"corse": "x"})
