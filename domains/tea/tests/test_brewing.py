from game import TextGame


def test_cold_water_on_the_tea_bag_loses():
    game = TextGame(randomSeed=0)
    for command in ("fill kettle at tap", "open cupboard", "take tea bag", "put tea bag in cup"):
        game.step(command)
    assert game.step("pour kettle into cup")[3:] == (True, False)


def test_a_closed_cupboard_hides_the_tea_bag():
    assert "take tea bag" not in TextGame(randomSeed=0).generatePossibleActions()
