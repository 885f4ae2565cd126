"""How evaluations hand out their work without knowing where it runs."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

# The built-in `map`, or one that behaves like it: results in order, items drawn only as needed,
# and the function's own errors. For a cluster, the function, items and results must pickle.
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
