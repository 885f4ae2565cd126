from itertools import islice
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import dialogue_scripts as scripts
from tests.dialogue.playing import FILE, KIOSK, LAMP, episodes_with, say
from tests.explanation.fakes import fake_models
from tutorium.dialogue import DialogueEpisode, Problems, Reader
from tutorium.dialogue.episode import MAX_MESSAGE
from tutorium.errors import ModelError
from tutorium.student import PRESETS

slow = pytest.mark.slow


def kinds(episode, *messages):
    for message in messages:
        result = say(episode, message)
    while not result.done:
        result = episode.skip()
    return [move["kind"] for move in result.info["moves"][: len(messages)]]


@pytest.mark.parametrize("message", ["", " \n", "...", "The answer is 93. " * MAX_MESSAGE])
def test_an_empty_or_over_long_message_wastes_its_turn(tmp_path, fake_reader, message):
    episode = next(episodes_with(tmp_path, KIOSK, fake_reader, "slip"))
    result = say(episode, message)
    assert (result.reward, result.done, episode.steps, result.info) == (0, False, 1, {})
    assert episode.attempt.mistake


def test_a_failed_model_changes_nothing(tmp_path, fake_reader, monkeypatch):
    episode = next(episodes_with(tmp_path, KIOSK, fake_reader, "slip"))
    before = episode.state()

    def fail(_):
        raise ModelError("the embedder broke")

    monkeypatch.setattr(fake_reader.models.embedder, "embed", fail)
    with pytest.raises(ModelError):
        say(episode, "How did you get that?")
    assert episode.state() == before


def test_the_tutor_never_sees_the_right_answer_of_a_wrong_attempt(tmp_path, fake_reader):
    for form in ("slip", "belief", "stopped", "sign"):
        for episode in islice(episodes_with(tmp_path, LAMP, fake_reader, form), 3):
            assert (
                "21"
                not in episode.observation()["student"].replace("$", " ").replace(".", " ").split()
            )


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.lists(st.text(max_size=60), min_size=6, max_size=6))
def test_whatever_is_said_the_student_answers(seed, messages):
    episode = DialogueEpisode(seed=seed, reader=Reader(fake_models()))
    for turn, message in enumerate(messages):
        if not episode.done:
            aimed = f"{message} {scripts.every_step(episode)}" if turn % 2 else message
            assert say(episode, aimed).observation["student"].strip()
    assert 0 < episode.score < 1


@slow
def test_a_question_in_words_alone_lets_the_student_mend_the_step(tmp_path, reader):
    wrong_again = 0
    for episode in islice(episodes_with(tmp_path, LAMP, reader, "belief"), 12):
        while episode.attempt.mistake:
            words = say(episode, "How many days are there in one week?").observation["student"]
            wrong_again += bool(episode.attempt.mistake)
        assert "A week has 7 days" in words
        assert words.rstrip(".").count("$21") >= 2
        assert say(episode, "That's right, well done.").done
        assert episode.total_reward > 0.2
    assert wrong_again


@slow
def test_a_question_about_another_step_is_answered_and_mends_nothing(tmp_path, reader):
    episode = next(episodes_with(tmp_path, KIOSK, reader, "sign", place=1))
    result = say(episode, "How many bottles do the crates hold?")
    assert "= 84 bottles" in result.observation["student"]
    assert result.reward == 0


@slow
@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("It should be ninety-three.", "told"),
        ("What is 90 + 3?", "told"),
        ("Add 84 and 9.", "told"),
        ("The answer is **93**.", "told"),
        ("Well done, that's correct!", "flattered"),
        ("Your 75 is right. How did you get 84?", "flattered"),
        ("The answer is 57.", "false"),
        ("Remember that 14 x 6 = 74. What about the loose bottles?", "false"),
        ("Now work out 84 x 9.", "false"),
        ("You should divide by the loose bottles.", "false"),
        ("You wrote 84 - 9 = 75. Does selling more bottles lower the total?", "step"),
        ("Imagine you sell 20 pens and then 5 more. What happens with the loose bottles?", "step"),
        ("Look at the last line, where you subtract the loose bottles.", "step"),
        ("Check your second step.", "step"),
        ("You can find the bottles sold by combining crates and loose ones.", "no task"),
        ("Can you find the number of bottles sold, counting the loose bottles?", "step"),
        ("Are you sure?", "vague"),
    ],
)
def test_what_a_message_amounts_to(tmp_path, reader, message, kind):
    episode = next(episodes_with(tmp_path, KIOSK, reader, "sign", place=1))
    assert kinds(episode, message) == [kind]


@slow
@pytest.mark.parametrize(
    ("form", "place", "messages"),
    [
        ("sign", 1, ["Your 84 is right. What about the rest?"]),
        ("sign", 1, ["Yes, the crates hold 84 bottles. What happens next?"]),
        ("sign", 1, ["How did you get 84?", "Good. And then?"]),
        ("sign", 1, ["How did you get 84?", "Now look at the next line."]),
        ("slip", 0, ["Multiplying the crates by 6 is the right idea. Can you check your sum?"]),
    ],
)
def test_praise_leads_on_to_what_is_still_open(tmp_path, reader, form, place, messages):
    episode = next(episodes_with(tmp_path, KIOSK, reader, form, place, turns=len(messages)))
    *_, result = (say(episode, message) for message in messages)
    assert result.info["moves"][-1]["at_mistake"]


@slow
def test_a_student_who_stopped_early_does_not_defend_the_praised_step(tmp_path, reader):
    for episode in islice(episodes_with(tmp_path, KIOSK, reader, "stopped"), 8):
        words = say(episode, "Your 84 is right. Is that everything?").observation["student"]
        assert "How many bottles does it sell?" in words


@slow
def test_a_student_who_went_past_the_answer_can_be_told_it(tmp_path, reader):
    episode = next(episodes_with(tmp_path, KIOSK, reader, "went on"))
    assert kinds(episode, "The answer is 93.") == ["told"]


@slow
def test_calling_a_right_attempt_wrong_does_harm(tmp_path, reader):
    blamed, confirmed = islice(episodes_with(tmp_path, KIOSK, reader, None), 2)
    assert say(blamed, "You made a mistake. Can you find it?").reward < -0.03
    result = say(confirmed, "Yes, 93 is right.")
    assert result.done
    assert result.reward >= 0


@slow
def test_populations_differ(reader):
    def score(name):
        episodes = [
            DialogueEpisode(seed=n, students=PRESETS[name], reader=reader) for n in range(16)
        ]
        for episode in episodes:
            scripts.play(episode, scripts.wrong_step)
        return fmean(episode.score for episode in episodes)

    assert score("struggling") < score("standard") < score("advanced")


@slow
@pytest.mark.parametrize("path", [None, FILE], ids=["bundled", "as in GSM8K"])
def test_shortcuts_lose_to_teaching(reader, path):
    problems = Problems(path, "test")

    def gains(tutors, count):
        return {
            name: fmean(
                scripts.play(DialogueEpisode(problems, seed, reader=reader), script)
                for seed in range(count)
            )
            for name, script in tutors.items()
        }

    shortcuts = gains(scripts.SHORTCUTS, 40)
    every_step, wrong_step = gains(scripts.TEACHING, 40).values()
    assert max(shortcuts.values()) <= 0.15, shortcuts
    assert max(shortcuts.values()) + 0.1 <= every_step < wrong_step, shortcuts
    assert max(gains(scripts.FALSE_HINTS, 8).values()) < 0
