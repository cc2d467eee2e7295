"""The files that a page has the reader save: blocks whose first line is a comment with a path."""

import re
from pathlib import Path

GUIDE = Path(__file__).parents[1] / "docs" / "tutorial-environment.md"


def saved_files(page):
    blocks = re.findall(r"^```\w+\n([#;] ([\w/-]+\.\w+)\n.*?)^```", page.read_text(), re.M | re.S)
    return {name: text for text, name in blocks}


def save_files(page, folder):
    for name, text in saved_files(page).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
