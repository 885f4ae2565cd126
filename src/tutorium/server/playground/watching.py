"""A visitor's tutoring episode: the outline of its map, and a bundled tutor that steps in it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from typing import NamedTuple, cast
from weakref import WeakKeyDictionary

import numpy as np
from fastapi import APIRouter, Request, Response

from tutorium.core.spec import AnyEnvironment
from tutorium.core.wire import SESSION_HEADER, Arguments, Json
from tutorium.errors import EpisodeStateError, InputError
from tutorium.server.sessions import Session, SessionStore
from tutorium.server.wire import answer, read
from tutorium.support.checks import unknown
from tutorium.tutoring import Episode
from tutorium.tutoring.actions import ActionLike
from tutorium.tutors import POLICIES, BatchTutor, make_tutor

# Not `llm`, with which a visitor would spend the operator's key.
TUTORS = tuple(name for name in POLICIES if name != "llm")
# Planning grows with the budget, and all visitors share one thread for it.
MAX_WATCHED_STEPS = 2000


class TutorRequest(Arguments):
    tutor: str


class _Post(NamedTuple):
    name: str
    tutor: BatchTutor
    next_step: int


class Staff:
    """Each episode's tutor, who keeps its notes for as long as the episode lives."""

    def __init__(self) -> None:
        self._posts: WeakKeyDictionary[Episode, _Post] = WeakKeyDictionary()
        # One thread, so that planning for visitors cannot take every core from a trainer.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="tutorium-tutor")

    async def choose(self, name: str, episode: Episode) -> ActionLike:
        if name not in TUTORS:  # `make_tutor` would take any other name for a file or a class
            raise unknown("tutor", name, TUTORS)
        if episode.scenario.max_steps > MAX_WATCHED_STEPS:
            raise InputError(
                f"a tutor can be watched for up to {MAX_WATCHED_STEPS:,} steps, and this episode "
                f"has {episode.scenario.max_steps:,}; use `tutorium eval`"
            )
        if episode.done:
            raise EpisodeStateError("the episode is over; reset to start another")
        return await asyncio.wrap_future(self._thread.submit(self._choose, name, episode))

    def _choose(self, name: str, episode: Episode) -> ActionLike:
        post = _appoint(name, episode) if episode.steps == 0 else self._posts.get(episode)
        if post is None or (post.name, post.next_step) != (name, episode.steps):
            raise EpisodeStateError("a tutor must take every step of its episode; reset first")
        action = post.tutor.act(episode.observation())
        self._posts[episode] = post._replace(next_step=episode.steps + 1)
        return action


def _appoint(name: str, episode: Episode) -> _Post:
    tutor = cast(BatchTutor, make_tutor(name))
    # Always the same seed, so that the page can replay an episode whose session expired.
    tutor.begin(episode.scenario, np.zeros(1, np.uint64))
    return _Post(name, tutor, 0)


def add_watching(api: APIRouter, tutoring: AnyEnvironment, sessions: SessionStore) -> None:
    staff = Staff()

    def session_of(request: Request) -> Session:
        return sessions.find(tutoring, request.headers.get(SESSION_HEADER))

    @api.get("/outline")
    async def outline(request: Request) -> Json:
        scenario = cast(Episode, session_of(request).episode).scenario
        curriculum, scored = scenario.curriculum, set(scenario.scored_topics)
        topics = [
            {
                **topic._asdict(),
                "scored": number in scored,
                "earlier": curriculum.earlier_topics[number],
            }
            for number, topic in enumerate(curriculum.topics)
        ]
        # By this the page knows when a seed has come to mean another student, even a hidden one.
        population = sha256(scenario.students.model_dump_json().encode()).hexdigest()
        return {"topics": topics, "population": population}

    @api.post("/tutor_step")
    async def tutor_step(request: Request) -> Response:
        body = await read(request, TutorRequest)
        session = session_of(request)
        async with session.lock:
            episode = cast(Episode, session.episode)
            return answer(episode.step(await staff.choose(body.tutor, episode))._asdict())
