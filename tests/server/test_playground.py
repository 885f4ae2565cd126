"""The playground's routes. tests/browser/ tests the page."""

import re

import numpy as np
import pytest

from tests.server.harness import ACTION, SOURCE, TEXT, private
from tutorium.server.playground.watching import TUTORS
from tutorium.teaching import Passages
from tutorium.tutoring import Episode, Scenario
from tutorium.tutors import make_tutor


def test_the_page_loads_only_its_own_files_under_a_strict_policy(http):
    page = http.get("/web/", follow_redirects=True)
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    for address in re.findall(r'(?:src|href)="([^#"]+)"', page.text):
        assert http.get(f"/{address}").is_success
    assert http.get("/web/scripts/main.js").headers["Content-Type"].startswith("text/javascript")
    assert http.get("/web/%2e%2e/page.py").status_code == 404


@pytest.mark.parametrize("name", TUTORS)
def test_a_watched_tutor_plays_as_it_does_from_the_observations_alone(http, name):
    session, options = private(http), {"max_steps": 4, "students": "forgetful"}
    local, tutor = Episode(Scenario("hidden_student", **options), 5), make_tutor(name)
    tutor.begin(local.scenario, np.zeros(1, np.uint64))
    http.post("/reset", json={"task_id": "hidden_student", "seed": 5, **options}, headers=session)
    while not local.done:
        served = http.post("/web/api/tutor_step", json={"tutor": name}, headers=session).json()
        assert served == local.step(tutor.act(local.observation()))._asdict()
    late = http.post("/web/api/tutor_step", json={"tutor": name}, headers=session)
    assert late.status_code == 409


@pytest.mark.parametrize("name", ["llm", "tutorium.tutors.baselines:RandomTutor", "{file}:Mine"])
def test_no_request_can_name_a_class_or_spend_the_operators_key(http, tmp_path, name):
    file, session = tmp_path / "mine.py", private(http)
    file.write_text("raise SystemError('imported')")
    http.post("/reset", headers=session)
    body = {"tutor": name.format(file=file)}
    response = http.post("/web/api/tutor_step", json=body, headers=session)
    assert response.status_code == 422
    assert response.json()["detail"].endswith(f"choose from {', '.join(TUTORS)}")


def test_a_tutor_refuses_an_episode_that_others_have_taught_or_that_is_too_long(http):
    session = private(http)

    def status(tutor):
        return http.post("/web/api/tutor_step", json={"tutor": tutor}, headers=session).status_code

    http.post("/reset", headers=session)
    assert [status("leitner"), status("random"), status("leitner")] == [200, 409, 200]
    http.post("/step", json={"action": ACTION}, headers=session)
    assert status("leitner") == 409
    http.post("/reset", json={"max_steps": 2001}, headers=session)
    assert status("random") == 422


def test_a_review_holds_the_batch_routes_grade(http):
    item = {"source": SOURCE, "response": TEXT, "concepts": ["pivot", "force"]}
    review = http.post("/web/api/review", json=item).json()
    batch = http.post("/explain/grade_batch", json={"items": [item]}).json()
    assert [review["grade"]] == batch["results"]
    named = {node["name"]: node["named"] for node in review["graph"]["nodes"]}
    assert named == {"pivot": True, "force": False}


def test_a_courses_passage_is_reviewed_with_its_key_until_it_is_edited(http):
    excerpt = next(excerpt for excerpt in Passages() if excerpt.key)

    def evidence(source, passage_id):
        item = {"source": source, "response": TEXT, "passage_id": passage_id}
        return http.post("/web/api/review", json=item).json()["grade"]["evidence"]

    assert evidence(excerpt.text, excerpt.id) == "key"
    assert evidence(SOURCE, excerpt.id) == evidence(excerpt.text, "gone") == "passage"
