"""Play a generated text game yourself. Type help for the commands, and quit to leave.

worldgen play game --world domains/tea
"""

import argparse
import sys
from contextlib import redirect_stdout
from difflib import get_close_matches

from worldgen.api.text_games import TextGame, open_text_game
from worldgen.cli.flags import add_json_flag, add_sandbox_flag
from worldgen.world.turns import Turn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("environment", metavar="game", choices=["game"])
    add("--world", required=True, metavar="DIR", help="a world with a game")
    add("--seed", type=int, default=0, metavar="N", help="the game's variation (default: 0)")
    add_sandbox_flag(parser)
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    screen = sys.stderr if args.json else sys.stdout
    with open_text_game(args.world, sandbox=args.sandbox) as game, redirect_stdout(screen):
        turn = _converse(game, game.reset(args.seed))
    if args.json:
        print(turn.model_dump_json())
    elif turn.over:
        print(f"You {'won' if turn.won else 'lost'}, with a score of {turn.score:g}.")
    return 0


def _converse(game: TextGame, turn: Turn) -> Turn:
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
