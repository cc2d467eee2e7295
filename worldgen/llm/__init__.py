"""The model client, for any OpenAI-compatible server, and prompt templates.

Not public: programs use the names that `worldgen` exports.
"""

from worldgen.llm.client import Client
from worldgen.llm.prompts import Prompts
from worldgen.llm.replies import UnusableReply, fenced_block, json_in, parse_reply
from worldgen.llm.server import ContextOverflow
from worldgen.llm.settings import ModelSettings

__all__ = [
    "Client",
    "ContextOverflow",
    "ModelSettings",
    "Prompts",
    "UnusableReply",
    "fenced_block",
    "json_in",
    "parse_reply",
]
