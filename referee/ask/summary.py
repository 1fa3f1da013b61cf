"""What follows from a unit's entry before any game: its parts, its saves and its unit strength."""

from dataclasses import dataclass

from referee.model.army import Army, UnitEntry
from referee.model.effects import When
from referee.model.ruleset import Ruleset
from referee.rules.wounds import armour_save, ward_need
from referee.state.units import Unit
from referee.steps.kits import listed_names, model_kit
from referee.steps.muster import muster_unit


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
    unit = muster_unit(ruleset, entry, "A1", army)
    kit = model_kit(ruleset, unit)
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
        strength=unit.models * unit.unit_strength,
        armour=armour.value if armour.value <= 6 else None,
        ward=ward.value,
        saves=tuple(saves),
        names=tuple(listed_names(unit)),
    )
