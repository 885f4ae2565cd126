"""A hosted chat model behind any OpenAI-compatible endpoint."""

import math
import os
import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from tutorium.errors import InputError, ModelError
from tutorium.support import api_keys
from tutorium.support.addresses import check_secret, check_url, may_use_proxy
from tutorium.support.answers import (
    answer_of,
    began_in_reasoning,
    is_unmarked,
    text_of,
    without_unfinished_sentence,
)
from tutorium.support.checks import printable, whole_number

if TYPE_CHECKING:
    from openai import OpenAI

Messages = Sequence[Mapping[str, str]]

DEFAULT_BASE_URL = "https://api.openai.com/v1"
DEFAULT_MODEL = "gpt-4o-mini"
DEFAULT_TIMEOUT = 120.0
MAX_TIMEOUT = 86_400.0
MAX_CONCURRENCY = 256
# Each has used up its retries, so this many in a row mean that the endpoint is down.
MAX_FAILURES_IN_A_ROW = 10
NO_ANSWER_REASONS = ("error", "content_filter", "abort")

_MOST_ERROR_CHARACTERS = 500
_HALF_A_PAIR = re.compile(r"[\ud800-\udfff]")  # as a cut-off emoji leaves; UTF-8 has none
_PLAIN_HEADERS = re.compile(
    r"host|accept.*|connection|user-agent|content-.*|authorization|x-stainless-.*"
)
TRIAL = ({"role": "user", "content": "Reply with one word: ready"},)
TRIAL_TOKENS = 1024


class KeyRefusedError(ModelError):
    """The endpoint will refuse every request, so going on is pointless."""


class NoAnswerError(ModelError):
    """The endpoint works, but gave this input no answer. Other inputs may get one.

    `reason` is `flagged` for a 403, `unusable` if the caller found it so, or else the reply's
    `finish_reason`.
    """

    def __init__(self, message: str, reason: str = "error") -> None:
        super().__init__(message)
        self.reason = reason


def is_declined(error: BaseException) -> bool:
    """Whether the input was the cause, so that the rest of a run should go on."""
    return isinstance(error, NoAnswerError) and error.reason != "error"


class Reply(NamedTuple):
    text: str  # to grade: it may hold tagged reasoning, but no unfinished sentence
    cut_off: bool = False  # by the limit on tokens
    unfinished: str = ""  # what followed `text` in a reply that was cut off

    @property
    def answer(self) -> str:
        return answer_of(self.text)


class _Choice(NamedTuple):
    text: str
    finish_reason: str | None
    has_reasoning_apart: bool


