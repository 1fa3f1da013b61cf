"""Undo, overruling and hand edits in the middle of an action."""

import pytest
from tabletop import unit

RED = [unit("Swords", models=20)]
BLUE = [unit("Axes", 'equipment = "light armour"', models=20, profile="4 3 3 3 3 1 2 1 7")]


@pytest.fixture
def fight(match):
    return match(RED, BLUE).enter_until("declare-charges").type("engage a1 1").enter_until("hit")


def test_undo_crosses_turns_and_redo_comes_back(fight):
    fight.type("=1", "=1").enter_until("declare-charges", "B")
    later = (fight.state, fight.game.prompt)
    steps = fight.game.history.head.answers
    fight.type(*["undo"] * steps)
    assert fight.kind == "deployment"
    assert "nothing to undo" in fight.refuse("undo")
    fight.reopen().type(*["redo"] * steps)
    assert (fight.state, fight.game.prompt) == later
    assert "nothing to redo" in fight.refuse("redo")


def test_a_new_answer_ends_the_redo(fight):
    fight.type("4", "undo", "2")
    assert "nothing to redo" in fight.refuse("redo")


def test_undo_keeps_notes_and_does_not_stop_at_them(fight):
    fight.type("=3", "note a cocked die", "undo")
    assert fight["B1"].models == 20
    assert fight.reopen().log.endswith("a cocked die")


def test_undo_is_no_re_roll(fight):
    first = fight.type("r").log
    assert fight.type("undo", "note again", "r").log.replace("again\n", "") == first


def test_a_preview_changes_nothing_and_shows_no_dice(fight):
    before = fight.game.path.read_bytes()
    assert fight.game.preview("r") == ("the app rolls", True)
    assert fight.game.preview("roll 2d6") == ("roll: the app rolls 2D6", True)
    assert fight.game.preview("=2") == ("Axes lost 2 models", True)
    assert not fight.game.preview("6").accepted
    assert fight.game.path.read_bytes() == before


def test_an_overruled_value_is_used_logged_with_both_values_and_saved(fight):
    fight.type("overrule attacks 9", "o hit 2+").reopen()
    assert "9 dice, 2+" in fight.text
    assert "attacks 9, not 5" in fight.log
    assert "hit 2+, not 4+" in fight.log


def test_overruling_keeps_the_answers_that_still_fit(fight):
    fight.type("4", "3", "overrule armour none")
    assert fight["B1"].models == 17


def test_overruling_drops_an_answer_that_no_longer_fits(fight):
    fight.type("4")
    assert "no longer fitted" in fight.game.submit("overrule attacks 2").message
    assert fight.kind == "hit"


def test_the_result_just_reckoned_can_be_overruled_and_undone(fight):
    fight.type("=2", "=0")
    assert "Axes" in fight.text
    fight.type("overrule score-b 9")
    assert (fight.kind, fight.text.split(":")[0], fight.working["margin"]) == ("break", "Swords", "3")
    assert "Axes" in fight.type("undo").text


@pytest.mark.parametrize(
    "line", ["overrule luck 3", "overrule hit", "overrule hit 12", "overrule attacks -1", "o 99 1"]
)
def test_a_bad_overrule_says_what_would_do(fight, line):
    assert any(word in fight.refuse(line) for word in ("attacks", "score from 1"))


def test_an_edit_mid_roll_keeps_the_dice_and_changes_the_need(fight):
    fight.type("4", "set b1 t 4")
    assert (fight.kind, fight.working["wound"]) == ("wound", "5+")
    assert "4 dice" in fight.text


def test_a_count_corrected_mid_round_is_what_the_player_typed(fight):
    fight.type("=3", "2", "models b1 16")
    assert (fight["B1"].models, fight.kind) == (16, "wound")


def test_a_test_called_for_mid_roll_waits_for_that_roll(fight):
    fight.type("4", "test b1 leadership").answer("wound", "0").answer("leadership", "7")
    assert fight.kind == "hit"


def test_a_waived_test_passes_and_is_logged(fight):
    fight.type("=2", "=0").answer("break", "waive")
    assert "fleeing" not in fight.status("B1")
    assert "waived" in fight.log
