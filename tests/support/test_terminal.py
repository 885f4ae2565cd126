import sys

import pytest
from tqdm import tqdm

from tutorium.cli import main
from tutorium.support.terminal import text_only


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\x1b]0;title\x07\x1b[2J", r"a\x1b]0;title\x07\x1b[2J"),
        ("a\x9b2J\x08\rb\u202e", r"a\x9b2J\x08\rb\u202e"),
        ("\x1b[32mINFO\x1b[0m café\t1\r\n2", "INFO café\t1\n2"),
    ],
)
def test_control_characters_are_spelled_out_on_both_streams(capsys, text, shown):
    with text_only():
        print(text)
        sys.stderr.writelines([text, "\n"])
    assert tuple(capsys.readouterr()) == (f"{shown}\n", f"{shown}\n")


def test_progress_bars_still_redraw_but_their_labels_are_text(capsys):
    with text_only(), tqdm(desc="a\x1b[2J", total=1), tqdm(total=1, leave=False):
        pass
    drawn = capsys.readouterr().err
    assert "\ra\\x1b[2J" in drawn
    assert "\x1b[A" in drawn
    assert "\\r" not in drawn


def test_a_commands_errors_are_text(capsys):
    assert main(["grade", "--source", "a\x1b[2J.md", "--response", "b.md"]) == 2
    with pytest.raises(SystemExit):
        main(["grade", "--\x1b[2J"])
    assert capsys.readouterr().err.count(r"\x1b[2J") == 2
