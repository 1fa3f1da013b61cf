"""Dice expressions such as `2D6`, `D3+1` or a plain `3`."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

MOST_DICE = 10_000
_EXPRESSION = re.compile(r"(?:(\d{0,5})d(\d{1,3}))?(?:(?:^|(?=[+-]))([+-]?\d{1,5}))?", re.ASCII)


@dataclass(frozen=True)
class Dice:
    count: int
    sides: int = 6
    plus: int = 0

    @classmethod
    def parse(cls, text: str) -> "Dice":
        compact = re.sub(r"\s*([+-])\s*", r"\1", text.strip().lower())
        match = _EXPRESSION.fullmatch(compact)
        if not compact or not match:
            raise ValueError(f"{text!r} is not a roll: write it like D6, 2D6, D3+1 or 3")
        count, sides, plus = match.groups()
        dice = cls(int(count or 1), int(sides), int(plus or 0)) if sides else cls(0, 6, int(plus))
        if dice.sides < 2 or dice.count > MOST_DICE or dice.highest < 0:
            raise ValueError(f"{text!r} cannot be rolled: use up to {MOST_DICE:,} dice of 2 or more sides")
        return dice

    @property
    def lowest(self) -> int:
        return self.count + self.plus

    @property
    def highest(self) -> int:
        return self.count * self.sides + self.plus

    def __str__(self) -> str:
        if not self.count:
            return str(self.plus)
        return f"{self.count if self.count > 1 else ''}D{self.sides}{f'{self.plus:+}' if self.plus else ''}"


def _read(value: Any) -> Dice:
    return value if isinstance(value, Dice) else Dice.parse(str(value))


DiceField = Annotated[Dice, PlainValidator(_read), PlainSerializer(str)]
