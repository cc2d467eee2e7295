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


def test_lamp_cannot_be_lit_from_another_room():
    assert not play(*without("move to staircase", "move to lamp room")).gameWon
    assert not play(*WIN[:9], "move to staircase", "light lamp with white match").gameWon