class _Session:
    """The connection, and what the endpoint has shown of itself. A copy starts afresh."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.client: OpenAI | None = None
        self.refuses_max_tokens = False
        self.starts_by_reasoning: bool | None = None

    def __reduce__(self) -> tuple[type["_Session"], tuple[()]]:
        return _Session, ()


@dataclass(frozen=True)
class ChatModel:
    """Any thread may ask. 429, 5xx and lost connections are retried, heeding `Retry-After`."""

    model: str
    base_url: str
    api_key: str | None = field(default=None, repr=False)
    temperature: float | None = None
    max_tokens: int | None = None
    retries: int = 5
    timeout: float = DEFAULT_TIMEOUT
    key_variable: str | None = None  # for messages
    _session: _Session = field(default_factory=_Session, init=False, repr=False, compare=False)

    @classmethod
    def from_environment(
        cls,
        model: str | None = None,
        base_url: str | None = None,
        *,
        key_variable: str | None = None,
        **options: Any,
    ) -> "ChatModel":
        """Fill the gaps from MODEL_NAME and API_BASE_URL.

        The key is that in `key_variable` and no other. With none named, it is HF_TOKEN for Hugging
        Face, and otherwise OPENAI_API_KEY unless that is another provider's.
        """
        url = base_url or os.getenv("API_BASE_URL") or os.getenv("OPENAI_BASE_URL")
        url = url or DEFAULT_BASE_URL
        check_url("the endpoint", url)
        key = api_keys.key_in(key_variable) if key_variable else api_keys.key_for(url)
        name = model or os.getenv("MODEL_NAME") or DEFAULT_MODEL
        chat = cls(name, url, key, key_variable=key_variable, **options)
        if key is None and api_keys.provider_at(url):  # a server of one's own may want none
            raise InputError(chat._needs_a_key())
        return chat

    def __post_init__(self) -> None:
        check_url("the endpoint", self.base_url)
        check_secret("the API key", self.api_key or "")
        if self.temperature is not None and not 0 <= self.temperature < math.inf:
            raise InputError(f"the temperature must be 0 or more, not {self.temperature}")
        if self.max_tokens is not None and self.max_tokens < 1:
            raise InputError(f"the limit on tokens must be 1 or more, not {self.max_tokens}")
        if not 0 < self.timeout <= MAX_TIMEOUT:
            raise InputError(
                f"the time-out must be above 0 and at most {MAX_TIMEOUT:g} s, not {self.timeout}"
            )

    def reply(self, messages: Messages) -> str:
        """The model's text, which may be empty. A failure raises `ModelError`."""
        return self.complete(messages).text

    def complete(self, messages: Messages, **parameters: Any) -> Reply:
        """`parameters`, such as `response_format`, go into the request as they are."""
        choice = self._ask(messages, self.max_tokens, parameters)
        if choice.finish_reason != "length":
            return Reply(choice.text)
        text = without_unfinished_sentence(choice.text)
        if not answer_of(text) or self._is_unmarked_reasoning(choice):
            raise NoAnswerError(
                "the limit on tokens came before any answer (finish_reason length)", "length"
            )
        return Reply(text, cut_off=True, unfinished=choice.text[len(text) :])

    def complete_many(
        self, conversations: Iterable[Messages], *, concurrency: int = 8, **parameters: Any
    ) -> Iterator[Reply | ModelError]:
        """In order, each one's reply or its failure. A refused key raises."""

        def attempt(messages: Messages) -> Reply | ModelError:
            try:
                return self.complete(messages, **parameters)
            except KeyRefusedError:
                raise
            except ModelError as error:
                return error

        # Unlike an executor, this pool does not wait for open requests after Ctrl-C.
        with ThreadPool(whole_number("concurrency", concurrency, 1, MAX_CONCURRENCY)) as pool:
            yield from pool.imap(attempt, conversations)

    def close(self) -> None:
        client, self._session.client = self._session.client, None
        if client is not None:
            client.close()

    def _is_unmarked_reasoning(self, choice: _Choice) -> bool:
        """Where the chat template opens the reasoning, only a reply that gets past it shows so."""
        if choice.has_reasoning_apart or not is_unmarked(choice.text):
            return False
        return self.starts_by_reasoning()

    def starts_by_reasoning(self) -> bool:
        """If no reply has shown it yet, one short question is asked to find out."""
        session = self._session
        with session.lock:
            if session.starts_by_reasoning is None:
                with suppress(ModelError):
                    self._ask(TRIAL, TRIAL_TOKENS, {})
                session.starts_by_reasoning = bool(session.starts_by_reasoning)
        return session.starts_by_reasoning

    def _ask(self, messages: Messages, limit: int | None, parameters: dict[str, Any]) -> _Choice:
        import openai

        # No error is chained: the library's quote the body, which may quote the key.
        try:
            body = self._post(messages, limit, parameters)
        except openai.AuthenticationError:
            refusal = f"{self._address} refused the key" if self.api_key else self._needs_a_key()
            raise KeyRefusedError(f"{refusal} (HTTP 401)") from None
        except openai.PermissionDeniedError as error:
            raise NoAnswerError(self._failure(error), "flagged") from None
        except openai.APITimeoutError:
            raise ModelError(self._failure(f"it timed out after {self.timeout:g} s")) from None
        except openai.OpenAIError as error:
            raise ModelError(self._failure(error)) from None
        except (ValueError, RecursionError):
            body = None
        try:
            choice = self._choice(body)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            raise ModelError(f"{self._address} did not answer with a chat completion") from None
        if choice.has_reasoning_apart or began_in_reasoning(choice.text):
            self._session.starts_by_reasoning = True
        return choice

    def _post(self, messages: Messages, limit: int | None, parameters: dict[str, Any]) -> Any:
        import openai

        # OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
        is_openai = api_keys.provider_at(self.base_url) is api_keys.OPENAI
        uses_new_name = is_openai or self._session.refuses_max_tokens
        sampling = {
            "temperature": self.temperature,
            "max_completion_tokens" if uses_new_name else "max_tokens": limit,
        }
        given: dict[str, Any] = {name: one for name, one in sampling.items() if one is not None}
        sendable = [
            {n: _HALF_A_PAIR.sub("\ufffd", x) if isinstance(x, str) else x for n, x in one.items()}
            for one in messages
        ]
        try:
            return (
                self._client()
                .chat.completions.with_raw_response.create(
                    model=self.model, messages=cast(Any, sendable), **given | parameters
                )
                .http_response.json()
            )
        except openai.BadRequestError as error:
            names_it = re.search(r"(?i)use\W+max_completion_tokens|support.*max_tokens", str(error))
            if "max_tokens" not in given or not names_it:
                raise
        self._session.refuses_max_tokens = True
        return self._post(messages, limit, parameters)

    def _choice(self, body: Any) -> _Choice:
        if body.get("error") and not body.get("choices"):
            raise NoAnswerError(self._failure(body["error"]))
        choice = body["choices"][0]
        reason, error = choice.get("finish_reason"), choice.get("error") or body.get("error")
        if error or reason in NO_ANSWER_REASONS:
            reason = reason if reason in ("content_filter", "abort") else "error"
            detail = f": {error}" if error else ""
            raise NoAnswerError(self._failure(f"finish_reason {reason}{detail}"), reason)
        message = choice["message"]
        apart = message.get("reasoning_content") or message.get("reasoning")
        return _Choice(text_of(message.get("content")), reason, bool(apart))

    @property
    def _address(self) -> str:
        """Without a password or a query, where some gateways take their key."""
        return re.sub(r"(?<=//)[^/]*@|\?.*", "", self.base_url)

    def _failure(self, cause: object) -> str:
        text = api_keys.without_key(str(cause)[: 10 * _MOST_ERROR_CHARACTERS], self.api_key)
        return f"the request to {self._address} failed: {printable(text[:_MOST_ERROR_CHARACTERS])}"

    def _needs_a_key(self) -> str:
        is_hub = api_keys.provider_at(self.base_url) is api_keys.HUGGING_FACE
        usual = api_keys.HUB_VARIABLE if is_hub else api_keys.GENERAL_VARIABLE
        return f"{self._address} needs a key: set {self.key_variable or usual} to one of its own"

    def _client(self) -> "OpenAI":
        import openai

        if client := self._session.client:
            return client
        with self._session.lock:
            self._session.client = self._session.client or openai.OpenAI(
                base_url=self.base_url,
                api_key=self.api_key or "none",  # or the library would take one from its variables
                max_retries=self.retries,
                timeout=self.timeout,
                http_client=openai.DefaultHttpxClient(
                    trust_env=may_use_proxy(self.base_url),
                    event_hooks={"request": [self._keep_only_our_credentials]},
                ),
            )
            return self._session.client

    def _keep_only_our_credentials(self, request: Any) -> None:
        """The library adds headers from OpenAI's variables. This runs after a redirect too."""
        headers = request.headers
        if api_keys.provider_at(str(request.url)) is not api_keys.OPENAI:
            for name in [name for name in headers if not _PLAIN_HEADERS.fullmatch(name)]:
                del headers[name]
        # A redirect to another origin has lost this header already, and must not get it back.
        if not request.url.userinfo and headers.pop("authorization", None) and self.api_key:
            headers["authorization"] = f"Bearer {self.api_key}"
