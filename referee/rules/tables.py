"""Looking up a roll in a ruleset's tables."""

from referee.model.ruleset import Chart, Row
from referee.rules.ruling import Ruling


def look_up(chart: Chart, roll: int) -> Ruling[Row]:
    row = next((row for row in chart.rows if roll <= row.up_to), chart.rows[-1])
    caution = ("this row is unconfirmed: check it against your book",) if row.unconfirmed else ()
    return Ruling(row, (f"{roll} on {chart.dice}: {row.text or row.result}", *caution))
