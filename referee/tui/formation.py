"""One unit's models, rank by rank, as the combat diagram shows them."""

from dataclasses import dataclass
from typing import NamedTuple

from referee.state.game import State
from referee.state.marks import Mark
from referee.state.units import Role, Unit

TROOPERS = {"A": "●", "B": "○"}
LETTERS = {
    "G": "general",
    "B": "battle standard",
    "W": "wizard",
    "H": "hero",
    "C": "champion",
    "S": "standard",
    "M": "musician",
    "X": "machine",
}


class Model(NamedTuple):
    glyph: str
    unit: str


@dataclass(frozen=True)
class Formation:
    ranks: list[list[Model]]
    """The front rank first."""
    hidden: int
    """Models left out for want of room."""


def form_up(state: State, body: Unit, *, most_files: int, most_ranks: int) -> Formation:
    size = max(1, state.size(body) - body.number(Mark.LAPPING))
    characters = state.joined(body)
    retired = [_character(unit) for unit in characters if unit.has(Mark.RETIRED)]
    leading = [_character(unit) for unit in characters if not unit.has(Mark.RETIRED)] + _command(body)
    troopers = [Model(TROOPERS[body.side], body.id)] * (size - len(leading) - len(retired))
    models = [*leading, *troopers, *retired][:size]
    # A rider is drawn beside the monster, as the two fight side by side.
    width = size if body.rider else max(1, body.width)
    ranks = [models[start : start + width][:most_files] for start in range(0, size, width)][:most_ranks]
    # The most important model takes the centre of the front rank, and the others stand to either side.
    ranks[0] = ranks[0][1::2][::-1] + ranks[0][::2]
    hidden = size - sum(map(len, ranks))
    if body.figure(Role.MACHINE) and len(ranks) < most_ranks:
        ranks.append([Model("X", body.id)])
    return Formation(ranks, hidden)


def _character(unit: Unit) -> Model:
    return Model("G" if unit.general else "B" if unit.battle_standard else "W" if unit.wizard else "H", unit.id)


def _command(body: Unit) -> list[Model]:
    if body.character and body.started == 1:
        return [_character(body)]
    present = {"C": body.champion, "S": body.has_standard, "M": body.has_musician}
    return [Model(letter, body.id) for letter, has in present.items() if has]
