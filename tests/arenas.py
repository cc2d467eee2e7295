"""Crafter on a small drawn map, which is far quicker to set up than a generated one."""

import shutil
from unittest.mock import patch

import pytest

from worldgen.envs.crafter.environment import CrafterEnvironment
from worldgen.world import shipped_world

crafter = pytest.importorskip("crafter", reason="needs the crafter extra")

GROUND = {".": "sand", ",": "grass", "T": "tree", "~": "water", "!": "lava", "#": "stone"}
GROUND |= {"c": "coal", "i": "iron", "d": "diamond", "_": "path"}
QUARRY = """
    ~TTTTTT#####
    ~T,,...c#i#d
    ~T..@..#####
    ~~.....c#i#i
    ~TT..TT#c###
    ~TTTTTT##ci#
"""


class Arena(CrafterEnvironment):
    """In the drawing, @ is the player, Z a zombie and C a cow, each on sand."""

    def __init__(self, drawing=QUARRY, max_steps=200, **inventory):
        super().__init__()
        self.rows, self.max_steps, self.inventory = drawing.split(), max_steps, inventory

    def _env(self, **options):
        env = super()._env(area=(len(self.rows[0]), len(self.rows)), **options)
        env.reset = patch("crafter.worldgen.generate_world", self._draw)(env.reset)
        return env

    def _draw(self, world, player):
        player.inventory.update(self.inventory)
        cells = {(x, y): sign for y, row in enumerate(self.rows) for x, sign in enumerate(row)}
        world.remove(player)
        player.pos, player.removed = next(cell for cell in cells if cells[cell] == "@"), False
        world.add(player)
        for cell, sign in cells.items():
            world[cell] = GROUND.get(sign, "sand")
            if sign in "ZC":
                objects = crafter.objects
                world.add(objects.Zombie(world, cell, player) if sign == "Z" else objects.Cow(world, cell))


def edited_world(folder, old, new):
    """Copies the shipped world, with one piece of its domain replaced."""
    shutil.copytree(shipped_world("crafter").folder, folder)
    text = (folder / "domain.pddl").read_text()
    assert old in text
    (folder / "domain.pddl").write_text(text.replace(old, new))
    return folder
