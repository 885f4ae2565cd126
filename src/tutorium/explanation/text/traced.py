"""Text that remembers where in the original each of its characters came from."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, pairwise


@dataclass(frozen=True, slots=True)
class Traced:
    text: str
    origins: list[tuple[int, int]]

    @classmethod
    def of(cls, text: str, start: int = 0) -> "Traced":
        return cls(text, [*pairwise(range(start, start + len(text) + 1))])

    @property
    def span(self) -> tuple[int, int]:
        return self.origins[0][0], self.origins[-1][1]

    def cut(self, start: int, end: int | None = None) -> "Traced":
        return Traced(self.text[start:end], self.origins[start:end])

    def strip(self) -> "Traced":
        return self.cut(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def replace(
        self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str] = ""
    ) -> "Traced":
        """Like `re.sub`, without escapes. New text points to the whole of what it replaced."""
        pieces: list[str] = []
        origins: list[tuple[int, int]] = []
        done = 0
        for match in pattern.finditer(self.text):
            new = replacement if isinstance(replacement, str) else replacement(match)
            if new == match[0]:
                continue
            start, end = match.span()
            pieces += self.text[done:start], new
            origins += self.origins[done:start]
            origins += [(self.origins[start][0], self.origins[end - 1][1])] * len(new)
            done = end
        if not pieces:
            return self
        return Traced("".join(pieces) + self.text[done:], origins + self.origins[done:])

    def unwrap(self, pattern: re.Pattern[str]) -> "Traced":
        """Keep only the group named `inner` of each match."""
        kept = []
        done = 0
        for match in pattern.finditer(self.text):
            kept += [self.cut(done, match.start()), self.cut(*match.span("inner"))]
            done = match.end()
        return joined([*kept, self.cut(done)]) if kept else self


def joined(parts: list[Traced]) -> Traced:
    origins = [*chain.from_iterable(part.origins for part in parts)]
    return Traced("".join(part.text for part in parts), origins)
