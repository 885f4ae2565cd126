"""What the tests of Inspect, verl and SkyRL share."""

import tempfile
from pathlib import Path

from tests.core.playing import as_reply, played
from tests.server.harness import ScriptedGrader
from tutorium.cli import main
from tutorium.core import Setup
from tutorium.core.seeds import Purpose

GRADER = ScriptedGrader()
CHAT_TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n"
    "{% if thinks %}<think>\n{% endif %}{% endif %}"
)


def scripted(spec, purpose: Purpose, turns=None):
    """The replies that play a dataset's first episode, and that episode at its end.

    After `turns` of them, the rest pass untaught.
    """
    setup = Setup(spec, purpose)
    seed = setup.environment.seeds(purpose, setup.reset).start
    actions = [action for (_, action), _ in played(spec, setup.start(seed), GRADER)][:turns]
    episode = setup.start(seed)
    for action in actions:
        episode.step(action, GRADER)
    episode.abandon()
    return [as_reply(action) for action in actions], episode


def exported(spec, folder):
    """The training file, with one episode."""
    out = Path(tempfile.mkdtemp(dir=folder))
    flags = ["--out", str(out), "--episodes", "1", "--test-episodes", "0"]
    assert main(["export", "--task", spec.tasks[0].id, *flags]) == 0
    return out / "train.parquet"


def save_tokenizer(folder, *special):
    """One token a byte. Its template opens the reasoning if it is given `thinks`."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast

    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokens = Tokenizer(models.BPE({byte: n for n, byte in enumerate(alphabet)}, []))
    tokens.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokens.decoder = decoders.ByteLevel()
    tokens.add_special_tokens(["<|im_start|>", *special])
    PreTrainedTokenizerFast(
        tokenizer_object=tokens,
        eos_token="<|im_end|>",
        pad_token="<|pad|>",
        chat_template=CHAT_TEMPLATE,
    ).save_pretrained(folder)
    return str(folder)
