"""The answer in a completion.

TRL's decoded text does not show that the chat template opened the reasoning, or that a limit cut
the reply off, and it has lost the markers that are special tokens. The trainer's tokenizer shows
all three.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from tutorium.support.answers import answer_of, opens_reasoning, text_of

# Plain text, or messages.
Text = str | Sequence[Mapping[str, Any]]


class AnswerReader:
    """`trainer` is the one that calls the reward function, or None."""

    def __init__(self, trainer: Any) -> None:
        self._trainer = trainer
        processor = getattr(trainer, "processing_class", None)
        self._tokenizer: Any = getattr(processor, "tokenizer", processor)
        if self._tokenizer is not None:
            added = self._tokenizer.added_tokens_decoder.values()
            self._special = re.compile("|".join(re.escape(t.content) for t in added if t.special))
            usual = (self._tokenizer.eos_token_id, self._tokenizer.pad_token_id)
            self._endings = {*usual, *getattr(trainer, "eos_token_ids", ())}

    def answer(self, completion: Text, prompt: Text | None, ids: Sequence[int] | None) -> str:
        last = _last_reply(completion)
        used_tools = not isinstance(completion, str) and len(completion) > 1
        if self._tokenizer is None or not ids or used_tools or last.get("tool_calls"):
            is_parsed = used_tools or last.get("reasoning_content") or last.get("thinking")
            begun = text_of(_last_reply(prompt or "").get("content"))
            is_open = not is_parsed and opens_reasoning(begun)
            return answer_of(last.get("content"), in_reasoning=is_open)
        answer = answer_of(
            self._tokenizer.decode(ids, skip_special_tokens=False),
            in_reasoning=opens_reasoning(self._rendered(prompt or "")),
            cut_off=ids[-1] not in self._endings,
        )
        return self._special.sub("", answer).strip()

    def _rendered(self, prompt: Text) -> str:
        if isinstance(prompt, str):
            return prompt
        rendered: str = self._tokenizer.apply_chat_template(
            prompt,
            chat_template=getattr(self._trainer, "chat_template", None),
            add_generation_prompt=True,
            tokenize=False,
            **getattr(self._trainer, "chat_template_kwargs", {}),
        )
        return rendered


def _last_reply(text: Text) -> Mapping[str, Any]:
    if isinstance(text, str):
        return {"content": text}
    return next((message for message in reversed(text) if message["role"] == "assistant"), {})
