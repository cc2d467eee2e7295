"""The worlds that ship with worldgen, as examples for a spec that does not list its actions."""

import re
from importlib import resources

from worldgen.generate.research.passages import Document
from worldgen_planner import parse_domain

_NEAR_COPY = 0.5


def example_documents(spec: str) -> list[Document]:
    """Never the world that the spec describes: its reference domain would be the answer."""
    documents: list[Document] = []
    for folder in sorted(resources.files("worldgen.domains").iterdir(), key=lambda item: item.name):
        files = [folder / "spec.md", folder / "domain.pddl"]
        if all(file.is_file() for file in files):
            texts = [file.read_text(encoding="utf-8") for file in files]
            if not _describes(spec, *texts):
                origins = (f"domains/{folder.name}/{file.name}" for file in files)
                documents += map(Document, origins, texts)
    return documents


def _describes(spec: str, its_spec: str, its_domain: str) -> bool:
    """Whether the spec shares much of a world's wording, or of its names."""
    domain = parse_domain(its_domain).value
    words, actions = set(re.findall(r"[\w-]+", spec.lower())), set(domain.actions)
    mine, its = _phrases(spec), _phrases(its_spec)
    return (
        len(mine & its) >= _NEAR_COPY * min(len(mine), len(its))
        or len(actions & words) > _NEAR_COPY * len(actions)
        or len(set(domain.predicates) & words) > _NEAR_COPY * len(domain.predicates)
        or domain.name in words
    )


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return set(zip(words, words[1:], words[2:], strict=False))
