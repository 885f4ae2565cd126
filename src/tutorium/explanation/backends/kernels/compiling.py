"""How the kernels are compiled, and for which instructions."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

import numba
from numba.core.registry import cpu_target

Function = TypeVar("Function", bound=Callable[..., object])

FEATURES = frozenset(cpu_target.target_context.codegen().magic_tuple()[2].split(","))
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_DIGEST = hashlib.sha256(_SOURCES).hexdigest()[:12]


def compiled(function: Function, *, inline: bool = False) -> Function:
    """Compile on first use, release the GIL, and cache on disk. The function cannot allocate."""
    # Numba's cache misses an edit to a callee in another file, so the sources go in its key.
    function.__qualname__ += f"_{_DIGEST}"
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
    dispatcher = numba.njit(**options, forceinline=inline)(function)
    with suppress(RuntimeError):  # no writable folder: compile once a process instead
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    return compiled(function, inline=True)
