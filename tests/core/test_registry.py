import pytest

from tutorium.core import environments, find_environment, register, registry
from tutorium.errors import InputError


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_registered", dict(registry._registered))


def test_an_unknown_id_lists_the_known(quiz):
    with pytest.raises(InputError, match=r"teaching-env.*quiz-env"):
        find_environment("nap-env")


def test_a_bundled_id_cannot_be_taken(quiz):
    with pytest.raises(InputError, match="already"):
        register(type("Mine", (quiz,), {"id": "lesson-env"}))


@pytest.mark.parametrize(("path", "clash"), [("/quiz", "path /quiz"), ("/mine", "task quiz")])
def test_two_environments_cannot_share_a_path_or_a_task(quiz, path, clash):
    register(type("Mine", (quiz,), {"id": "mine", "path": path}))
    with pytest.raises(InputError, match=f"mine and quiz-env both have the {clash}"):
        environments()


@pytest.mark.parametrize("place", ["absent:Mine", "json:Absent", "json:loads"])
def test_a_broken_entry_point_is_named(monkeypatch, place):
    monkeypatch.setattr(registry, "_places", lambda: {"mine": place})
    with pytest.raises(InputError, match="mine"):
        find_environment("mine")
