"""How the simulator's functions are compiled."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def _source_digest() -> str:
    package = Path(__file__).parent.parent
    sources = sorted([*package.glob("student/*.py"), *package.glob("tutoring/*.py")])
    texts = (text for source in sources if b"@compiled" in (text := source.read_bytes()))
    return hashlib.sha256(b"".join(texts)).hexdigest()[:12]


_DIGEST = _source_digest()


def compiled(function: Function) -> Function:
    """Compile on first use, release the GIL while running, and cache the result on disk.

    Compiled functions cannot allocate arrays. In exchange they count no references, which would
    otherwise cost more than a student's step.
    """
    # Numba's cache misses an edit to a callee in another file, so the sources go in its key.
    function.__qualname__ += f"_{_DIGEST}"
    dispatcher = numba.njit(nogil=True, error_model="numpy", forceinline=True, _nrt=False)(function)
    with suppress(RuntimeError):  # no writable folder: compile once a process instead
        dispatcher.enable_caching()
    return cast(Function, dispatcher)
