"""For trainers that hand over only a reply's decoded text.

That does not show whether the chat template opened the reasoning, or whether a limit cut the reply
off. The policy's tokenizer shows both.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from tutorium.core.chat import Chat, Message
from tutorium.errors import InputError
from tutorium.support.answers import answer_of, opens_reasoning


@dataclass(frozen=True)
class Policy:
    """Without a `model`, a reply is read as it stands."""

    model: str | None = None
    max_tokens: int | None = None  # of one reply
    template_options: Mapping[str, Any] = field(default_factory=dict)

    async def reply(self, chat: Chat, messages: Sequence[Message], text: str) -> None:
        """Take the `text` with which the policy answered `messages` as a step of `chat`."""
        is_open = self.model is not None and opens_reasoning(self.rendered(messages))
        cut_off = self.max_tokens is not None and self.tokens(text) >= self.max_tokens
        await chat.reply(text, in_reasoning=is_open, cut_off=cut_off)

    def rendered(self, messages: Sequence[Message]) -> str:
        prompt: str = _tokenizer(self.model).apply_chat_template(
            list(messages), add_generation_prompt=True, tokenize=False, **self.template_options
        )
        return prompt

    def tokens(self, text: str) -> int:
        return len(_tokenizer(self.model).encode(text, add_special_tokens=False))


@cache
def _tokenizer(model: str | None) -> Any:
    if model is None:
        raise InputError("a limit in tokens needs model=, the policy's name or folder")
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model)
    for token in tokenizer.added_tokens_decoder.values():
        # gpt-oss's channel leaves its name behind, and so is still found.
        is_lost = token.special and token.content != "<|channel|>"
        if is_lost and not answer_of(f"{token.content}Hmm."):
            raise InputError(
                f"{model} marks reasoning with the special token {token.content}, which decoding "
                "drops, so its reasoning would be graded; use verl's agent loop or TRL"
            )
    return tokenizer
