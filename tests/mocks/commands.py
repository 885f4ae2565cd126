"""Running a trainer's real command against an `OpenAIServer`, with nothing else to reach."""

import json
import os
import subprocess
import sys
from pathlib import Path

from huggingface_hub.constants import HF_HUB_CACHE

from tests.explanation.fakes import WordEmbedder, fake_models
from tests.mocks.openai_server import Finished
from tutorium.errors import ModelError
from tutorium.explanation import METRICS
from tutorium.support.chat import TRIAL

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
FAKE_MODELS = {
    "PYTHONPATH": os.pathsep.join(str(ROOT / each) for each in ("tests/mocks/startup", "src", "."))
}
BREAKS_THE_GRADER = "This sentence breaks the embedder."

TIDES = {
    "id": "tides",
    "subject": "physics",
    "text": "The Moon's gravity pulls on the ocean. That pull raises a bulge of water. "
    "A coast that passes through the bulge has a high tide.",
    "concepts": ["gravity", "bulge", "high tide"],
    "prerequisites": [["gravity", "bulge"]],
    "split": "test",
}
YEAST = {
    "id": "yeast",
    "text": "Yeast feeds on the sugar in dough. It gives off carbon dioxide, so the dough rises.",
    "split": "train",
}
ABOUT_TIDES = (
    "Gravity is a pull, and the Moon has it too. Because it tugs at the sea, water heaps into a "
    "bulge. For example, a beach that turns into this heap sees a high tide."
)


class _BreakableEmbedder(WordEmbedder):
    def embed(self, texts):
        if BREAKS_THE_GRADER in texts:
            raise ModelError("the embedder broke")
        return super().embed(texts)


def breakable_models(*_, **__):
    """Stands in for `load_models`."""
    models = fake_models()
    models.embedder = _BreakableEmbedder()
    return models


def first_sentence(request):
    """A script whose reply depends on the passage, so that a mix-up of passages would show."""
    return f"In short: {request['messages'][-1]['content'].split('. ')[0]}."


def expected_figures(grade):
    """What every trainer reports beside the reward."""
    fields = (*METRICS, "copy_rate", "composite", "passed")
    guards = {f"guard_{name}": value for name, value in grade.guards.items()}
    return {name: grade[name] for name in fields} | guards


def reasons_first(request):
    """A script for a model whose template opens `<think>`, and which is then cut off."""
    is_trial = request["messages"] == list(TRIAL)
    return "Easy.</think>ready" if is_trial else Finished(ABOUT_TIDES, "length")


def write_course(folder, *rows):
    path = Path(folder, "course.jsonl")
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def read_rows(folder, pattern):
    [path] = Path(folder).glob(pattern)
    return [json.loads(line) for line in path.read_text().splitlines()]


def run(command, server, folder, *, real_models=False, **variables):
    """Run `command` in `folder`, which is also its home, so that it finds no real login."""
    root = server.url.removesuffix("/v1")
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PRIME_", "VF_"))
    } | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "VIRTUAL_ENV": sys.prefix,
        "HOME": str(folder),
        # Compiling these packages is most of a command's time, so it is done once.
        "PYTHONDONTWRITEBYTECODE": "",
        "HF_HUB_CACHE": HF_HUB_CACHE,
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "API_BASE_URL": server.url,
        "MODEL_NAME": "mock",
        "OPENAI_API_KEY": "mock-key",
        "PRIME_API_KEY": "mock-key",
        "PRIME_INFERENCE_URL": server.url,
        "PRIME_API_BASE_URL": root,
        "PRIME_FRONTEND_URL": root,
        "PRIME_TRACES_URL": root,
        "PRIME_DISABLE_VERSION_CHECK": "1",
    }
    if not real_models:
        environment |= FAKE_MODELS
    return subprocess.run(
        [str(part) for part in command],
        cwd=folder,
        env=environment | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=900,
    )
