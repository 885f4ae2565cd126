import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from scripts.screen_network import TUNED, Screen
from tutorium.explanation.backends import files
from tutorium.explanation.backends.deberta_torch import TorchDeberta
from tutorium.explanation.backends.deberta_weights import Weights


@pytest.mark.slow
@torch.no_grad()
def test_the_saved_changes_give_the_network_that_was_tuned(tmp_path):
    torch.manual_seed(0)
    folder = files.QUICK_NLI.locate(None)
    screen, lower = Screen(Weights(folder)), [torch.randn(9, 768), torch.randn(6, 768)]
    untuned = torch.cat(screen(lower, [3, 2]), dim=1)[1]
    for part in screen.changed:
        part.up.normal_(std=0.05)
    tuned = torch.cat(screen(lower, [3, 2]), dim=1)[1]
    save_file(screen.changes(), tmp_path / "changes")
    loaded = TorchDeberta(Weights(folder, tmp_path / "changes"))
    hypothesis = torch.tensor([[0, 0, 0, 0, 1, 1]])
    [outputs] = loaded.from_layer(TUNED.start, lower[1][None], torch.ones(1, 6), hypothesis)
    assert (tuned - untuned).abs().max() > 0.1
    np.testing.assert_allclose(outputs, tuned, atol=0.01)
