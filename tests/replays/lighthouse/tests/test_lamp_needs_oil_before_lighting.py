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


def test_lamp_needs_oil_before_lighting():
    assert not play(*without("pour oil into lamp")).gameWon
    assert not play(*WIN[:8], "light lamp with white match", "pour oil into lamp").gameWon
