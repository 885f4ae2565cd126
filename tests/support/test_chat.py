import pickle
import threading
import traceback
from contextlib import ExitStack, closing

import pytest

from tests.mocks.openai_server import Failure, Finished, OpenAIServer
from tutorium.errors import ModelError
from tutorium.support.chat import ChatModel, KeyRefusedError, NoAnswerError, Reply

KEY = "key-0123456789abcdef"
QUESTION = [{"role": "user", "content": "Why?"}]
THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": "A plan."}]}


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(script, key=KEY, **options):
            server = stack.enter_context(OpenAIServer(script))
            model = ChatModel("m", server.url, key, retries=0, **options)
            return stack.enter_context(closing(model)), server

        yield start


@pytest.mark.parametrize(
    ("content", "text"),
    [(None, ""), ([THINKING], ""), ([THINKING, {"type": "text", "text": "So."}], "So.")],
)
def test_only_the_text_of_the_content_is_the_reply(serve, content, text):
    assert serve(content)[0].reply(QUESTION) == text


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (Finished("Ice melts.", "error"), "error"),
        (Finished("Ice melts.", "content_filter"), "content_filter"),
        (Finished(None, "length"), "length"),
        (Finished("<think>Ice melts. So", "length"), "length"),
        (Finished("Ice never", "length"), "length"),
        (Failure(403), "flagged"),
    ],
)
def test_no_answer_is_a_failure_with_its_reason(serve, script, reason):
    with pytest.raises(NoAnswerError) as caught:
        serve(script)[0].reply(QUESTION)
    assert caught.value.reason == reason


def test_a_cut_off_answer_loses_its_unfinished_sentence(serve):
    model, server = serve(Finished("Ice melts. Water boils at 10", "length"))
    for _ in range(3):
        assert model.complete(QUESTION) == Reply("Ice melts.", True, " Water boils at 10")
    assert len(server.requests) == 3 + 1


def test_reasoning_that_the_template_opened_is_no_answer(serve):
    def script(request):
        if request["max_tokens"] > 5:
            return "A plan.</think>Ready."
        return Finished("Ice melts. So I should say", "length")

    with pytest.raises(NoAnswerError, match="before any answer"):
        serve(script, max_tokens=5)[0].reply(QUESTION)


def test_the_limit_on_tokens_reaches_an_endpoint_by_the_name_that_it_takes(serve):
    model, server = serve("Yes.", max_tokens=9)
    model.reply(QUESTION)
    assert server.requests[0]["max_tokens"] == 9

    refusal = Failure(400, message="'max_tokens' is not supported. Use 'max_completion_tokens'.")
    model, server = serve(lambda body: refusal if "max_tokens" in body else "Yes.", max_tokens=9)
    assert [model.reply(QUESTION), model.reply(QUESTION)] == ["Yes.", "Yes."]
    assert [body.get("max_completion_tokens") for body in server.requests] == [None, 9, 9]


@pytest.mark.parametrize("status", [400, 401, 403, 429, 500])
def test_an_error_quotes_neither_the_key_nor_an_escape(serve, status):
    model, _ = serve(Failure(status, message=f"\x1b[2J bad {KEY}, or {KEY[:12]}***"))
    with pytest.raises(ModelError) as caught:
        model.reply(QUESTION)
    shown = "".join(traceback.format_exception(caught.value))
    assert KEY[:12] not in shown
    assert "\x1b" not in shown
    assert isinstance(caught.value, KeyRefusedError) == (status == 401)


@pytest.mark.parametrize("key", [KEY, None])
def test_the_librarys_own_variables_reach_no_other_endpoint(serve, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: private\nAuthorization: Bearer private")
    model, server = serve("Yes.", key)
    model.reply(QUESTION)
    assert "private" not in str(server.headers)
    assert server.keys == [key or ""]


def test_a_redirect_to_another_origin_carries_no_key(serve):
    _, elsewhere = serve("Yes.")
    model, _ = serve(Failure(307, {"Location": f"{elsewhere.url}/chat/completions"}))
    assert (model.reply(QUESTION), elsewhere.keys) == ("Yes.", [""])


def test_a_request_times_out(serve):
    over = threading.Event()
    model, server = serve(lambda _: over.wait(30) and "Late.", timeout=0.05)
    server._server.handle_error = lambda *_: None
    with pytest.raises(ModelError, match=r"timed out after 0\.05 s"):
        model.reply(QUESTION)
    over.set()


def test_many_replies_come_in_order_and_one_fails_alone(serve):
    def script(request):
        text = request["messages"][0]["content"]
        return Failure(403) if text == "b" else text

    asked = [[{"role": "user", "content": text}] for text in "abc"]
    first, second, third = serve(script)[0].complete_many(asked)
    assert (first.text, second.reason, third.text) == ("a", "flagged", "c")


def test_a_model_in_use_pickles(serve):
    model, _ = serve("Yes.")
    model.reply(QUESTION)
    assert pickle.loads(pickle.dumps(model)) == model


def test_a_conversation_goes_on_after_half_a_surrogate_pair(serve):
    model, server = serve("Good \ud83d")
    said = {"role": "assistant", "content": model.reply(QUESTION)}
    model.reply([*QUESTION, said, *QUESTION])
    assert server.requests[1]["messages"][1]["content"] == "Good \ufffd"
