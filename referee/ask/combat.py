"""Ranks, the result of a round, and pursuit."""

from dataclasses import replace

from referee.ask.keys import COUNT, FACES, MODELS, STAT, Key, flag, idle, one_of, required, whole
from referee.ask.topic import Answer, Given, Topic
from referee.ask.unit import UNIT, kit_of, unit_type
from referee.model.effects import Value
from referee.model.errors import RefereeError
from referee.model.names import counted
from referee.rules import combat_result, flight
from referee.rules.kit import Kit
from referee.rules.ruling import Ruling
from referee.rules.wounds import pool_wounds

_SIDES = ("a", "b")
_FRONT, _FLANK, _REAR = "front", "flank", "rear"
_FORMATION = (
    required("models", "how many, as the round began", MODELS),
    Key("width", "models in the front rank (default: the ruleset's usual width)", MODELS),
    Key("lapping", "models out lapping round", COUNT, default=0),
)
_SIDE = (
    *_FORMATION,
    Key("us", "unit strength of one model (default: from its type)", whole(0, 100)),
    Key("wounds", "wounds it caused outside a challenge", COUNT, default=0),
    Key("lost", "models it lost (default: the enemy's wounds)", COUNT),
    Key("duel", "unsaved wounds it dealt in a challenge", COUNT, default=0),
    Key("duel_left", "Wounds that the victim of those had", whole(1, 99)),
    Key("attacking", "the enemy face it fights", one_of(lambda _: (_FRONT, _FLANK, _REAR)), default=_FRONT),
    flag("standard", "it has a standard"),
    flag("battle_standard", "it has the battle standard"),
    flag("high_ground", "it fights from above"),
    Key("musicians", "how many", COUNT, default=0),
    idle("musician_dice", FACES),
    *UNIT,
)


def _rank_bonus(unit: Given, flanked_by: str = "") -> Ruling[int]:
    unit.check_at_most("lapping", "models")
    width = unit["width"] or unit.ruleset.muster.default_width
    return combat_result.rank_bonus(
        unit.ruleset, kit_of(unit), models=unit["models"], width=width, lapping=unit["lapping"], flanked_by=flanked_by
    )


def _ranks(given: Given) -> Answer:
    bonus = _rank_bonus(given)
    return Answer({"bonus": bonus.value}, bonus.reasons)


def _model_strength(unit: Given) -> int:
    name, kind = unit_type(unit)
    if unit["us"] is None and isinstance(kind.unit_strength, int):
        return kind.unit_strength
    return int(unit.needed("us", f"the unit strength of a {name} is its starting Wounds"))


def _fighter(unit: Given, enemy: Given) -> Ruling[combat_result.Fighter]:
    ruleset = unit.ruleset
    unit.check_at_most("lost", "models")
    left = max(0, unit["models"] - (enemy["wounds"] if unit["lost"] is None else unit["lost"]))
    cancels = combat_result.cancels_ranks(ruleset, kit_of(enemy), enemy["models"] * _model_strength(enemy))
    face = enemy["attacking"]
    ranks = _rank_bonus(unit, f"the enemy on its {face}" if cancels and face != _FRONT else "")
    victim_had = unit.needed("duel_left", "give the Wounds that the duel's victim had") if unit["duel"] else 0
    fighter = combat_result.Fighter(
        strength=left * _model_strength(unit),
        ranks=ranks.value,
        wounds=unit["wounds"] + pool_wounds(models=1, carried=0, each=victim_had, wounds=unit["duel"]).taken,
        overkill=combat_result.overkill(ruleset, dealt=unit["duel"], victim_had=victim_had),
        standard=unit["standard"],
        battle_standard=unit["battle_standard"],
        high_ground=unit["high_ground"],
        flank=unit["attacking"] == _FLANK,
        rear=unit["attacking"] == _REAR,
        musicians=unit["musicians"],
        bonuses=tuple(kit_of(unit).fighting().modifiers(Value.COMBAT_RESULT)),
        alive=left > 0,
    )
    return Ruling(fighter, (*ranks.reasons, f"{counted(left, 'model')} left, of unit strength {fighter.strength}"))


def _combat(given: Given) -> Answer:
    a, b = (given.side(letter) for letter in _SIDES)
    fighters = _fighter(a, b), _fighter(b, a)
    sides = [fighters[0].value], [fighters[1].value]
    scores = [combat_result.combat_score(given.ruleset, ours, theirs) for ours, theirs in (sides, sides[::-1])]
    verdict = combat_result.verdict((scores[0].value, scores[1].value), sides)
    reasons = []
    for letter, fighter, score in zip(_SIDES, fighters, scores, strict=True):
        reasons += [f"{letter}: {', '.join(fighter.reasons)}", f"{letter} scores {', '.join(score.reasons)}"]
    winner, margin = verdict.value
    name = "draw" if winner is None else _SIDES[winner]
    outputs = {"margin": margin, "a_score": scores[0].value, "b_score": scores[1].value}
    return Answer({"winner": name, **outputs}, (*reasons, *verdict.reasons))


def _pursuit(given: Given) -> Answer:
    if given["flee"] is None or given["pursuit"] is None:
        fleeing = _dice_for(given, kit_of(given), given["move"])
        pursuing = _dice_for(given, Kit({}, ()), given["enemy_move"])
        raise RefereeError(
            f"The dice are needed: give flee, the total of {fleeing}, and pursuit, the total of {pursuing}."
        )
    caught = flight.caught(given.ruleset, flee=given["flee"], pursuit=given["pursuit"])
    captured = flight.standard_captured(standard=given["standard"])
    outputs = {"destroyed": caught.value, "standard_captured": captured.value}
    return Answer(outputs, (*caught.reasons, *captured.reasons))


def _dice_for(given: Given, kit: Kit, move: int | None) -> str:
    return "its roll" if move is None else str(flight.flight_dice(given.ruleset, replace(kit, stats={"M": move})).value)


RANKS = Topic("ranks", "A unit's rank bonus.", (*_FORMATION, *UNIT), _ranks)
COMBAT = Topic(
    "combat",
    "Who wins a round between two units, a and b.",
    tuple(key.of_side(letter) for letter in _SIDES for key in _SIDE),
    _combat,
)
PURSUIT = Topic(
    "pursuit",
    "Whether a broken unit is caught. The unit is the loser.",
    (
        Key("flee", "the total that it rolled to flee", whole(1, 99)),
        Key("pursuit", "the pursuer's total", whole(1, 99)),
        flag("standard", "it has a standard"),
        Key("move", "its M, which decides the dice to roll", whole(0, 99)),
        Key("enemy_move", "the pursuer's M", whole(0, 99)),
        idle("i", STAT),
        idle("enemy_i", STAT),
        idle("dice", FACES),
        *UNIT,
    ),
    _pursuit,
)
