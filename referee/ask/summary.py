"""What follows from a unit's entry before any game: its parts, its saves and its unit strength."""

from dataclasses import dataclass
from itertools import count

from referee.model.army import Army, UnitEntry
from referee.model.effects import When
from referee.model.ruleset import Ruleset
from referee.rules.wounds import armour_save, ward_need
from referee.state.units import Role, Unit
from referee.steps.kits import listed_names, model_kit
from referee.steps.muster import muster_entry


@dataclass(frozen=True)
class UnitSummary:
    unit: Unit
    strength: int
    armour: int | None
    """Against missiles."""
    ward: int | None
    saves: tuple[str, ...]
    """Each save with its working."""
    names: tuple[str, ...]
    """Its equipment and rules."""


def summarise(ruleset: Ruleset, entry: UnitEntry, army: Army) -> UnitSummary:
    first, *others = muster_entry(ruleset, entry, "A1", (f"A{numeral}" for numeral in count(2)), army)
    kit = model_kit(ruleset, first)
    # An entry is shown whole, though a ridden monster or a second machine is a unit of its own in a game.
    monsters = [each.troops.model_copy(update={"role": Role.MOUNT, "attached": True}) for each in others if each.rider]
    copies = 1 + len(others) - len(monsters)
    parts = (*(part.model_copy(update={"models": part.models * copies}) for part in first.parts), *monsters)
    unit = first.model_copy(update={"parts": parts, "points": entry.points})
    armour, ward = armour_save(ruleset, kit.when(When.SHOOTING)), ward_need(kit)
    saves = list(armour.reasons)
    for weapon in kit.weapons:
        in_combat = armour_save(ruleset, kit.fighting(weapon.name))
        if in_combat.value != armour.value:
            saves.append(f"with {weapon.name}, {f'{in_combat.value}+' if in_combat.value <= 6 else 'none'}")
    if ward.value:
        saves.append(f"ward {ward.value}+")
    return UnitSummary(
        unit=unit,
        strength=sum(each.strength for each in (first, *others) if not each.as_one or each is first),
        armour=armour.value if armour.value <= 6 else None,
        ward=ward.value,
        saves=tuple(saves),
        names=tuple(listed_names(unit)),
    )
