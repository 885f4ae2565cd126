import pytest

from tests.lesson.playing import TEACH_TIDES, action_on
from tests.mocks.commands import TIDES, write_course
from tests.server.harness import TEXT, ScriptedGrader, ask, private, running, socket_to, url_of
from tutorium.errors import EpisodeStateError
from tutorium.integrations.openenv import LessonClient
from tutorium.lesson import LessonEpisode, Lessons

EXPLANATION = {"explanation": TEXT}
ACTION = action_on(LessonEpisode(seed=4))


def test_a_lesson_over_http_is_the_local_one(http):
    local, grader = LessonEpisode(seed=4), ScriptedGrader()
    assert http.post("/lesson/reset", json={"seed": 4}).json()["observation"] == local.observation()
    for action in [ACTION, EXPLANATION] * 10:
        answer = http.post("/lesson/step", json={"action": action}).json()
        assert answer == local.step(action, grader)._asdict()
    assert answer["done"]
    assert http.post("/lesson/grade").json()["score"] == answer["observation"]["score"]
    assert http.get("/lesson/state").json()["step_count"] == 20


def test_refused_steps_and_a_broken_grader_leave_the_episode_unchanged():
    grader = ScriptedGrader()
    grader.broken = True
    with running(grader) as http:
        http.post("/lesson/reset", json={"seed": 4})

        def refusal(action):
            before = http.get("/lesson/state").json()
            answer = http.post("/lesson/step", json={"action": action})
            assert http.get("/lesson/state").json() == before
            return answer.status_code, answer.json()["detail"].split(" ")[:3]

        assert refusal(EXPLANATION) == (409, ["expected", "an", "action,"])
        assert refusal(ACTION | {"topic": "astrology"})[0] == 422
        http.post("/lesson/step", json={"action": ACTION})
        assert refusal(ACTION) == (409, ["expected", "an", "explanation"])
        assert refusal(EXPLANATION)[0] == 503


def test_the_socket_goes_on_after_a_step_of_the_wrong_kind(http):
    with socket_to(http, "/lesson/ws") as socket:
        ask(socket, "reset", {"seed": 4, "turns": 1})
        assert "expected an action" in ask(socket, "step", EXPLANATION)["data"]["message"]
        assert ask(socket, "step", ACTION)["data"]["observation"]["passage"]
        assert ask(socket, "step", EXPLANATION)["data"]["done"]


def test_mcp_has_a_tool_for_each_step(http):
    headers = private(http, "/lesson")

    def call(name, arguments):
        params = {"name": name, "arguments": arguments}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        return http.post("/lesson/mcp", json=body, headers=headers).json()["result"]

    call("start_episode", {"seed": 4, "turns": 1})
    assert call("explain", EXPLANATION)["isError"]
    assert call("choose", ACTION)["data"]["observation"]["passage"]
    assert "score" in call("explain", EXPLANATION)["data"]["observation"]


def test_the_typed_client_plays_a_task_of_the_task_api(http):
    task = http.post("/lesson/lesson-env/task", json={"split": "test", "index": 4}).json()["task"]
    local = LessonEpisode(Lessons(split="test", students="advanced", turns=3), 4)
    with LessonClient(url_of(http)) as client:
        seen = client.reset(**task, students="advanced", turns=3).observation
        assert (seen.max_turns, seen.masteries) == (3, local.observation()["masteries"])
        with pytest.raises(EpisodeStateError):
            client.step(EXPLANATION)
        assert client.step(action_on(local)).observation.expects == "explanation"
        assert client.grade().score == local.abandon()


@pytest.mark.parametrize("wrong", [{"turns": 0}, {"split": "dev"}, {"students": "mine.json"}])
def test_a_wrong_reset_is_refused(http, wrong):
    answer = http.post("/lesson/reset", json=wrong)
    assert answer.status_code == 422
    assert next(iter(wrong)) in answer.json()["detail"]


def test_the_operators_course_is_taught_and_a_misfit_spoils_only_lessons(tmp_path):
    course, curriculum = write_course(tmp_path, TIDES), tmp_path / "art.yaml"
    with running(course=course) as http:
        http.post("/lesson/reset")
        answer = http.post("/lesson/step", json={"action": TEACH_TIDES}).json()
        assert answer["observation"]["passage"] == TIDES["text"]
    curriculum.write_text("subjects: {art: [drawing]}")
    with running(course=course, curriculum=curriculum) as http:
        assert "no passage for any topic" in http.post("/lesson/reset").json()["detail"]
        assert http.post("/reset").is_success
