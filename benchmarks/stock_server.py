"""The peers of `benchmarks.server`: OpenEnv's stock server, as its template sets it up."""

from functools import partial

from openenv.core.env_server import Action, Environment, Observation, State, create_app
from pydantic import ConfigDict

from tutorium.tutoring import Episode, Scenario

SCENARIO = Scenario("long_term_retention")


class TeachingAction(Action):
    subject: str
    topic: str
    activity_type: int
    difficulty: int
    strategy: int


class OpenObservation(Observation):
    model_config = ConfigDict(extra="allow")


class Idle(Environment):
    """Does nothing, so that only the server is measured."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def reset(self, seed=None, episode_id=None):
        return OpenObservation()

    def step(self, action):
        return OpenObservation(reward=0.0)

    @property
    def state(self):
        return State()


class Tutoring(Idle):
    """The episode that our server plays."""

    def reset(self, seed=None, episode_id=None):
        self.episode = Episode(SCENARIO, seed)
        return OpenObservation(**self.episode.observation())

    def step(self, action):
        observation, reward, done, info = self.episode.step(action.model_dump(exclude={"metadata"}))
        return OpenObservation(**observation, reward=reward, done=done, metadata=info)


class AsyncTutoring(Tutoring):
    """The same on the event loop, which spares the stock server its threads."""

    async def reset_async(self, seed=None, episode_id=None):
        return self.reset(seed)

    async def step_async(self, action):
        return self.step(action)


def _app(environment):
    return create_app(environment, TeachingAction, OpenObservation, max_concurrent_envs=1000)


idle = partial(_app, Idle)
tutoring = partial(_app, Tutoring)
async_tutoring = partial(_app, AsyncTutoring)
