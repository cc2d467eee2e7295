"""Prompts are template files. A value put into one stays text, and a missing one is an error."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined


class Prompts:
    """The templates in the `prompts` folder of a package."""

    def __init__(self, package: str) -> None:
        self._templates = Environment(
            loader=PackageLoader(package, "prompts"),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters["fenced"] = fenced

    def render(self, template: str, /, **values: object) -> str:
        """`template` is the file's path in the folder, without `.jinja`."""
        return self._templates.get_template(f"{template}.jinja").render(values).strip()


def fenced(text: str, language: str = "") -> str:
    """A Markdown code block that nothing in the text can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.strip()}\n{fence}"
