import pytest
import torch
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM
from trl.chat_template_utils import qwen2_5_chat_template

from tutorium.course import load_course


@pytest.fixture
def quiet(monkeypatch, tmp_path):
    monkeypatch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def tokenizer():
    tokenizer = AutoTokenizer.from_pretrained(
        "HuggingFaceTB/SmolLM2-135M-Instruct", revision="12fd25f77366fa6b3b4b768ec3050bf629380bac"
    )
    tokenizer.chat_template = qwen2_5_chat_template  # SmolLM2's own has no tools
    return tokenizer


@pytest.fixture(scope="session")
def tiny_tokenizer(tokenizer):
    """Logits over the real vocabulary would take most of a training step's time."""
    tiny = tokenizer.train_new_from_iterator([excerpt.text for excerpt in load_course()], 2000)
    tiny.chat_template = tokenizer.chat_template
    return tiny


@pytest.fixture(scope="session")
def tiny_model(tiny_tokenizer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(tiny_tokenizer),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        max_position_embeddings=4096,
        eos_token_id=tiny_tokenizer.eos_token_id,
    )
    LlamaForCausalLM(config).save_pretrained(folder)
    tiny_tokenizer.save_pretrained(folder)
    return str(folder)
