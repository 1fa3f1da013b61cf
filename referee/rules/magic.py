"""Dice pools, casting and dispelling."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.model.ruleset import Ruleset
from referee.rules.ruling import Modifier, Ruling, modified


class Wizard(NamedTuple):
    name: str
    level: int


def _pool(base: int, by_level: Sequence[int], wizards: Sequence[Wizard], extra: Sequence[Modifier]) -> Ruling[int]:
    added = [Modifier(wizard.name, by_level[wizard.level - 1]) for wizard in wizards]
    pool = modified(base, f"{base} for the army", [*added, *extra])
    return Ruling(max(0, pool.value), pool.reasons)


def power_dice(ruleset: Ruleset, wizards: Sequence[Wizard], extra: Sequence[Modifier] = ()) -> Ruling[int]:
    return _pool(ruleset.magic.power_dice, ruleset.magic.power_by_level, wizards, extra)


def dispel_dice(ruleset: Ruleset, wizards: Sequence[Wizard], extra: Sequence[Modifier] = ()) -> Ruling[int]:
    return _pool(ruleset.magic.dispel_dice, ruleset.magic.dispel_by_level, wizards, extra)


def most_casting_dice(ruleset: Ruleset, level: int) -> int:
    return ruleset.magic.most_dice_by_level[max(1, level) - 1]


class Throw(NamedTuple):
    """Magic dice as they fell. With no faces, it is a total that held no double 1 or double 6."""

    total: int
    faces: tuple[int, ...] = ()

    def double(self, face: int) -> bool:
        return self.faces.count(face) >= 2


class Casting(NamedTuple):
    cast: bool
    miscast: bool = False
    irresistible: bool = False


def casting(ruleset: Ruleset, value: int, throw: Throw, bonuses: Sequence[Modifier] = ()) -> Ruling[Casting]:
    if throw.double(1):
        return Ruling(Casting(False, miscast=True), ("two 1s: a miscast",))
    if throw.double(6):
        return Ruling(Casting(True, irresistible=True), ("two 6s: irresistible force",))
    if throw.total < ruleset.magic.lowest_total:
        return Ruling(Casting(False), (f"a total under {ruleset.magic.lowest_total} always fails",))
    total = modified(throw.total, f"rolled {throw.total}", bonuses)
    return Ruling(Casting(total.value >= value), (*total.reasons, f"needs {value}"))


def dispels(ruleset: Ruleset, need: int, throw: Throw, bonuses: Sequence[Modifier] = ()) -> Ruling[bool]:
    """`need` is the caster's total or, for a spell left in play, its casting value."""
    if ruleset.magic.dispel_doubles and throw.double(1):
        return Ruling(False, ("two 1s always fail",))
    if ruleset.magic.dispel_doubles and throw.double(6):
        return Ruling(True, ("two 6s always dispel",))
    total = modified(throw.total, f"rolled {throw.total}", bonuses)
    return Ruling(total.value >= need, (*total.reasons, f"needs {need}"))
