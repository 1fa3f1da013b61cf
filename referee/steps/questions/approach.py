"""Measuring a charge, with the terrain on the way."""

import re
from typing import NamedTuple

from referee.model.names import listed
from referee.model.ruleset import Ruleset
from referee.rules.kit import Kit
from referee.rules.movement import OPEN, charge_arrives, charge_cost
from referee.rules.ruling import Ruling, inches
from referee.steps.questions.measures import measure, read_inches
from referee.steps.questions.question import BadAnswer, Hint, Question, Reading, first_word

_OBSTACLES = ("wall", "hedge", "obstacle", "w")


class Approach(NamedTuple):
    arrives: Ruling[bool]
    inches: float | None = None


def approach(id: str, text: str, ruleset: Ruleset, charger: Kit, reach: float) -> Question[Approach]:
    """`7`; `7 difficult` if all of it is; `7 difficult 3` if three inches are; `7 wall`; or `y` or `n`."""
    tape = measure(id, text, reach, near="in reach", far="out of reach")
    terrains = [name for name in ruleset.movement.terrain if name != OPEN]

    def read(answer: str) -> Reading[Approach]:
        reading = tape.read(answer)
        distance = reading.value.inches
        if distance is None:
            return Reading(Approach(Ruling(reading.value.within, (reading.echo,))), reading.echo, reading.rest)
        rough, obstacles = _read_ground(reading.rest, distance, terrains)
        cost = charge_cost(ruleset, charger, distance, rough=rough, obstacles=obstacles)
        arrives = charge_arrives(reach, cost.value)
        echo = f"{', '.join(cost.reasons)}: {'in reach' if arrives.value else 'out of reach'}"
        return Reading(Approach(Ruling(arrives.value, (*cost.reasons[1:], *arrives.reasons)), distance), echo)

    ground = (Hint(f"7 {terrains[0]} 3", f'3" of it {terrains[0]}'),) if terrains else ()
    hints = (*tape.hints, *ground, Hint("7 wall", "over an obstacle"))
    suggestions = (f"{reach * 0.75:g}", *tape.suggestions)
    return Question(id=id, text=text, read=read, hints=hints, suggestions=suggestions)


def _read_ground(text: str, distance: float, terrains: list[str]) -> tuple[dict[str, float], int]:
    rough: dict[str, float] = {}
    obstacles = 0
    text = re.sub(r"very\s+", "very-", text.casefold()) if "very d" in text.casefold() else text.casefold()
    while text:
        word, text = first_word(text)
        if word in _OBSTACLES:
            obstacles += 1
        elif terrain := next((name for name in terrains if name.startswith(word)), None):
            rough[terrain], text = read_inches(text) or (distance, text)
        else:
            raise BadAnswer(f"After the distance, type {listed([*terrains, 'wall'], 'or')}, or nothing.")
    if sum(rough.values()) > distance:
        raise BadAnswer(f"That is more rough ground than the {inches(distance)} of the whole charge.")
    return rough, obstacles
