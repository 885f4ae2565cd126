"""No request is made here: the choice of a key is a pure function."""

from urllib.parse import quote

import pytest

from tutorium.errors import InputError
from tutorium.support.api_keys import key_for, without_key
from tutorium.support.chat import ChatModel

OPENAI, HUB = "https://api.openai.com/v1", "https://router.huggingface.co/v1"
OTHER, LOCAL = "https://models.example/v1", "http://localhost:8000/v1"


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    for name in ("OPENAI_API_KEY", "HF_TOKEN", "API_BASE_URL", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("url", "general", "hub", "sent"),
    [
        (OPENAI, "sk-proj-1", "hf_1", "sk-proj-1"),
        (OPENAI, "", "hf_1", None),
        (OPENAI, "hf_1", "", None),
        (OPENAI, "sk-or-1", "", None),
        (HUB, "sk-proj-1", "hf_1", "hf_1"),
        (HUB, "sk-1", "", None),
        (HUB, "hf_2", "", "hf_2"),
        ("https://A.endpoints.HuggingFace.cloud./v1", "sk-1", "hf_1", "hf_1"),
        ("https://huggingface.co.example/v1", "", "hf_1", None),
        ("https://nothuggingface.co/v1", "", "hf_1", None),
        ("https://huggingface.co@models.example/v1", "", "hf_1", None),
        ("https://openrouter.ai/api/v1", "sk-or-1", "hf_1", "sk-or-1"),
        ("https://openrouter.ai/api/v1", "sk-proj-1", "hf_1", None),
        (OTHER, "its-own", "hf_1", "its-own"),
        (OTHER, "sk-proj-1", "hf_1", None),
        (LOCAL, "", "hf_1", None),
        (LOCAL, " local\n", "hf_1", "local"),
    ],
)
def test_a_key_goes_only_to_its_own_provider(monkeypatch, url, general, hub, sent):
    monkeypatch.setenv("OPENAI_API_KEY", general)
    monkeypatch.setenv("HF_TOKEN", hub)
    assert key_for(url) == sent


def test_the_hubs_token_is_no_key_for_the_default_endpoint(monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_1")
    with pytest.raises(InputError, match="set OPENAI_API_KEY"):
        ChatModel.from_environment()


def test_a_named_variable_is_the_only_source(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "general")
    assert ChatModel.from_environment("m", LOCAL, key_variable="OWN_KEY").api_key is None
    with pytest.raises(InputError, match="set OWN_KEY"):
        ChatModel.from_environment("m", OPENAI, key_variable="OWN_KEY")
    monkeypatch.setenv("OWN_KEY", "secret")
    model = ChatModel.from_environment("m", OPENAI, key_variable="OWN_KEY")
    assert model.api_key == "secret"
    assert "secret" not in repr(model)


def test_a_key_is_hidden_whole_in_part_or_escaped():
    key = "sk-0123456789/abcdefghij+ABCDEFGHIJ"
    for quoted in (key, f"{key[:14]}...", quote(key, safe=""), key.replace("/", "\\/")):
        assert without_key(f"bad key '{quoted}' given", key) == "bad key '[hidden]' given"
