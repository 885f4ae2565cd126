"""Files that people write or edit by hand, in YAML or JSON."""

import json
import re
from pathlib import Path
from typing import Any

import yaml
from pydantic import AfterValidator

from tutorium.errors import InputError
from tutorium.support.files import MEGABYTE, StrPath, read_text

MAX_SETTINGS_BYTES = 20 * MEGABYTE
# Text copied from a web page has no-break spaces where YAML needs plain ones.
_PASTED_SPACES = re.compile(r"^[ \xa0]+|(?<=[:-])\xa0", re.MULTILINE)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"{key!r} appears twice")
        mapping[key] = value
    return mapping


class _Loader(yaml.BaseLoader):
    """Keeps scalars as text for the model to convert: a topic may be called `no` or `1.10`."""

    def construct_scalar(self, node: Any) -> Any:
        return None if node.style is None and node.value in ("", "~", "null") else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        pairs = self.construct_pairs(node, deep=True)
        return _without_repeats([(str(key), value) for key, value in pairs])


def read_settings(path: StrPath, *, max_json_bytes: int = MAX_SETTINGS_BYTES) -> object:
    is_json = Path(path).suffix.lower() == ".json"
    text = read_text(path, max_bytes=max_json_bytes if is_json else MAX_SETTINGS_BYTES)
    if not text.strip():
        raise InputError(f"{path} is empty")
    try:
        if is_json:
            return json.loads(text, object_pairs_hook=_without_repeats)
        return yaml.load(_PASTED_SPACES.sub(lambda run: " " * len(run[0]), text), _Loader)
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path} is malformed: {error}") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply") from error


def format_version(newest: int) -> AfterValidator:
    """Check a file's `format` field."""

    def check(version: int) -> int:
        if not 1 <= version <= newest:
            raise ValueError(
                f"version {version} is unknown; this release of Tutorium reads up to {newest}"
            )
        return version

    return AfterValidator(check)
