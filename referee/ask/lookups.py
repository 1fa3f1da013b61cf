"""Casting, the ruleset's tables and victory points."""

from referee.ask.keys import AMOUNT, COUNT, FACES, MODELS, STAT, Key, flag, idle, one_of, required, whole
from referee.ask.topic import Answer, Given, Topic
from referee.ask.unit import UNIT, kit_of
from referee.model.effects import Value
from referee.model.errors import RefereeError
from referee.model.names import counted
from referee.rules.magic import Throw, casting
from referee.rules.tables import look_up
from referee.rules.victory import points_conceded


def _cast(given: Given) -> Answer:
    faces = given["dice"]
    if not faces:
        raise RefereeError("The dice are needed: give dice, the faces that the wizard rolled.")
    if given["pool"] not in (None, len(faces)):
        raise RefereeError(f"dice has {counted(len(faces), 'face')}, but pool={given['pool']}.")
    result = casting(given.ruleset, given["value"], Throw(sum(faces), faces), kit_of(given).modifiers(Value.CAST))
    return Answer(result.value._asdict(), result.reasons)


def _table(given: Given) -> Answer:
    chart, roll = given.ruleset.tables[given["name"]], given["roll"]
    dice = chart.dice
    if not dice.lowest <= roll <= dice.highest:
        raise RefereeError(f"roll={roll} should be from {dice.lowest} to {dice.highest}: this table takes {dice}.")
    row = look_up(chart, roll)
    return Answer({"result": row.value.result}, row.reasons)


def _points(given: Given) -> Answer:
    given.check_at_most("models", "started")
    points = points_conceded(
        given.ruleset, cost=given["cost"], started=given["started"], left=given["models"], fleeing=given["fleeing"]
    )
    return Answer({"points": points.value}, points.reasons)


CAST = Topic(
    "cast",
    "Whether a spell is cast.",
    (
        required("value", "the casting value", whole(1, 99)),
        Key("dice", "the faces rolled", FACES),
        Key("pool", "how many dice are rolled", whole(1, 99)),
        *UNIT,
    ),
    _cast,
)
TABLE = Topic(
    "table",
    "The result of a roll on one of the ruleset's tables.",
    (
        required("name", "the table", one_of(lambda rules: rules.tables)),
        required("roll", "the total rolled", COUNT),
        idle("ap", STAT),
        *UNIT,
    ),
    _table,
)
POINTS = Topic(
    "points",
    "The victory points that a unit concedes.",
    (
        required("cost", "its points", AMOUNT),
        required("started", "its models at the start; for a single model, its Wounds", MODELS),
        required("models", "how many of those are left", COUNT),
        flag("fleeing", "it is fleeing, or has fled the table"),
        *UNIT,
    ),
    _points,
)
