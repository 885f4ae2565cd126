"""The real `vf-eval lesson-env`."""

from itertools import count

from tests.lesson.playing import tides_score, tides_tutor
from tests.mocks.commands import BREAKS_THE_GRADER, EXAMPLES, TIDES, read_rows, run, write_course
from tests.mocks.openai_server import Failure, OpenAIServer
from tutorium.lesson.prompt import RULES


def test_a_lesson_is_one_chat_a_cut_one_is_abandoned_and_a_failed_one_has_no_reward(tmp_path):
    course = write_course(tmp_path, TIDES)
    flags = ["--env.taskset.course", course, "--env.taskset.turns", 2, "--env.agent.max-turns", 4]
    flags += ["-n", 4, "--max-concurrent", 1, "--no-rich"]
    asked, instead = count(1), {7: "No idea.", 10: BREAKS_THE_GRADER, 13: Failure(400)}
    with OpenAIServer(lambda request: instead.get(next(asked)) or tides_tutor(request)) as server:
        result = run([EXAMPLES / "vf_eval_lesson.sh", *flags], server, tmp_path)
    assert server.calls == [("POST", "/v1/chat/completions")] * 13, result.stderr
    assert [len(request["messages"]) for request in server.requests[:4]] == [2, 4, 6, 8]
    assert all(request["messages"][0]["content"].startswith(RULES) for request in server.requests)

    rows = read_rows(tmp_path, "outputs/*/traces.jsonl")
    whole, cut, broken, refused = (trace for row in rows for trace in row["traces"])
    assert whole["rewards"]["lesson_score"]["score"] == tides_score(course, 0, taught=2)
    assert whole["info"]["versions"]["environment"] == "lesson-env-v1"
    assert cut["rewards"]["lesson_score"]["score"] == tides_score(course, 1, taught=1)
    assert (cut["metrics"]["turns_taught"], cut["metrics"]["unusable_replies"]) == (1, 1)
    assert "the embedder broke" in broken["errors"][-1]["message"]
    for trace in (broken, refused):
        assert not trace["ok"]
        assert not trace.get("rewards")
