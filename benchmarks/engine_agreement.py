"""Steps the native and the official ALFWorld engine side by side, and reports where they differ.

    python benchmarks/engine_agreement.py $ALFWORLD_DATA --keep transcripts.jsonl

Each game is won, and is played at random before or after that, with invalid commands mixed in.
Random play can lose a game for good, by picking up what nothing in the room can hold.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path
from random import Random

from worldgen.api.games import open_game
from worldgen.envs.alfworld.data import walk_games
from worldgen.envs.alfworld.game import Turn

COMMON_VERBS = {"look", "inventory", "help"}  # always on offer, so they are drawn less often


def choose_commands(path, random_steps, seed):
    rng = Random(f"{seed} {path.parent.name}")
    game = open_game(path)
    commands, seen = [], set()

    def play(*more):
        for command in more:
            seen.update(game.save().turn.admissible_commands)
            commands.append(command)
            game.step(command)

    plan = game.expert_plan() or []
    play(*plan[: rng.choice([0, rng.randint(0, len(plan)), len(plan)])])
    for _ in range(random_steps):
        play(random_command(rng, game.save().turn.admissible_commands, seen))
    play(*game.expert_plan() or [])
    return commands


def random_command(rng, admissible, seen):
    verbs = sorted({command.split()[0] for command in admissible})
    [verb] = rng.choices(verbs, [1 if verb in COMMON_VERBS else 3 for verb in verbs])
    command = rng.choice([command for command in admissible if command.split()[0] == verb])
    if rng.random() < 0.8:
        return command
    stale = sorted(seen - set(admissible)) or ["dance"]
    return rng.choice([*rng.choices(stale, k=4), command.upper(), f" {command}\n", f"{command} 1", ""])


def transcript(game, commands):
    return [game.reset(), *map(game.step, commands)]


def first_difference(commands, native, official):
    for number, (command, ours, theirs) in enumerate(
        zip(["(reset)", *commands], native, official, strict=True)
    ):
        for field, left, right in zip(Turn._fields, ours, theirs, strict=True):
            if left != right:
                return f"step {number}, {command!r}: {field}\n  native:   {left!r}\n  official: {right!r}"
    return None


def official_play(path, arguments, kept):
    if record := kept.get(str(path)):
        return record["commands"], [Turn(text, tuple(offered), won) for text, offered, won in record["turns"]]
    commands = choose_commands(path, arguments.random_steps, arguments.seed)
    turns = transcript(open_game(path, "official"), commands)
    if arguments.keep:
        with arguments.keep.open("a") as file:
            print(json.dumps({"game": str(path), "commands": commands, "turns": turns}), file=file)
    return commands, turns


def main(argv=None):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path, help="searched for games at any depth")
    parser.add_argument("--sample", type=int, help="so many games from each folder, and not all")
    parser.add_argument("--random-steps", type=int, default=16)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--keep", type=Path, help="a file of the official engine's replies, reused if present"
    )
    arguments = parser.parse_args(argv)
    lines = arguments.keep.read_text().splitlines() if arguments.keep and arguments.keep.exists() else []
    kept = {record["game"]: record for record in map(json.loads, lines)}

    failed = False
    for folder in arguments.folders:
        paths = sorted(entry.path for entry in walk_games(folder))
        if not paths:
            parser.error(f"{folder} holds no games")
        totals = Counter()
        for path in Random(arguments.seed).sample(paths, min(arguments.sample or len(paths), len(paths))):
            commands, official = official_play(path, arguments, kept)
            if difference := first_difference(commands, transcript(open_game(path), commands), official):
                print(f"{path}: {difference}", flush=True)
            refused = sum(turn.observation == "Nothing happens." for turn in official)
            won = int(official[-1].won)
            totals.update(
                games=1, won=won, steps=len(commands), refused=refused, differing=int(bool(difference))
            )
        print(f"{folder}:", ", ".join(f"{count} {name}" for name, count in totals.items()), flush=True)
        failed |= totals["differing"] > 0 or totals["won"] == 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
