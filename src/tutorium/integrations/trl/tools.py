"""Any environment as an `environment_factory`, with a tool for each kind of action."""

import asyncio
from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any, ClassVar

from pydantic import BaseModel

from tutorium.core import Chat, find_environment
from tutorium.core.chat import OVER
from tutorium.errors import InputError
from tutorium.integrations.grading import TrainerGrading
from tutorium.integrations.trl.rows import setup_of


class ToolEnv:
    """`class MyEnv(ToolEnv, environment="ID")` is the factory for an `episode_dataset("ID")`.

    Its arguments are those of `ExplanationReward`; set them with `functools.partial`. TRL offers
    every public method but `reset` and `get_reward` to the model, and shows it what they raise.
    Slow steps are coroutines, which TRL runs together, so that they are graded as one batch.
    """

    _environment: ClassVar[str]

    def __init_subclass__(cls, environment: str | None = None) -> None:
        if environment is not None:
            cls._environment, spec = environment, find_environment(environment)
            for name, action in spec.actions.items():
                setattr(cls, name, _tool(name, action, is_slow=spec.slow))

    def __init__(self, **grader: Any) -> None:
        self._grading = TrainerGrading(**grader)

    def reset(self, seed: int | None = None, choices: str = "{}", **_: Any) -> str:
        """Start the row's episode, and describe it."""
        if seed is None:
            raise InputError(
                "each row needs a seed, so that a group's completions play the same episode; "
                f"train on episode_dataset({self._environment!r})"
            )
        setup = setup_of(self._environment, choices)
        self._chat = Chat(setup.environment, setup.start(seed), self._grading.grade)
        self._failure: Exception | None = None
        self._in_order = asyncio.Lock()  # TRL starts all the calls of one message at once
        return self._chat.message

    def get_reward(self) -> float:
        """The score, after any turns that the model left have passed untaught."""
        self._require_no_failure()
        return self._chat.episode.abandon()

    def _take_now(self, action: dict[str, Any]) -> str:
        try:
            self._chat.episode.step(action)
        except Exception as error:
            self._note(error)
            raise
        return self._result()

    async def _take_later(self, action: dict[str, Any]) -> str:
        async with self._in_order:
            self._require_no_failure()
            try:
                await self._chat.take(action)
            except Exception as error:
                self._note(error)
                raise
            return self._result()

    def _note(self, error: Exception) -> None:
        """TRL goes on after a tool's error, which would make a failure into a score."""
        if not isinstance(error, InputError):
            self._failure = error

    def _require_no_failure(self) -> None:
        if self._failure is not None:
            raise self._failure

    def _result(self) -> str:
        episode = self._chat.episode
        return OVER if episode.done else self._chat.environment.describe_change(episode)


def _tool(name: str, action: type[BaseModel], *, is_slow: bool) -> Callable[..., Any]:
    """transformers reads a tool's schema from its signature, annotations and docstring."""
    fields, kind = action.model_fields, Parameter.POSITIONAL_OR_KEYWORD
    parameters = [
        Parameter(
            argument,
            kind,
            default=Parameter.empty if field.is_required() else field.default,
            annotation=field.annotation,
        )
        for argument, field in fields.items()
    ]
    arguments = Signature(parameters)

    def now(self: ToolEnv, *values: Any, **named: Any) -> str:
        return self._take_now(arguments.bind(*values, **named).arguments)

    async def later(self: ToolEnv, *values: Any, **named: Any) -> str:
        return await self._take_later(arguments.bind(*values, **named).arguments)

    tool: Any = later if is_slow else now
    tool.__name__ = tool.__qualname__ = name
    tool.__signature__ = Signature([Parameter("self", kind), *parameters])
    tool.__annotations__ = {argument: field.annotation for argument, field in fields.items()}
    lines = (f"    {each}: {field.description or each}" for each, field in fields.items())
    tool.__doc__ = "\n".join([action.__doc__ or name, "", "Args:", *lines])
    return tool  # type: ignore[no-any-return]
