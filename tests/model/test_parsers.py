import pytest
from rules.troops import RULES

from referee.model.army import read_profile
from referee.model.dice import Dice
from referee.model.effects import Item
from referee.model.names import counted, listed, name_key, nearest, printable


@pytest.mark.parametrize(
    ("text", "written", "lowest", "highest"),
    [
        ("D6", "D6", 1, 6),
        ("1d6", "D6", 1, 6),
        (" 2D6 ", "2D6", 2, 12),
        ("d3 + 1", "D3+1", 2, 4),
        ("2D6-1", "2D6-1", 1, 11),
        ("3", "3", 3, 3),
    ],
)
def test_dice(text, written, lowest, highest):
    dice = Dice.parse(text)
    assert (str(dice), dice.lowest, dice.highest) == (written, lowest, highest)


@pytest.mark.parametrize("text", ["", "D", "2D", "D1", "D6+", "D6 1", "-2", "two", "20000D6", "1.5"])
def test_what_is_not_a_roll(text):
    with pytest.raises(ValueError, match="roll"):
        Dice.parse(text)


@pytest.mark.parametrize(
    "profile", ["4 - 3", '4", –, 3', "4 | - | 3", "4\t-\N{NO-BREAK SPACE}3", [4, "-", 3], {"m": 4, "LD": "3"}]
)
def test_ways_to_write_a_profile(profile):
    assert read_profile(profile, ("M", "WS", "Ld")) == {"M": 4, "Ld": 3}


@pytest.mark.parametrize(
    ("profile", "complaint"),
    [
        ("4 3", r"has 3 values \(M WS Ld\), not 2"),
        ("4 x 3(4)", "WS is 'x'.*; Ld is '3.4.'"),
        ("4 -1 3", "WS is '-1'"),
        ({"Move": 4}, "Move is not one of the stats M WS Ld"),
        ({"M": 4, "m": 5}, "M is there twice"),
        (7, "stat line in quotes"),
    ],
)
def test_faulty_profiles(profile, complaint):
    with pytest.raises(ValueError, match=complaint):
        read_profile(profile, ("M", "WS", "Ld"))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Light Armor", "light-armour"),
        ("Throwing Knives", "throwing knife"),
        ("HARPIES", "harpy"),
        ("long_bows", "longbow"),
    ],
)
def test_spellings_of_one_name(one, other):
    assert name_key(one) == name_key(other)


def test_short_stat_names_stay_apart():
    assert len({name_key(stat) for stat in RULES.stats}) == len(RULES.stats)


def test_nearest():
    assert nearest("sheild", ["spear", "shield"]) == "shield"
    assert nearest("zzz", ["spear"], cutoff=0.6) is None


@pytest.mark.parametrize(
    ("text", "shown"),
    [("[/b] Zoë", "[/b] Zoë"), ("a\nb\u2028c", "a b c"), ("\x1b[2J", "\ufffd[2J"), ("a\u202eb", "a\ufffdb")],
)
def test_printable(text, shown):
    assert printable(text) == shown


def test_wording():
    assert [counted(1, "wound"), counted(0, "wound"), counted(2, "die", "dice")] == ["1 wound", "0 wounds", "2 dice"]
    assert [listed([]), listed("a"), listed("abc", "or")] == ["", "a", "a, b or c"]


@pytest.mark.parametrize(
    ("text", "name", "x", "foe"),
    [
        ("Spears", "spear", None, ""),
        ("2 hand weapons", "additional hand weapon", None, ""),
        ("Scaly Skin (4+)", "scaly skin", 4, ""),
        ("scaly-skin-5", "scaly skin", 5, ""),
        ("Scaly Skin", "scaly skin", 6, ""),
        ("Hate High Elves", "hatred", None, "High Elves"),
        ("Hatred (Dwarfs)", "hatred", None, "Dwarfs"),
        ("hatred of goblins", "hatred", None, "goblins"),
    ],
)
def test_finding_a_rule(text, name, x, foe):
    held = RULES.find(text)
    assert (held.name, held.x, held.foe) == (name, x, foe)


def test_only_a_rule_that_names_a_foe_takes_further_words():
    assert RULES.find("Skirmish Screen") is None


def test_a_lists_own_rule_comes_first():
    own = Item(name="Spear", modify={"S": 1})
    assert RULES.find("spears", (own,)).rule is own


@pytest.mark.parametrize(
    ("name", "found"), [("Monstrous Infantry", "monstrous infantry"), ("fear", "infantry"), (None, "infantry")]
)
def test_unit_type(name, found):
    assert RULES.unit_type(name)[0] == found
