"""The answer in a model's reply. Reasoning is never part of it, however the model marks it."""

import re
from collections.abc import Mapping

from tutorium.errors import InputError

Span = tuple[int, int]

_NAME = r"(?i:(?:\w{1,12}[:_])?(?:think(?:ing)?|thoughts?|reasoning|scratchpad))"
_TAG_END = r"(?:\s[\w-]{1,20}=[^<>\n]{0,40})?\s?>"
# gpt-oss names a channel before each message. Decoding that skips special tokens leaves only the
# bare words, run together with the text: "analysisWe need...assistantfinalIce melts."
_HEADER = r"(?:<\|start\|>assistant[^<>\n]{0,80})?<\|channel\|>"
_HEADER_END = r"(?:[^<>\n]{0,80}(?:<\|constrain\|>[^<>\n]{0,20})?<\|message\|>)?"
_FIRST_WORD = r"\A\s*+(?:assistant)?"
_MARKERS = {
    "quoted": rf"`(?:</?{_NAME}>|\[/?THINK\])`",
    "opens": rf"<\s?{_NAME}{_TAG_END}|\[THINK\]|◁think▷|<\|channel>thought"
    r"|<\|(?:begin_of_thought|START_THINKING|inner_prefix)\|>",
    "closes": rf"<\s?/\s?{_NAME}{_TAG_END}|\[/THINK\]|◁/think▷|<channel\|>"
    r"|<\|(?:end_of_thought|END_THINKING|inner_suffix)\|>",
    "final_channel": rf"{_HEADER}final{_HEADER_END}|assistantfinal|{_FIRST_WORD}final(?=[A-Z#*])",
    "other_channel": rf"{_HEADER}\w*+{_HEADER_END}|assistant(?:analysis|commentary)"
    rf"|{_FIRST_WORD}(?:analysis|commentary)(?=[^\s,.:;)'’-]|\s++[A-Z]|\s++to=|\Z)",
    "frame": r"<\|start\|>(?:assistant(?!\s?to=))?"
    r"|<\|(?:end|return|call|(?:begin|end)_of_solution|(?:START|END)_RESPONSE)\|>",
}
_MARKER = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _MARKERS.items()))
# A stop after a digit, at the very end, may be half of "3.5". The braces end JSON.
_SENTENCE_END = re.compile(
    r"""[.!?…]["'”’)\]*_]*+(?=\s++[^\sa-z])|(?:(?<!\d)\.|[!?…])["'”’)\]*_]*+\s*+\Z"""
    r"""|[\n。！？]|"(?:\s*+:\s*+-?\d++)?\s*+\}"""
)


def text_of(content: object) -> str:
    """A message's `content` as text: it may be a string, null, or a list of typed parts.

    Parts that are not text, such as thinking, are left out. Tags within the text stay.
    """
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, Mapping):
        is_text = content.get("type", "text") in ("text", "output_text")
        return text_of(content.get("text")) if is_text and not content.get("thought") else ""
    if isinstance(content, list | tuple):
        return "".join(map(text_of, content))
    raise InputError(
        f"a message's content is text or a list of parts, not {type(content).__name__}"
    )


def answer_spans(raw: str, *, in_reasoning: bool = False) -> list[Span]:
    """The stretches of `raw` that are its answer.

    Reasoning may be closed, unclosed or only closed. If it is neither opened nor closed, the text
    cannot show it: pass `in_reasoning=opens_reasoning(prompt)`.
    """
    return _read(raw, in_reasoning)[0]


def answer_of(content: object, *, in_reasoning: bool = False, cut_off: bool = False) -> str:
    """What a reader is meant to see. One that a token limit `cut_off` ends at its last sentence."""
    raw = text_of(content)
    if cut_off:
        raw = without_unfinished_sentence(raw, in_reasoning=in_reasoning)
    parts = (raw[start:end].strip() for start, end in answer_spans(raw, in_reasoning=in_reasoning))
    return "\n\n".join(filter(None, parts))


def without_unfinished_sentence(raw: str, *, in_reasoning: bool = False) -> str:
    """Half a sentence can be false where the whole is true. What is left is a prefix of `raw`."""
    spans = answer_spans(raw, in_reasoning=in_reasoning)
    if not spans or spans[-1][1] < len(raw):
        return raw
    start = spans[-1][0]
    return raw[: max((end.end() for end in _SENTENCE_END.finditer(raw, start)), default=start)]


def opens_reasoning(prompt: str) -> bool:
    """Whether a prompt, as its chat template wrote it, leaves the model inside reasoning."""
    markers = list(_MARKER.finditer(prompt))
    return (
        bool(markers)
        and markers[-1].lastgroup in ("opens", "other_channel")
        and not prompt[markers[-1].end() :].strip()
    )


def began_in_reasoning(raw: str) -> bool:
    """Whether `raw` closes reasoning that it never opened, so that its prompt must have."""
    return _read(raw, in_reasoning=False)[1]


def is_unmarked(raw: str) -> bool:
    """Whether nothing in `raw` marks reasoning. If it was cut off, it may still all be that."""
    return answer_spans(raw) == [(0, len(raw))]


def _read(raw: str, in_reasoning: bool) -> tuple[list[Span], bool]:
    spans: list[Span] = []
    start, depth = 0, int(in_reasoning)
    has_channels = only_closed = False
    for marker in _MARKER.finditer(raw):
        kind = marker.lastgroup
        if kind == "quoted":
            continue
        if depth == 0:
            spans.append((start, marker.start()))
        start = marker.end()
        # A template may open reasoning that the model opens again, and closes once.
        is_repeat = in_reasoning and not raw[: marker.start()].strip()
        if kind == "opens" and not is_repeat:
            depth += 1
        elif kind in ("closes", "final_channel") and depth == 0:
            if kind == "closes" or not has_channels:
                only_closed |= any(raw[first:last].strip() for first, last in spans)
                spans.clear()
        elif kind == "closes":
            depth -= 1
        if kind in ("final_channel", "other_channel"):
            has_channels, depth = True, int(kind == "other_channel")
        in_reasoning = False
    if depth == 0:
        spans.append((start, len(raw)))
    return spans, only_closed
