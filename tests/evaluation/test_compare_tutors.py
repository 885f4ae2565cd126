import re
from functools import partial
from itertools import combinations

import numpy as np
import pytest

from tutorium.errors import InputError
from tutorium.evaluation import compare, evaluate
from tutorium.evaluation.assumptions import variations, why_not_varied
from tutorium.evaluation.intervals import lowest_share
from tutorium.evaluation.tutoring import untaught_score
from tutorium.student import Curriculum, Population, TopicParameters
from tutorium.tutoring import Batch, Scenario
from tutorium.tutors.baselines import RandomTutor

COURSE = Curriculum(subjects={"course": ["a", "b"]})


class Level:
    level = 0

    def reset(self, task, curriculum, seed):
        self.topics = curriculum.topics[:5]

    def act(self, observation):
        subject, topic = self.topics[observation["step"] % 5]
        method = {"activity_type": 1, "difficulty": self.level, "strategy": 1}
        return {"subject": subject, "topic": topic} | method


class Hard(Level):
    level = 2


def test_a_cell_is_what_eval_reports():
    report = compare(["random", "heuristic"], ["mixed", "forgetful"], episodes=30, seed=5).to_dict()
    scenario, column = Scenario(students="forgetful"), report["populations"][1]
    alone = evaluate("heuristic", scenario, episodes=30, seed=5)
    assert column["tutors"]["heuristic"]["score"] == alone.score.to_dict()
    assert column["untaught"]["score"]["mean"] == untaught_score(scenario, 5, 30)
    assert [rank["tutor"] for rank in report["ranking"]] == ["heuristic", "random"]
    assert report["ranking_holds"]


def test_a_ranking_that_depends_on_the_students_is_reported():
    experts = Population(name="experts", initial_ability=1.3)
    comparison = compare({"hard": Hard, "easy": Level}, ["standard", experts], episodes=12)
    assert comparison.tutors == ["easy", "hard"]
    assert [reversal[:3] for reversal in comparison.reversals] == [("experts", "hard", "easy")]
    assert "does not hold" in comparison.verdict


def test_equal_tutors_are_too_close_to_call():
    comparison = compare({"one": Level, "two": Level}, ["standard", "mixed"], episodes=3)
    assert comparison.ranking[0].lead == (0, 0, 0)
    assert not comparison.reversals
    assert "too close to call" in comparison.page()


def test_the_weakest_tenth_are_those_who_started_lowest():
    [column] = compare(["heuristic"], ["mixed"], episodes=50).columns
    batch = Batch(column.scenario, 50)
    batch.reset(range(50))
    weakest = batch.masteries[:, :5].mean(axis=1).argsort()[:5]
    expected = column.outcomes["heuristic"].scores[weakest].mean()
    assert column.weakest_tenth("heuristic").mean == pytest.approx(expected)


def test_the_lowest_tenth_is_the_mean_of_the_worst_scores_with_an_honest_interval():
    samples = np.random.default_rng(0).uniform(size=(400, 200))
    found = [lowest_share(sample, 0.1) for sample in samples]
    assert found[0].mean == pytest.approx(np.sort(samples[0])[:20].mean())
    assert 0.88 < np.mean([each.low < 0.05 < each.high for each in found]) < 0.99


def test_assumed_parameters_are_named_and_varied_and_so_is_forgetting_that_was_not_found():
    fitted = Population(
        name="class",
        curriculum=COURSE,
        memory=None,
        assumed=("memory", "learning_rate"),
        provenance={"unidentified": {"memory": "no timestamps"}},
    )
    report = compare(["heuristic"], [fitted], episodes=20).to_dict()
    scores = {c["name"]: c["tutors"]["heuristic"]["score"]["mean"] for c in report["populations"]}
    assert sorted(scores, key=scores.get) == [
        "class, learning_rate = 0.5",
        "class, memory = 100",
        "class, memory = 1000",
        "class",
        "class, learning_rate = 2",
    ]
    assert report["ranking"][0]["score"]["mean"] == scores["class"]
    memory, _ = report["assumed"]
    assert (memory["reason"], memory["tried"]) == ("no timestamps", ["= 100", "= 1000"])
    assert len(compare(["heuristic"], [fitted], episodes=2, vary=False).columns) == 1


@pytest.mark.parametrize(
    "name", [*Scenario().parameters.traits.dtype.names, "memory", "initial_ability", "difficulties"]
)
def test_every_parameter_of_the_student_can_be_varied_within_its_range(name):
    name = name.replace("forgetting_rate", "memory")
    own = TopicParameters(initial_ability=9.9, difficulties=(-8, 0, 1))
    population = Population(curriculum=COURSE, topics={"a": own, "b": own}, assumed=(name,))
    assert why_not_varied(population, name) is None
    varied = [variation.population for variation in variations(population)]
    assert varied
    for changed in varied:
        valid = Population.model_validate(changed.model_dump())
        arrays = zip(valid.parameters(COURSE), population.parameters(COURSE), strict=True)
        assert not all(np.array_equal(*pair) for pair in arrays)


FAR_FROM_STANDARD = Population(
    initial_ability=1.0,
    difficulties=(-0.1, 0, 0.1),
    learning_rate=0.05,
    miss_learning=0.1,
    zone_width=20,
    confusion=0.001,
    ability_spread=2,
    topic_spread=3,
    memory=9_000,
    untaught_forgetting=0.01,
    form_persistence=0.9,
    boredom=9,
)


@pytest.mark.parametrize("name", sorted(FAR_FROM_STANDARD.model_fields_set))
def test_the_range_of_an_assumed_parameter_reaches_its_standard_value(name):
    population = FAR_FROM_STANDARD.model_copy(update={"assumed": (name,)})
    tried = np.array([getattr(each.population, name) for each in variations(population)])
    standard = np.array(getattr(Population(), name))
    assert (tried.min(axis=0) - 1e-9 <= standard).all()
    assert (tried.max(axis=0) + 1e-9 >= standard).all()


def test_equal_tutors_are_not_reversed_by_chance_however_many_pairs_there_are():
    class Dice(RandomTutor):
        def __init__(self, salt):
            super().__init__()
            self.salt = np.uint64(salt)

        def begin(self, scenario, seeds):
            super().begin(
                scenario,
                seeds * np.uint64(100 * len(scenario.students.description) + 1) + self.salt,
            )

    comparison = compare({str(n): partial(Dice, n) for n in range(10)}, episodes=30)
    alone = [
        column.lead(lower, higher).low > 0
        for column in comparison.columns
        for higher, lower in combinations(comparison.tutors, 2)
    ]
    assert any(alone)
    assert not comparison.reversals


def test_users_names_stay_text_in_a_page_that_needs_no_other_file():
    students = Population(name="<script>$\\frac$</script>", assumed=("boredom",))
    page = compare({"_<b>mine</b>": Level}, [students], episodes=2).page()
    assert "&lt;script&gt;" in page
    assert not re.search(r"<script|<b>|<link|src=\"(?!data:)", page)


def test_populations_that_share_a_name_are_told_apart():
    comparison = compare(["random"], [Population(), Population(memory=9)], episodes=2)
    assert [column.name for column in comparison.columns] == ["custom 1", "custom 2"]


def test_weights_that_do_not_fit_are_an_error_unless_nobody_asked_for_them():
    options = {"students": ["standard"], "curriculum": COURSE, "episodes": 2}
    with pytest.raises(InputError, match="curriculum: trained on"):
        compare(["heuristic", "trained"], **options)
    comparison = compare(**options)
    assert "planner" in comparison.tutors
    assert list(comparison.left_out) == ["trained"]
