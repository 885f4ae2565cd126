import pytest

ENVIRONMENTS = [("", "adaptive-tutor-env"), ("/explain", "teaching-env")]


@pytest.mark.parametrize(("mount", "name"), ENVIRONMENTS)
def test_tasks_are_reset_arguments_in_splits_that_do_not_overlap(http, mount, name):
    def post(route, **body):
        return http.post(f"{mount}/{name}/{route}", json=body).json()

    assert http.get(f"{mount}/list_environments").json() == [name]
    splits = [split["name"] for split in http.get(f"{mount}/{name}/splits").json()]
    assert splits == ["train", "test"]
    train, test = (post("tasks", split=split)["tasks"] for split in splits)
    assert not set(map(str, train)) & set(map(str, test))
    assert post("num_tasks", split="test") == {"num_tasks": len(test)}
    assert post("task", split="test", index=2) == {"task": test[2]}
    assert post("task_range", split="test", start=2, stop=5) == {"tasks": test[2:5]}
    assert http.post(f"{mount}/reset", json=test[2]).status_code == 200
    assert test[2].items() <= http.get(f"{mount}/state").json().items()

    assert "train, test" in post("tasks", split="dev")["detail"]
    assert f"0 to {len(test) - 1}" in post("task", split="test", index=len(test))["detail"]
