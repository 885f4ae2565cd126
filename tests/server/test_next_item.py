import pytest

from tests.learners.classes import STUDENTS
from tests.server.harness import running
from tutorium.learners import Recommender

HISTORY = [
    {"item": "ratios 0", "correct": False, "time": "2025-03-03T09:00:00Z"},
    {"item": 17, "skill": ["angles", "ratios"], "correct": 1, "time": 1_741_078_800},
    {"item": "homework", "correct": True, "time": "2025-03-05"},
]
NOW = "2025-03-20T09:00:00Z"


@pytest.fixture(scope="module")
def with_class(tmp_path_factory):
    (path := tmp_path_factory.mktemp("next") / "class.json").write_text(STUDENTS.to_json())
    with running(students=str(path)) as client:
        yield client


@pytest.mark.parametrize("policy", [None, "leitner"])
def test_the_route_answers_as_the_class_does_and_keeps_nothing(http, with_class, policy):
    recommender = Recommender(STUDENTS, policy=policy, pool=["ratios 0", "ratios 1", "angles 2"])
    learner = recommender.learner("Ada")
    for each in HISTORY:
        learner.record(**each)
    expected = recommender.next(learner, now=NOW).to_dict() | {"unplaced": ["homework"]}

    pool = [item.name for item in recommender.pool.items]
    request = {"student": "Ada", "history": HISTORY, "now": NOW, "policy": policy, "pool": pool}
    for response in (
        with_class.post("/next", json=request),
        with_class.post("/next", json=request | {"history": HISTORY[::-1]}),
        http.post("/next", json=request | {"students": STUDENTS.model_dump(mode="json")}),
    ):
        assert {name: response.json()[name] for name in expected} == expected
    assert with_class.post("/next").json()["answers"] == 0


def test_answers_after_now_are_left_out(with_class):
    then, without = (
        with_class.post("/next", json={"history": history, "now": "2025-03-03T10:00:00Z"}).json()
        for history in (HISTORY, HISTORY[:1])
    )
    assert (then["answers"], then) == (1, without)


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"students": None}, 422, "started without --students"),
        ({"students": "class.json"}, 422, "unknown students"),
        ({"students": {"memory": -1}}, 422, "students: memory"),
        ({"policy": "llm"}, 422, "unknown policy"),
        ({"policy": "my_tutor.py:MyTutor"}, 422, "unknown policy"),
        ({"history": [{"item": "a", "correct": 0.5}]}, 422, "history.0.correct"),
        ({"history": [{"skill": "algebra", "correct": 1, "time": "soon"}]}, 422, "is no time"),
        ({"pool": ["a"]}, 422, "give their skills"),
        ({"history": [{"skill": "algebra", "correct": 1}] * 20_001}, 422, "at most 20000"),
    ],
)
def test_a_bad_request_is_refused_with_the_cause(http, request_, status, cause):
    response = http.post("/next", json={"students": "mixed"} | request_)
    assert response.status_code == status
    assert cause in response.json()["detail"]
