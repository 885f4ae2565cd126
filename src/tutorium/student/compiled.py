"""How the simulator's functions are compiled."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}

# Every file whose functions or constants end up inside compiled code.
_SOURCES = (
    *(f"student/{name}" for name in ("columns", "dynamics", "exp_log", "formulas", "lanes")),
    *(f"student/{name}" for name in ("randomness", "state")),
    *(f"tutoring/{name}" for name in ("kernel", "measures", "rewards", "state", "vectors")),
)
# Likewise for the tutors' compiled code, which the simulator's does not depend on.
_TUTOR_SOURCES = (
    *(f"tutors/{name}" for name in ("belief", "expectations")),
    *(f"tutors/planning/{name}" for name in ("methods", "imagined_students", "rollouts")),
)


@cache
def _source_digest(of_a_tutor: bool) -> str:
    package = Path(__file__).parent.parent
    sources = [package / f"{name}.py" for name in _SOURCES + _TUTOR_SOURCES * of_a_tutor]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]


def _compile(function: Function, **options: bool) -> Function:
    # Numba's cache misses an edit to a callee in another file, so the sources go in its key.
    function.__qualname__ += "_" + _source_digest(
        function.__module__.startswith("tutorium.tutors.")
    )
    dispatcher = numba.njit(nogil=True, **_OPTIONS, **options)(function)
    with suppress(RuntimeError):  # no writable folder: compile once a process instead
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def compiled(function: Function) -> Function:
    """Compile on first use, release the GIL while running, and cache the result on disk.

    Compiled functions cannot allocate arrays. In exchange they count no references, which would
    otherwise cost more than a student's step.
    """
    return _compile(function)


def inlined(function: Function) -> Function:
    """Like `compiled`, and copied into its callers, whose loops can then be vectorised."""
    return _compile(function, forceinline=True)


def internal(function: Function) -> Function:
    """Like `inlined`, for what only compiled code calls, which spares compiling a way in."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def specialised(function: Function, *arguments: object) -> Function:
    """A compiled function for exactly these arguments' types, which it no longer checks."""
    types = tuple(numba.typeof(argument) for argument in arguments)
    return cast(Function, function.compile(types))  # type: ignore[attr-defined]
