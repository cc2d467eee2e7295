"""Plays Crafter with the shipped world: the score, and the agent's CPU time over the game's own.

python benchmarks/crafter/ordinary.py [--limit N]
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path
from time import process_time

from measures import play, rewards, score_with_interval, with_margin

from worldgen.agent.achievements import success_rates
from worldgen.agent.loop import Agent
from worldgen.envs.crafter.environment import CrafterEnvironment

SECONDS = Counter()


def timed(name, function):
    def call(*arguments):
        start = process_time()
        result = function(*arguments)
        SECONDS[name] += process_time() - start
        return result

    return call


class TimedCrafter(CrafterEnvironment):
    """Times the game's own step, without making the map or the text."""

    def _env(self, **options):
        env = super()._env(**options)
        env.step = timed("game", env.step)
        return env


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--limit", type=int)
    args = parser.parse_args()
    Agent.decide = timed("agent", Agent.decide)  # reading the text, planning, skills and the log's record
    with tempfile.TemporaryDirectory() as folder:
        episodes = play(TimedCrafter(), Path(folder, "run"), limit=args.limit)
    steps = sum(len(episode.steps) for episode in episodes)
    print(f"{len(episodes)} episodes, {steps} steps, {sum(episode.won for episode in episodes)} with all 22")
    print(f"score {score_with_interval(episodes)}; reward {with_margin(rewards(episodes))}")
    rates = success_rates([episode.achievements for episode in episodes])
    print(", ".join(f"{name} {rate:.0f}%" for name, rate in rates.items() if rate < 100))
    agent, game = (1000 * SECONDS[name] / steps for name in ("agent", "game"))
    print(f"a step: the agent {agent:.2f} ms, the game {game:.2f} ms, a ratio of {agent / game:.1f}")


if __name__ == "__main__":
    main()
