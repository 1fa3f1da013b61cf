"""The ruleset's tables and victory points."""

from referee.ask.keys import AMOUNT, COUNT, MODELS, STAT, flag, idle, one_of, required
from referee.ask.topic import Answer, Given, Topic
from referee.ask.unit import UNIT
from referee.model.errors import RefereeError
from referee.rules.tables import look_up
from referee.rules.victory import points_conceded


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
