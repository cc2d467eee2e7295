"""Reads a task's sentence: as a template, through a language model, or by the wording that was learned."""

from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ValidationError

from worldgen.envs.alfworld.goals import Chore, read_chore
from worldgen.envs.alfworld.wording import Wording
from worldgen.errors import InputError
from worldgen.files import read_text
from worldgen.runs.events import Message, ModelCall
from worldgen.world import World, shipped_world
from worldgen.world.folder import WORDING_FILE

if TYPE_CHECKING:
    from worldgen.llm import Client

_LAMPS = ("desklamp", "floorlamp")


class _Reading(BaseModel):
    template: Literal["place", "two", "hot", "cool", "clean", "look"]
    item: str
    target: str


class TaskReader:
    """`items` are the kinds that the world knows of. `calls` holds those made for the latest task."""

    def __init__(self, world: World, items: Collection[str], client: "Client | None" = None) -> None:
        self._world, self._items, self._client = world, set(items), client
        self.calls: list[ModelCall] = []

    def __call__(self, sentence: str, room: set[str]) -> list[Chore]:
        self.calls.clear()
        if chore := read_chore(sentence):
            # "Put a rag in drawer" has the shape of a template, and yet no kind is called a rag.
            strange = {chore.item, chore.target} - {*room, *self._items, *_LAMPS}
            if not strange or self._wording.meanings.keys().isdisjoint(strange - self._wording.kinds):
                return [chore]
        asked = self._ask(self._client, sentence, room) if self._client else []
        guesses = self._wording.read(sentence, room, self._items)
        guesses.sort(key=lambda guess: chore is not None and guess.template != chore.template)
        return list(dict.fromkeys([*asked, *guesses]))

    def _ask(self, client: "Client", sentence: str, room: set[str]) -> list[Chore]:
        """The model's reading, if it names kinds that there can be."""
        from worldgen.llm import Prompts, UnusableReply, parse_reply

        items = self._items | {chore.split()[1] for chore in self._wording.chores}
        prompt = Prompts("worldgen.envs.alfworld").render(
            "goal", sentence=sentence, items=sorted(items), room=sorted(room), lamps=_LAMPS
        )
        self.calls.append(client.ask("goal", [Message(role="user", content=prompt)], schema=_Reading))
        with suppress(UnusableReply):
            chore = Chore(**parse_reply(self.calls[0].reply, _Reading).model_dump())
            if chore.item in items and chore.target in (_LAMPS if chore.template == "look" else room):
                return [chore]
        return []

    @cached_property
    def _wording(self) -> Wording:
        own = self._world.folder / WORDING_FILE
        path = own if own.exists() else shipped_world("household").folder / WORDING_FILE
        try:
            return Wording.model_validate_json(read_text(path))
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(": ".join(map(str, [path, *first["loc"], first["msg"]]))) from None
