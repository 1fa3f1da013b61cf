"""Flyers' faces, stranded champions, large models in buildings, and a chariot's points."""

import pytest
from steps.situations import captain, charging, fighting, men, play, points, riders
from tabletop import unit

from referee.state.entries import Charge

CHARIOT = unit(
    "Chariot",
    'type = "chariot"',
    'crew = { name = "Crew", profile = "4 3 3 3 3 1 3 1 7" }',
    'mount = { name = "Team", models = 2, profile = "8 3 0 3 3 1 3 1 5" }',
    profile="- - - 7 7 3 1 - -",
)


@pytest.mark.parametrize(("ruleset", "face"), [("whfb5", "front"), ("whfb6", "flank")])
def test_a_flyer_hits_the_front_only_in_5th_edition(match, ruleset, face):
    game = charging(match([men("fly", models=5)], [men()], ruleset=ruleset)).type("1 1 f")
    assert [charge.face for charge in game.state.all(Charge)] == [face]


def test_a_stranded_champion_swaps_in_and_fights(match):
    game = charging(match([men(command=["champion"])], [men()], ruleset="whfb5"), "engage b1 1 f")
    assert any("out of contact" in line for line in game.game.due())
    assert "Champion" not in "".join(game.enter_until("line-up").game.prompt.scene.lines)
    game.type("late movement", "swap 1c", "").enter_until("line-up")
    assert "Champion" in "".join(game.game.prompt.scene.lines)


@pytest.mark.parametrize(("ruleset", "kind"), [("whfb5", "building"), ("whfb6", "anyway")])
def test_cavalry_enter_a_built_up_area_only_in_5th_edition(match, ruleset, kind):
    assert charging(match([riders()], [men()], ruleset=ruleset)).type("building 1").kind == kind


def test_a_chariot_scores_only_once_its_rider_is_gone_too(match):
    game = charging(match([men()], [CHARIOT, captain(points=200)], ruleset="whfb5"), "join b2 1")
    assert points(game.type("wound b1c", "wound b1 3"), "A") == 0
    assert points(game.type("wound b2 2"), "A") == 3


def test_a_character_aboard_lends_a_chariot_its_weapon_skill_and_cannot_be_picked_out(match):
    game = fighting(match([men(WS=4)], [CHARIOT, captain()], ruleset="whfb5"), "join b2 1")
    assert game.refuse("aim a1 2")
    assert play(game.type("back"), "line-up").working["hit"] == "4+"
