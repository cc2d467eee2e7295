"""Times the native ALFWorld engine against the official one, in CPU time, on the same games and commands.

    python benchmarks/engine_speed.py $ALFWORLD_DATA

Every game is freshly loaded, and every command is admissible, so no step is answered from an earlier run.
It then times `worldgen play --policy planner` on the whole split, start-up included.
"""

import argparse
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from worldgen.api.games import find_games, open_game

ENGINES = ("official", "native")


def choose_commands(path, random_steps):
    """Admissible commands at random, then the shortest way to win."""
    rng, game, commands = Random(path.parent.name), open_game(path), []
    turn = game.reset()
    for _ in range(random_steps):
        commands.append(rng.choice(turn.admissible_commands))
        turn = game.step(commands[-1])
    return commands + (game.expert_plan() or [])


def time_game(path, engine, commands):
    started = time.process_time()
    game = open_game(path, engine)
    game.reset()
    loaded = time.process_time()
    for command in commands:
        game.step(command)
    return Counter(load=loaded - started, step=time.process_time() - loaded)


def time_states(path, commands):
    """Each state of a game is saved and restored, as it is and through a pickle."""
    game, seconds = open_game(path), Counter()
    for command in commands:
        game.step(command)
        started = time.process_time()
        game.restore(game.save())
        restored = time.process_time()
        game.restore(pickle.loads(pickle.dumps(game.save())))
        seconds += Counter(saved=restored - started, pickled=time.process_time() - restored)
    return seconds


def time_play(data, split):
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--data", data, "--split", split, "--policy", "planner", "--out", Path(folder, "run")]
        before = os.times()
        subprocess.run(
            [sys.executable, "-m", "worldgen", "play", "alfworld", *flags], check=True, capture_output=True
        )
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="valid_unseen")
    parser.add_argument("--games", type=int, default=14, help="spread evenly over the split")
    parser.add_argument("--random-steps", type=int, default=15)
    arguments = parser.parse_args()
    games = find_games(arguments.data, arguments.split)
    count = min(arguments.games, len(games))
    paths = [games[index * len(games) // count].path for index in range(count)]

    for engine in ENGINES:  # imports are not part of a load
        open_game(paths[0], engine).reset()
    plays = {path: choose_commands(path, arguments.random_steps) for path in paths}
    seconds = {
        engine: sum((time_game(path, engine, commands) for path, commands in plays.items()), Counter())
        for engine in reversed(ENGINES)
    }
    steps = sum(map(len, plays.values()))
    print(f"{count} games, {steps} steps\n{'':16}{'official':>12}{'native':>12}{'ratio':>9}")
    for label, part, times in (("load and reset", "load", count), ("step", "step", steps)):
        official, native = (1000 * seconds[engine][part] / times for engine in ENGINES)
        print(f"{label:16}{official:9.1f} ms{native:9.3f} ms{official / native:8.0f}x", flush=True)
    states = sum((time_states(path, commands) for path, commands in plays.items()), Counter())
    for how, taken in states.items():
        print(f"a state {how} and restored: {taken / seconds['native']['step']:.2f}x the time of a step")
    print(f"official engine, loading 10 games: {10 * seconds['official']['load'] / count:.1f} s")
    print(f"worldgen play, all {len(games)} games: {time_play(arguments.data, arguments.split):.1f} s")


if __name__ == "__main__":
    main()
