"""The manual's Python examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def program(page):
    """A page's examples in order, without those after a `<!-- not run: reason -->`."""
    parsed = tokens(page)
    return "\n".join(
        token.content
        for before, token in pairwise(parsed)
        if token.type == "fence"
        and token.info == "python"
        and "<!-- not run:" not in before.content
    )


def anchors(page):
    parsed = tokens(page)
    return {
        re.sub(r"[^\w\- ]", "", title.content.lower()).replace(" ", "-")
        for opening, title in pairwise(parsed)
        if opening.type == "heading_open"
    }


def assert_runs(source, folder):
    (folder / "example.py").write_text(source, encoding="utf-8")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    run = subprocess.run(
        [sys.executable, "example.py"],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if program(page)], ids=lambda p: p.name)
def test_the_examples_run(page, tmp_path):
    assert_runs(program(page), tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_project_leads_somewhere(page):
    targets = [
        child.attrs.get("href") or child.attrs["src"]
        for token in tokens(page)
        for child in token.children or ()
        if child.type in ("link_open", "image")
    ]
    broken = []
    for target in targets:
        name, _, anchor = target.partition("#")
        file = page.parent / name if name else page
        if "://" not in target and (not file.exists() or (anchor and anchor not in anchors(file))):
            broken.append(target)
    assert broken == []
