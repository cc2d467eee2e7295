"""Worlds and games for tests of the agent: copies with one thing changed."""

import json
import shutil

from worldgen.agent.episode import play_episode
from worldgen.envs.alfworld.environment import AlfworldEnvironment
from worldgen.envs.environment import Task
from worldgen.world import shipped_world


def changed_world(folder, old="", new=""):
    shutil.copytree(shipped_world("household").folder, folder)
    text = (folder / "domain.pddl").read_text()
    assert old in text
    (folder / "domain.pddl").write_text(text.replace(old, new))
    return folder


def change_rule(entries, old, new):
    for entry in entries:
        game = json.loads(entry.path.read_text())
        assert old in game["pddl_domain"]
        entry.path.write_text(json.dumps({**game, "pddl_domain": game["pddl_domain"].replace(old, new)}))
    return entries


def keep_only(entries, task):
    for entry in entries:
        if task not in entry.task_type:
            shutil.rmtree(entry.path.parent)
    return [entry for entry in entries if task in entry.task_type]


def played(agent, entry):
    return play_episode(agent, AlfworldEnvironment(), Task(entry.name, entry.task_type, data=entry.path))


def commands(episode):
    return [step.command for step in episode.steps]
