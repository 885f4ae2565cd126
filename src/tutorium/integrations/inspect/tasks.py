"""An environment's test episodes as samples, with the solver that plays them and their scorers."""

from collections.abc import Callable
from typing import Any

import anyio
from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, ModelOutput, get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError

from tutorium.core import Chat, Setup, find_environment
from tutorium.core.seeds import checked_seed
from tutorium.explanation.options import GraderOptions
from tutorium.integrations.grading import TrainerGrading
from tutorium.integrations.inspect.replies import ReplyReader
from tutorium.support.chat import NoAnswerError
from tutorium.support.checks import whole_number

MAX_EPISODES = 100_000
_RESULT, _FAILURE = "tutorium:result", "tutorium:failure"


def task_of(environment: str, episodes: int | None, seed: int, choices: dict[str, Any]) -> Task:
    """The episodes that `tutorium eval` plays. `choices` may hold the grader's options too."""
    spec = find_environment(environment)
    options = {name: choices[name] for name in GraderOptions.model_fields if name in choices}
    own = {name: choices[name] for name in choices if name in spec.choices() or name not in options}
    setup, grading = Setup(spec, "test", **own), TrainerGrading(**options)
    usual = spec.evaluation_episodes or len(setup.seeds("test"))
    count = usual if episodes is None else whole_number("episodes", episodes, 1, MAX_EPISODES)

    def chat(seed: int) -> Chat:
        return Chat(setup.environment, setup.start(seed), grading.grade)

    @solver(name="play")
    def play() -> Solver:
        return _player(chat)

    @scorer(name=spec.reward_name, metrics=[mean(), stderr(cluster="unit")])
    def score() -> Scorer:
        return _scorer(lambda result: Score(value=result["score"], metadata=result["record"]))

    @scorer(name="metrics", metrics={"*": [mean()]})
    def metrics() -> Scorer:
        return _scorer(lambda result: Score(value=result["metrics"]))

    seeds = range(checked_seed(seed), seed + count)
    return Task(
        dataset=MemoryDataset([_sample(chat(each), each) for each in seeds], name=environment),
        solver=play(),
        scorer=[score(), metrics()] if chat(seed).metrics() else score(),
        version=spec.version,
        metadata=setup.environment.settings(setup.reset)
        | {"versions": spec.versions(grading.grader)},
    )


def _sample(chat: Chat, seed: int) -> Sample:
    unit = chat.episode.record().get(chat.environment.unit or "", seed)
    return Sample(
        input=[ChatMessageSystem(content=chat.system), ChatMessageUser(content=chat.message)],
        id=f"seed-{seed}",
        metadata={"seed": seed, "unit": str(unit)},
    )


def _player(chat_for: Callable[[int], Chat]) -> Solver:
    reader = ReplyReader()

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        chat = chat_for(state.metadata["seed"])
        shown = list(state.messages)
        is_scorable = False  # not before the first reply, nor while one waits for its grade
        try:
            while not chat.episode.done:
                output: ModelOutput = await get_model().generate(shown)
                is_scorable, state.output, turn = False, output, chat.episode.turn
                await chat.reply(await reader.answer(output))
                is_scorable = True
                state.messages.append(output.message)
                if not chat.episode.done:
                    told = ChatMessageUser(content=chat.message)
                    state.messages.append(told)
                    goes_on = chat.environment.needs_history or chat.episode.turn == turn
                    shown = [*shown, output.message, told] if goes_on else [shown[0], told]
        except NoAnswerError as error:
            state.store.set(_FAILURE, str(error))
        except (LimitExceededError, anyio.get_cancelled_exc_class()):  # the latter for time
            if is_scorable:
                _finish(chat, state)
            raise
        else:
            _finish(chat, state)
        return state

    return solve


def _finish(chat: Chat, state: TaskState) -> None:
    score = chat.episode.abandon()
    result = {"score": score, "metrics": chat.metrics(), "record": chat.episode.record()}
    state.store.set(_RESULT, result)


def _scorer(read: Callable[[dict[str, Any]], Score]) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        if result := state.store.get(_RESULT):
            return read(result)
        why = state.store.get(_FAILURE, "an error or a limit came before a reply was graded")
        return Score.unscored(explanation=why)

    return score
