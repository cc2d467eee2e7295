"""Play a generated text game yourself. Type help for the commands, and quit to leave.

worldgen play game --world domains/tea
"""

import argparse
from difflib import get_close_matches

from worldgen.api.text_games import open_text_game
from worldgen.findings import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("environment", metavar="game", choices=["game"])
    add("--world", required=True, metavar="DIR", help="a world with a game")
    add("--seed", type=int, default=0, metavar="N", help="the game's variation (default: 0)")
    add("--sandbox", choices=["docker", "local"], help="where the game runs (default: either)")


def run(args: argparse.Namespace) -> int:
    with open_text_game(args.world, sandbox=args.sandbox) as game:
        turn = game.reset(args.seed)
        print(
            printable(f"{turn.task}\n\n{turn.observation}\n\nType help for the commands, and quit to leave.")
        )
        while not turn.over:
            try:
                typed = " ".join(input("> ").lower().split())
            except EOFError:
                typed = "quit"
            commands = {action.lower(): action for action in turn.actions}
            if typed in commands:
                turn = game.step(commands[typed])
                print(printable(turn.observation))
            elif typed in ("quit", "exit"):
                return 0
            elif typed in ("help", "?"):
                print(printable("\n".join(sorted(turn.actions))))
            elif typed:
                near = ", ".join(get_close_matches(typed, commands)) or "help"
                print(printable(f"That is not possible now. Try: {near}"))
    print(f"You {'won' if turn.won else 'lost'}, with a score of {turn.score:g}.")
    return 0
