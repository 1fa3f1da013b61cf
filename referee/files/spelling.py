"""Types and phases as players name them, turned into the ruleset's own names."""

from typing import TypeVar

from referee.model.army import Army, UnitEntry
from referee.model.effects import Rule
from referee.model.names import name_key
from referee.model.ruleset import Ruleset, UnitType

AnyRule = TypeVar("AnyRule", bound=Rule)


def type_meant(ruleset: Ruleset, name: str | None) -> str | None:
    """The type of this name or, for a rule such as fast cavalry, the type that comes with that rule."""
    held = ruleset.find(name) if name else None
    if not held or isinstance(held.rule, UnitType):
        return held.name if held else None
    bearers = (key for key, each in ruleset.types.items() if name_key(held.name) in map(name_key, each.rules))
    return next(bearers, None)


def army_respelt(army: Army, ruleset: Ruleset) -> Army:
    units = tuple(unit_respelt(unit, ruleset) for unit in army.unit)
    return army.model_copy(update={"unit": units, "item": tuple(_phased(item, ruleset) for item in army.item)})


def unit_respelt(unit: UnitEntry, ruleset: Ruleset) -> UnitEntry:
    items = tuple(_phased(item, ruleset) for item in unit.item)
    spells = tuple(
        spell.model_copy(update={"effect": _phased(spell.effect, ruleset)}) if spell.effect else spell
        for spell in unit.spell
    )
    return unit.model_copy(update={"type": type_meant(ruleset, unit.type) or unit.type, "item": items, "spell": spells})


def _phased(rule: AnyRule, ruleset: Ruleset) -> AnyRule:
    written = name_key(rule.phase).removesuffix("phase")
    meant = next((each.name for each in ruleset.phases if written in map(name_key, (each.name, each.title))), None)
    return rule.model_copy(update={"phase": meant}) if meant else rule
