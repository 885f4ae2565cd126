"""Which key may go to which endpoint, and keeping keys out of messages."""

import os
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from tutorium.support.addresses import LOOPBACK_HOSTS

GENERAL_VARIABLE = "OPENAI_API_KEY"  # by custom, it holds the key of any compatible endpoint
HUB_VARIABLE = "HF_TOKEN"
_TELLING_LENGTH = 8


class Provider(NamedTuple):
    domains: tuple[str, ...]
    key_pattern: str


OPENAI = Provider(("openai.com",), r"sk-(?:proj|svcacct|admin)-|sk-.*T3BlbkFJ")
HUGGING_FACE = Provider(("huggingface.co", "hf.co", "huggingface.cloud"), "hf_")
_PROVIDERS = (
    OPENAI,
    HUGGING_FACE,
    Provider(("openrouter.ai",), "sk-or-"),
    Provider(("anthropic.com",), "sk-ant-"),
    Provider(("groq.com",), "gsk_"),
)


def provider_at(url: str) -> Provider | None:
    host = f".{urlsplit(url).hostname or ''}".rstrip(".")
    return next(
        (one for one in _PROVIDERS if host.endswith(tuple(f".{name}" for name in one.domains))),
        None,
    )


def key_in(variable: str) -> str | None:
    return os.getenv(variable, "").strip() or None


def key_for(url: str) -> str | None:
    """The environment's key for this endpoint. One that another provider issued is never it."""
    provider = provider_at(url)
    if provider is HUGGING_FACE and (token := key_in(HUB_VARIABLE)):
        return token
    key = key_in(GENERAL_VARIABLE)
    if key is None or urlsplit(url).hostname in LOOPBACK_HOSTS:
        return key
    issuer = next((one for one in _PROVIDERS if re.match(one.key_pattern, key)), None)
    return key if issuer is provider or (issuer is None and provider is not HUGGING_FACE) else None


def without_key(text: str, key: str | None) -> str:
    """`text` less every word that quotes `key`, even in part or with some characters escaped."""
    if not key:
        return text
    pieces = {key[at : at + _TELLING_LENGTH] for at in range(len(key) - _TELLING_LENGTH + 1)}
    return re.sub(
        r"[^\s\"',]+",
        lambda word: "[hidden]" if any(piece in word[0] for piece in pieces) else word[0],
        text.replace(key, "[hidden]"),
    )
