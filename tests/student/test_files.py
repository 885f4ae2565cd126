import json

import pytest

from tutorium.errors import InputError
from tutorium.student import PRESETS, Curriculum, Population, load_curriculum, load_population
from tutorium.tutoring import Scenario

CURRICULUM = """\
format: 1
subjects:
  logic: [yes, no, 1.10]
  français: [verbes, no]
prerequisites:
  verbes: [logic.no]
"""


def saved(tmp_path, text, name="file.yaml", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_stay_as_typed_however_the_file_is_saved(tmp_path, encoding):
    curriculum = load_curriculum(
        saved(tmp_path, CURRICULUM.replace("\n", "\r\n"), encoding=encoding)
    )
    assert curriculum.subjects == {"logic": ("yes", "no", "1.10"), "français": ("verbes", "no")}
    assert curriculum.earlier_topics == ((), (), (), (1,), ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("subjects: [", "malformed"),
        ("subjects: " + "[" * 5000, "nested too deeply"),
        ("subjects: &a [*a]", "malformed"),
        ("- a", "expected a mapping"),
        ("subjects: {a: x}", "subjects.a: expected a list"),
        ("subjects: {a: []}", "subjects.a"),
        ("subjects: {a: [x, x]}", "subjects.a: 'x' is listed twice"),
        ("subjects: {a: [x], a: [y]}", "'a' appears twice"),
        ("subjects: {a: [x]}\nprerequisite: {}", "prerequisite: Extra"),
        ("subjects: {a: [x]}\nprerequisites: {x: [z]}", "prerequisites: unknown topic 'z'"),
        ("subjects: {a: [x, y], b: [x]}\nprerequisites: {y: [x]}", "write a.x or b.x"),
        ("subjects: {a: [x, y]}\nprerequisites: {x: [y], y: [x]}", "cycle, a.x -> a.y -> a.x"),
        ("format: 2\nsubjects: {a: [x]}", "format: version 2 is unknown"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_curriculum_is_refused_by_field(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load_curriculum(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"memory": 0}, "memory: "),
        ({"learning_rate": float("nan")}, "learning_rate: "),
        ({"difficulties": [1, 0, 2]}, "difficulties: must run from easy to hard"),
        ({"topics": {"algebra": {"learning_rate": -1}}}, "topics.algebra.learning_rate"),
        ({"assumed": ["luck"]}, "assumed: unknown parameter 'luck'"),
        ({"curriculum": {"subjects": {"a": ["x"]}}, "topics": {"y": {}}}, "topics: .*'y'"),
    ],
)
def test_a_parameter_out_of_range_is_refused_by_field(tmp_path, fields, message):
    with pytest.raises(InputError, match=message):
        load_population(saved(tmp_path, json.dumps(fields), "students.json"))


def test_a_population_reads_the_same_from_yaml_and_json(tmp_path):
    typed = load_population(saved(tmp_path, "memory: null\nlearning_rate: 1e-1\n", "slow.yaml"))
    assert typed == Population(name="slow", memory=None, learning_rate=0.1)
    for preset in PRESETS.values():
        assert load_population(saved(tmp_path, preset.model_dump_json(), "p.json")) == preset


def test_a_population_brings_its_curriculum_and_a_budget_to_suit():
    curriculum = Curriculum(subjects={"skills": [f"s{n}" for n in range(40)]})
    students = Population(
        curriculum=curriculum, budget_scale=3, topics={"s1": {"learning_rate": 2}}
    )
    scenario = Scenario("multi_subject_balance", students=students)
    assert (scenario.curriculum, scenario.max_steps) == (curriculum, 40 * 2 * 3)
    with pytest.raises(InputError, match="do not fit the curriculum"):
        Scenario(students=students, curriculum=load_curriculum())


def test_yaml_pasted_from_a_web_page_is_read(tmp_path):
    (tmp_path / "pasted.yaml").write_text("subjects:\n\xa0\xa0art:\xa0[ink]\n", encoding="utf-8")
    assert load_curriculum(tmp_path / "pasted.yaml").subjects == {"art": ("ink",)}
