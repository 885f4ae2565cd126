"""The real `vf-eval`. It exits 0 even when every rollout fails, so these tests read its traces."""

from collections import Counter

from tests.explanation.fakes import fake_models
from tests.mocks.commands import (
    ABOUT_TIDES,
    BREAKS_THE_GRADER,
    EXAMPLES,
    TIDES,
    YEAST,
    expected_figures,
    first_sentence,
    read_rows,
    run,
    write_course,
)
from tests.mocks.openai_server import Failure, OpenAIServer
from tutorium.explanation import Grader
from tutorium.teaching import Passages, grade_request, messages_for

EXAMPLE = EXAMPLES / "vf_eval.sh"


def traces(folder):
    return [trace for row in read_rows(folder, "outputs/*/traces.jsonl") for trace in row["traces"]]


def test_the_example_reports_every_metric_and_uploads_nothing(tmp_path):
    with OpenAIServer(first_sentence, key="mock-key") as server:
        result = run([EXAMPLE], server, tmp_path)
    assert result.returncode == 0, result.stderr
    assert server.calls == [("POST", "/v1/chat/completions")] * 15

    excerpts = Passages(split="test").excerpts[:5]
    assert len({excerpt.subject for excerpt in excerpts}) == 5
    for request in server.requests:
        assert request["messages"] in [messages_for(excerpt.text) for excerpt in excerpts]
        assert (request["temperature"], request["max_tokens"]) == (0.7, 1024)
        assert "tools" not in request

    found = traces(tmp_path)
    assert Counter(trace["task"]["data"]["id"] for trace in found) == {e.id: 3 for e in excerpts}
    grader = Grader(fake_models())
    for trace in found:
        excerpt = Passages().find(trace["task"]["data"]["id"])
        reply = first_sentence({"messages": messages_for(excerpt.text)})
        [grade] = grader.grade_many([grade_request(excerpt, reply)])
        assert trace["ok"]
        assert trace["rewards"]["explanation_reward"]["score"] == grade.reward > 0
        assert trace["metrics"] == expected_figures(grade)
        assert trace["info"]["versions"] == grader.versions() | {"environment": "teaching-env-v0"}


def test_a_course_brings_its_own_graph_and_a_failure_gets_no_reward(tmp_path):
    course = write_course(tmp_path, TIDES, YEAST)
    replies = iter(
        [BREAKS_THE_GRADER, Failure(400), Failure(429), f"<think>Not gravity.</think>{ABOUT_TIDES}"]
    )
    with OpenAIServer(lambda _: next(replies)) as server:
        flags = ["--env.taskset.course", course, "--max-concurrent", 1, "--no-rich"]
        result = run([EXAMPLE, *flags], server, tmp_path)

    broken, refused, graded = traces(tmp_path)
    assert "the embedder broke" in broken["errors"][-1]["message"], result.stderr
    for trace in (broken, refused):
        assert not trace["ok"]
        assert not any(trace.get("rewards", {}).values())
        assert not trace.get("metrics")
    graph = {name: TIDES[name] for name in ("concepts", "prerequisites")}
    grade = Grader(fake_models()).grade(TIDES["text"], ABOUT_TIDES, "physics", **graph)
    assert graded["rewards"]["explanation_reward"]["score"] == grade.reward


def test_a_grader_that_cannot_load_stops_the_run_before_any_request(tmp_path):
    with OpenAIServer(ABOUT_TIDES) as server:
        result = run(
            [EXAMPLE, "--no-rich"], server, tmp_path, real_models=True, TUTORIUM_MODELS="missing"
        )
    assert result.returncode != 0
    assert "missing" in result.stderr.splitlines()[-1]
    assert server.calls == []
