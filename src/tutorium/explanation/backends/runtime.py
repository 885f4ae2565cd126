"""Running a model on the processor so that a result depends on its input alone.

Every input is computed on one thread, in a way that its own length decides, and threads share out
the inputs. So neither batch mates nor the number of threads can change a single bit.
"""

import ctypes
import os
import platform
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import NDArray

from tutorium.errors import ModelError, TutoriumError

Item = TypeVar("Item")
Result = TypeVar("Result")

_ERRORS_ONLY = 3
_PACK_TOKENS = 256


class Session:
    """A graph with one output. Any number of threads may call it at once."""

    def __init__(self, graph: bytes | Path) -> None:
        # The official builds report to their maker unless this is set before they start.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = _ERRORS_ONLY
        # Otherwise every graph would keep the scratch memory of its longest input for good.
        options.enable_cpu_mem_arena = False
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def __call__(self, **inputs: NDArray[Any]) -> NDArray[Any]:
        output: NDArray[Any] = self._session.run(None, inputs)[0]
        return output


def release_freed_memory() -> None:
    """Have glibc give back the holes that loading leaves in its heap."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def spread(function: Callable[[Item], Result], items: Sequence[Item], threads: int) -> list[Result]:
    """`function` of each item, in order. No thread outlives the call, so a fork is safe."""
    if min(threads, len(items)) <= 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))


def in_packs(
    function: Callable[[Sequence[Item]], Iterable[Result]],
    items: Sequence[Item],
    lengths: Sequence[int],
    threads: int,
) -> list[Result]:
    """`function`'s result for each item. It takes several at once, to fetch its weights once."""
    room = min(_PACK_TOKENS, sum(lengths) / threads)
    packs: list[list[Item]] = []
    filled = room
    for item, length in zip(items, lengths, strict=True):
        if filled + length / 2 > room:
            packs.append([])
            filled = 0
        packs[-1].append(item)
        filled += length
    return [result for results in spread(function, packs, threads) for result in results]


@contextmanager
def model_errors(attempt: str) -> Iterator[None]:
    """Report a failure as a `ModelError`; the libraries' own errors share no base class."""
    try:
        yield
    except TutoriumError:
        raise
    except Exception as error:
        raise ModelError(f"cannot {attempt}: {error}") from error
