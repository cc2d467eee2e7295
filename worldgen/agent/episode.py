"""Plays one task with one agent."""

from worldgen.agent.loop import Agent
from worldgen.envs.environment import BaseEnvironment, Feedback, Game, Task, playing
from worldgen.runs.events import Episode


def play_episode(
    agent: Agent, environment: BaseEnvironment, task: Task, max_steps: int | None = None
) -> Episode:
    """The agent is given the observation's text, and nothing else of the game."""
    max_steps = max_steps or environment.max_steps
    with playing(environment, task) as game:
        agent.reset(task.type)
        last, rewards = _play(agent, game, max_steps)
        achievements = game.achievements() if hasattr(game, "achievements") else {}
    if last.won:
        reason = ""
    elif last.done:
        reason = environment.why_lost if environment.can_win else ""
    else:
        reason = agent.stuck or f"the limit of {max_steps} steps was reached"
    # A stuck agent's last decision was never sent, and so has no reward.
    steps = [
        step.model_copy(update={"reward": reward})
        for step, reward in zip(agent.history, rewards, strict=False)
    ]
    return Episode(
        game=task.name,
        task_type=task.type,
        group=task.group,
        won=last.won,
        steps=steps,
        last_observation=last.observation,
        reason=reason,
        total_reward=sum(rewards),
        random_return=environment.random_return(task),
        achievements=achievements,
    )


def _play(agent: Agent, game: Game, max_steps: int) -> tuple[Feedback, list[float]]:
    """Returns the game's last answer, and the reward for each command."""
    feedback, rewards = game.reset(), list[float]()
    while not (feedback.won or feedback.done) and len(rewards) < max_steps:
        command = agent.decide(feedback.observation)
        if agent.stuck:
            return feedback, rewards
        feedback = game.step(command)
        rewards.append(feedback.reward)
    agent.observe(feedback.observation)
    return feedback, rewards
