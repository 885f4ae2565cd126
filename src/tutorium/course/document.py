"""What every reader makes of a file: blocks of Markdown in reading order."""

import re
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Any

FORMULA_MARK = "[formula]"  # where one stood that does not read as text
SYMBOL_MARK = "[symbol]"

_SAMPLE_CHARACTERS = 160


class BlockKind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()  # of a list, with its marker and indent
    CODE = auto()
    FORMULA = auto()
    TABLE = auto()
    PICTURE = auto()  # marks where one stood, until cleaning


class Reason(StrEnum):
    """Why text was left out."""

    CONTENTS = "contents or index"
    REFERENCES = "references and links"
    BOILERPLATE = "boilerplate"
    RUNNING = "running headers and footers"
    FIGURE = "figure labels and captions"
    FORMULA = "formula that does not read as text"
    REPEATED = "repeated text"
    HIDDEN = "hidden slide"
    STRUCK = "deleted, struck out or hidden"
    COMMENT = "comments"
    SYMBOL = "sign without a letter"
    NO_TEXT = "page without text"
    LONG_CODE = "rest of a long listing"
    BARE_CODE = "code without explanation"
    FOREIGN = "not English"
    FRAGMENT = "too short to stand alone"


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    text: str
    page: int | None = None
    level: int = 0  # of a heading, from 1

    @property
    def words(self) -> int:
        return len(self.text.split())

    @property
    def is_running_text(self) -> bool:
        return self.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM)

    def markdown(self) -> str:
        if self.kind is BlockKind.HEADING:
            return f"## {self.text}"
        if self.kind is BlockKind.CODE:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", self.text))])
            return f"{fence}\n{self.text}\n{fence}"
        return self.text


@dataclass(frozen=True, slots=True)
class Omission:
    """A piece of a file that is in no excerpt. `sample` is how it starts."""

    reason: Reason
    words: int
    page: int | None
    sample: str


@dataclass
class Document:
    """`fields` is the file's own metadata."""

    blocks: list[Block] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    is_slides: bool = False
    omissions: list[Omission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the user

    def leave_out(self, reason: Reason, text: str, page: int | None = None) -> None:
        words = [word for word in text.split() if word != "."]  # without dot leaders
        sample = " ".join(words[:_SAMPLE_CHARACTERS])[:_SAMPLE_CHARACTERS]
        self.omissions.append(Omission(reason, len(words), page, sample))

    def leave_out_blocks(self, reason: Reason, blocks: list[Block]) -> None:
        self.leave_out(reason, " ".join(block.text for block in blocks), blocks[0].page)


def list_item(text: str, depth: int = 0, marker: str = "-", page: int | None = None) -> Block:
    return Block(BlockKind.ITEM, f"{'  ' * depth}{marker} {text}", page)


def table(rows: list[list[str]], page: int | None = None) -> list[Block]:
    """A Markdown table with the first row as its head, or nothing if every cell is empty."""
    filled = [row for row in rows if any(row)]
    return [Block(BlockKind.TABLE, pipe_table(filled), page)] if filled else []


def pipe_table(rows: list[list[str]]) -> str:
    width = max(map(len, rows))
    rows = [[*rows[0], *[""] * (width - len(rows[0]))], *rows[1:]]
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    lines.insert(1, "|" + "---|" * len(rows[0]))
    return "\n".join(lines)
