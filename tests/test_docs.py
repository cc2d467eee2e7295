"""Runs each page's examples in order, on a few games. Those that need more are only parsed."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import worldgen
from guide import save_files, saved_files
from worldgen.cli import parse

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIALS = sorted(ROOT.glob("docs/tutorial-*.md"))  # which test_tutorials.py runs
NEEDS_A_MODEL = r"worldgen generate|--model|model=|--task|OPENAI"
NEEDS_THE_OUTSIDE = r"pip |make |--download|--ray|benchmarks/|tw-make"


def examples(page):
    """Without the files that the page has the reader save."""
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.M | re.S)
    return [(language, code) for language, code in blocks if code not in saved_files(page).values()]


def can_run(language, code):
    is_a_sketch = language == "python" and "import " not in code
    return not (is_a_sketch or re.search(f"{NEEDS_A_MODEL}|{NEEDS_THE_OUTSIDE}", code))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_commands_exist(page):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / (target or page.name)
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", heading.replace(" ", "-")) for heading in headings]
    commands = re.findall(r"^ *worldgen (?!turns|talks|is ).*", text, re.M)
    assert commands == [
        line for _, code in examples(page) for line in code.splitlines() if line.startswith("worldgen ")
    ]
    for command in commands:
        parse(shlex.split(re.split(" [<>|] ", command)[0], comments=True)[1:])


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page not in TUTORIALS and any(can_run(*one) for one in examples(page))],
    ids=lambda page: page.name,
)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "domains", tmp_path / "domains")
    save_files(page, tmp_path)
    for split in ("train", "valid_unseen"):
        worldgen.make_games(tmp_path / "alfworld", 6, split=split)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "ALFWORLD_DATA": "alfworld", "WORLDGEN_SANDBOX": "local"}
    for language, code in (example for example in examples(page) if can_run(*example)):
        for text in code.splitlines() if language == "sh" else [code]:
            small = re.sub(r"--(count|episodes) \d+", r"--\1 3", text)
            done = subprocess.run(
                ["sh" if language == "sh" else "python", "-c", small],
                cwd=tmp_path,
                env=environment,
                input="",
                capture_output=True,
                text=True,
            )
            if "bwrap was not found" in done.stderr:
                pytest.skip("install bubblewrap")
            assert done.returncode == text.endswith("# exits with 1"), (text, done.stdout, done.stderr)
