"""The problems of a run: the bundled templates, or those in a user's file."""

import logging
from collections import Counter
from copy import copy
from pathlib import Path
from typing import Self

from tutorium.core.options import Split
from tutorium.dialogue.problems.bundled import Template, templates
from tutorium.dialogue.problems.gsm8k import UnusableError, Written, convert
from tutorium.errors import InputError
from tutorium.support.checks import unknown
from tutorium.support.files import StrPath
from tutorium.support.journal import digest
from tutorium.support.json_lines import read_objects

MAX_PROBLEMS = 200_000
_TEST_EVERY = 5
_FEWEST_TO_SPLIT = 10

Source = Template | Written


class Problems:
    """`path` is JSON Lines in GSM8K's format. `skipped` counts unusable rows by their reason."""

    def __init__(self, path: StrPath | None = None, split: Split = "train") -> None:
        self.skipped: Counter[str] = Counter()
        found: list[Source] = [*(templates() if path is None else self._read(Path(path)))]
        # In an order of their own, so that the first few seeds are a fair sample.
        self._all = sorted(found, key=lambda source: digest(source.text))
        self.is_split = len(found) >= _FEWEST_TO_SPLIT and len({x.is_test for x in found}) > 1
        self._chosen = self._within(split)

    def __len__(self) -> int:
        return len(self._chosen)

    def for_seed(self, seed: int) -> Source:
        return self._chosen[seed % len(self._chosen)]

    def within(self, split: Split) -> Self:
        other = copy(self)
        other._chosen = self._within(split)
        return other

    def variable(self) -> Self:
        """Only those that can be set again with new numbers."""
        other = copy(self)
        other._chosen = [source for source in self._chosen if source.can_vary]
        if not other._chosen:
            raise InputError("a hosted student needs a problem whose numbers can be changed safely")
        return other

    def _within(self, split: Split) -> list[Source]:
        if split not in ("train", "test", "all"):
            raise unknown("split", split, ("train", "test", "all"))
        takes_all = split == "all" or not self.is_split
        return [x for x in self._all if takes_all or x.is_test == (split == "test")]

    def _read(self, path: Path) -> list[Written]:
        found: dict[str, Written] = {}
        first: dict[str, int] = {}
        for count, (line, row) in enumerate(read_objects(path)):
            if count >= MAX_PROBLEMS:
                raise InputError(f"{path} has more rows than the limit of {MAX_PROBLEMS:,}")
            try:
                if isinstance(row, str):
                    raise UnusableError("not a JSON object")
                question, answer = row.get("question"), row.get("answer")
                if not (isinstance(question, str) and question.strip() and isinstance(answer, str)):
                    raise UnusableError('"question" or "answer" is missing, or is not text')
                name = digest(" ".join(question.split()))
                if name in found:
                    raise UnusableError("the question repeats an earlier one")
                is_test = int(name, 16) % _TEST_EVERY == 0
                found[name] = Written(convert(f"line {line}", question, answer), is_test)
            except UnusableError as error:
                self.skipped[str(error)] += 1
                first.setdefault(str(error), line)
        reasons = "; ".join(
            f"{count:,}: {reason}, as on line {first[reason]}"
            for reason, count in self.skipped.most_common()
        )
        if not found:
            raise InputError(
                f"{path} has no usable problem ({reasons or 'it is empty'}). Each line must be "
                '{"question": ..., "answer": ...}, as in GSM8K.'
            )
        if reasons:
            message = "%s: %s problems are usable, and %s are left out (%s)"
            counts = f"{len(found):,}", f"{self.skipped.total():,}"
            logging.getLogger(__name__).warning(message, path, *counts, reasons)
        return list(found.values())
