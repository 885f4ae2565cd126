"""A hosted chat model behind any OpenAI-compatible endpoint."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from tutorium.errors import InputError, ModelError
from tutorium.support.addresses import check_secret, check_url

if TYPE_CHECKING:
    from openai import OpenAI

DEFAULT_BASE_URL = "https://api.openai.com/v1"
DEFAULT_MODEL = "gpt-4o-mini"
KEY_VARIABLES = ("OPENAI_API_KEY", "HF_TOKEN")


class KeyRefusedError(ModelError):
    """The endpoint will refuse every request, so going on is pointless."""


def key_from_environment() -> str | None:
    return next((key for name in KEY_VARIABLES if (key := os.getenv(name, "").strip())), None)


@dataclass(frozen=True)
class ChatModel:
    """The client retries on 429, 5xx and lost connections, and heeds `Retry-After`."""

    model: str
    base_url: str
    api_key: str = field(repr=False)
    temperature: float | None = None
    max_tokens: int | None = None
    retries: int = 5
    timeout: float = 120.0

    @classmethod
    def from_environment(
        cls, model: str | None = None, base_url: str | None = None, **options: Any
    ) -> "ChatModel":
        """Fill the gaps from MODEL_NAME, API_BASE_URL, and OPENAI_API_KEY or else HF_TOKEN."""
        base_url = base_url or os.getenv("API_BASE_URL") or os.getenv("OPENAI_BASE_URL")
        key = key_from_environment()
        if key is None and not base_url:
            raise InputError(f"a hosted model needs a key: set {' or '.join(KEY_VARIABLES)}")
        return cls(
            model=model or os.getenv("MODEL_NAME") or DEFAULT_MODEL,
            base_url=base_url or DEFAULT_BASE_URL,
            api_key=key or "none",  # a local server may want no key, but the client wants one
            **options,
        )

    def __post_init__(self) -> None:
        check_url("the endpoint", self.base_url)
        check_secret("the API key", self.api_key)
        if self.temperature is not None and not 0 <= self.temperature < math.inf:
            raise InputError(f"the temperature must be 0 or more, not {self.temperature}")
        if self.max_tokens is not None and self.max_tokens < 1:
            raise InputError(f"the limit on tokens must be 1 or more, not {self.max_tokens}")

    def reply(self, messages: Sequence[Mapping[str, str]]) -> str:
        """The model's text, which may be empty. A failed request raises `ModelError`."""
        import openai

        sampling = {"temperature": self.temperature, "max_tokens": self.max_tokens}
        given: dict[str, Any] = {
            name: value for name, value in sampling.items() if value is not None
        }
        try:
            completion = self._client.chat.completions.create(
                model=self.model, messages=cast(Any, messages), **given
            )
            return str(completion.choices[0].message.content or "")
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            # The body is left out because some endpoints quote the key in it.
            raise KeyRefusedError(
                f"{self.base_url} refused the key (HTTP {error.status_code})"
            ) from None
        except openai.OpenAIError as error:
            raise ModelError(f"the request to {self.base_url} failed: {error}") from error
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise ModelError(f"{self.base_url} did not answer with a chat completion") from error

    @cached_property
    def _client(self) -> "OpenAI":
        from openai import OpenAI

        return OpenAI(
            base_url=self.base_url,
            api_key=self.api_key,
            max_retries=self.retries,
            timeout=self.timeout,
        )

    def close(self) -> None:
        if "_client" in self.__dict__:
            self.__dict__.pop("_client").close()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_client"}
