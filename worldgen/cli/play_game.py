"""Play a generated text game yourself, or have an agent play it.

worldgen play game --world domains/tea                      type help for the commands, and quit to leave
worldgen play game --world domains/tea --policy planner     the agent looks ahead in a copy of the game
"""

import argparse
import sys
from contextlib import redirect_stdout
from difflib import get_close_matches

from worldgen.api.text_games import TextGame, open_text_game
from worldgen.cli.agent_flags import add_play_flags, play_settings, required_world
from worldgen.cli.flags import positive
from worldgen.cli.play import play_and_print
from worldgen.envs.registry import shipped_environment
from worldgen.world.turns import GameTurn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("environment", metavar="game", choices=["game"])
    add("--limit", type=positive, metavar="N", help="an agent plays this many variations (default: 1)")
    add("--max-steps", type=positive, default=100, metavar="N", help="in an agent's episode (default: 100)")
    add_play_flags(parser, default_policy=None)


def run(args: argparse.Namespace) -> int:
    world = required_world(args)
    if args.policy or args.limit or args.out:
        args.policy = args.policy or "planner"
        seeds = range(args.seed, args.seed + (args.limit or 1))
        environment = shipped_environment("game", world, seeds, args.max_steps, args.sandbox)
        return play_and_print(environment, play_settings(args), args.json)
    screen = sys.stderr if args.json else sys.stdout
    with open_text_game(world, sandbox=args.sandbox) as game, redirect_stdout(screen):
        turn = _converse(game, game.reset(args.seed))
    if args.json:
        print(turn.model_dump_json())
    elif turn.over:
        print(f"You {'won' if turn.won else 'lost'}, with a score of {turn.score:g}.")
    return 0


def _converse(game: TextGame, turn: GameTurn) -> GameTurn:
    print(f"{turn.task}\n\n{turn.observation}\n\nType help for the commands, and quit to leave.")
    while not turn.over:
        try:
            typed = " ".join(input("> ").lower().split())
        except EOFError:
            break
        commands = {action.lower(): action for action in turn.actions}
        if typed in commands:
            turn = game.step(commands[typed])
            print(turn.observation)
        elif typed in ("quit", "exit"):
            break
        elif typed in ("help", "?"):
            print(*sorted(turn.actions), sep="\n")
        elif typed:
            print(f"That is not possible now. Try: {', '.join(get_close_matches(typed, commands)) or 'help'}")
    return turn
