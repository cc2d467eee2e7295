import pytest
from game import TextGame

BAG_IN_CUP = ("open cupboard", "take tea bag", "put tea bag in cup")
HEAT = ("fill kettle at tap", "turn on kettle")
POUR = "pour kettle into cup"
ALWAYS = {"look", "inventory", "wait", "open cupboard", "close cupboard", "turn off kettle", POUR, *HEAT}


def play(*commands, seed=0):
    game = TextGame(randomSeed=seed)
    for command in commands:
        game.step(command)
    return game


def listed(verb, *commands):
    actions = play(*commands).generatePossibleActions()
    return {action.removeprefix(f"{verb} ") for action in actions if action.startswith(f"{verb} ")}


def test_the_first_commands():
    things = {f"examine {name}" for name in ("kettle", "tap", "cup", "cupboard")}
    assert set(play().generatePossibleActions()) == {*ALWAYS, *things, "take cup"}


def test_only_loose_things_can_be_taken_and_only_once():
    assert listed("take", "open cupboard", "fill kettle at tap") == {"cup", "tea bag", "biscuit"}
    assert listed("take", "open cupboard", "take biscuit", "close cupboard") == {"cup"}


def test_things_go_into_open_places_within_reach():
    assert listed("put", "take cup") == {"cup in kitchen"}
    hidden_cup = ("open cupboard", "take biscuit", "take cup", "put cup in cupboard")
    assert listed("put biscuit in", *hidden_cup) == {"kitchen", "cup", "cupboard"}
    assert listed("put biscuit in", *hidden_cup, "close cupboard") == {"kitchen"}
    assert listed("put biscuit in", *hidden_cup[:2], "close cupboard") == {"kitchen", "cup"}


def test_the_biscuit_is_eaten_once():
    assert listed("eat", "open cupboard") == {"biscuit"}
    assert not listed("eat", "open cupboard", "eat biscuit")


@pytest.mark.parametrize(("seed", "ticks"), [(1, 8), (0, 5), (5, 4)])
def test_the_water_boils_after_so_many_ticks_and_no_sooner(seed, ticks):
    for waits, won in ((ticks - 2, False), (ticks - 1, True)):
        game = play(*BAG_IN_CUP, *HEAT, *["wait"] * waits, "not a command", seed=seed)
        assert game.step(POUR)[1:] == (won, won, True, won)


def test_a_kettle_that_is_off_heats_nothing():
    for switching in ((), ("turn on kettle", "turn off kettle")):
        assert not play("fill kettle at tap", *switching, *["wait"] * 9, *BAG_IN_CUP, POUR).gameWon


def test_fresh_water_replaces_what_was_in_the_cup():
    assert play("fill kettle at tap", POUR, *HEAT, *["wait"] * 9, POUR, *BAG_IN_CUP).gameWon


def test_nothing_is_poured_from_an_empty_kettle_or_into_a_hidden_cup():
    assert not play(*BAG_IN_CUP, POUR).gameOver
    assert not play(*BAG_IN_CUP, *HEAT, "take cup", "put cup in cupboard", "close cupboard", POUR).gameOver


def test_a_lost_game_stays_lost():
    assert not play(*BAG_IN_CUP, "fill kettle at tap", POUR, *HEAT, *["wait"] * 9, POUR).gameWon


def test_the_score_is_earned_once():
    game = play()
    assert (game.score, game.gameOver, game.gameWon) == (0, False, False)
    game = play(*BAG_IN_CUP, *HEAT, *["wait"] * 9, POUR)
    assert game.step("take tea bag")[1:] == (1, 0, True, True)
