"""JSONL: each row is an excerpt already."""

from tutorium.course.document import Document
from tutorium.course.store import json_rows
from tutorium.support.files import decode


def read(data: bytes) -> Document:
    return Document(rows=dict(json_rows(decode(data, "it"))))
