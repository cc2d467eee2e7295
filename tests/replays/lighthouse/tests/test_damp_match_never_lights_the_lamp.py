from game import TextGame

WIN = [
    "take key", "move to store room", "unlock chest with key", "open chest",
    "take white match", "take oil can", "move to staircase", "move to lamp room",
    "pour oil into lamp", "light lamp with white match",
]

def play(*commands):
    game = TextGame(randomSeed=0)
    for command in commands:
        game.generatePossibleActions()
        game.step(command)
    return game

def without(*skipped):
    return [command for command in WIN if command not in skipped]


def test_damp_match_never_lights_the_lamp():
    game = play()
    others = set()
    for command in without("take white match", "light lamp with white match"):
        game.generatePossibleActions()
        game.step(command)
        for action in list(game.generatePossibleActions()):
            if action.startswith("take ") and action.endswith("match") and "white" not in action:
                others.add(action[len("take "):])
                game.step(action)
    # The spec has one dry match (the white one here), so any other is the damp one.
    for name in sorted(others):
        for _ in range(3):
            game.generatePossibleActions()
            game.step("light lamp with " + name)
    assert not game.gameWon
