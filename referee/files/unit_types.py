"""Unit types as players name them."""

from referee.model.names import name_key
from referee.model.ruleset import Ruleset, UnitType


def type_meant(ruleset: Ruleset, name: str | None) -> str | None:
    """The type of this name or, for a rule such as fast cavalry, the type that comes with that rule."""
    held = ruleset.find(name) if name else None
    if not held or isinstance(held.rule, UnitType):
        return held.name if held else None
    bearers = (key for key, each in ruleset.types.items() if name_key(held.name) in map(name_key, each.rules))
    return next(bearers, None)
