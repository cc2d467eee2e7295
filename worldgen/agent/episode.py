"""Plays one game with one agent."""

from worldgen.agent.loop import Agent
from worldgen.envs.alfworld.game import Game
from worldgen.runs.events import Episode

MAX_STEPS = 50


def play_episode(agent: Agent, game: Game, name: str, task_type: str, max_steps: int = MAX_STEPS) -> Episode:
    """The agent is given the observation's text, and nothing else of the game."""
    agent.reset()
    turn = game.reset()
    while not turn.won and len(agent.history) < max_steps:
        command = agent.decide(turn.observation)
        if agent.stuck:
            break
        turn = game.step(command)
    if not agent.stuck:
        agent.observe(turn.observation)
    return Episode(
        game=name,
        task_type=task_type,
        won=turn.won,
        steps=agent.history[:-1] if agent.stuck else agent.history,
        last_observation=turn.observation,
        reason="" if turn.won else agent.stuck or f"the limit of {max_steps} steps was reached",
    )
