"""A unit's card, and the armies at a glance, as lines of text."""

from referee.model.names import counted
from referee.model.ruleset import Ruleset
from referee.rules.wounds import armour_save, ward_need
from referee.state.entries import Boon
from referee.state.game import State
from referee.state.units import Unit
from referee.steps.boons import describe_rule, describe_spell
from referee.steps.kits import listed_names, model_kit, usable_items


def strength_text(unit: Unit) -> str:
    """Models left of those it began with or, for a single model, its Wounds."""
    if unit.started == 1:
        return f"{unit.troops.wounds_left}/{unit.troops.wounds_each} W"
    carried = sum(part.wounds for part in unit.parts)
    return f"{unit.models}/{unit.started}" + (f" -{carried}W" if carried else "")


def roles(unit: Unit) -> list[str]:
    held = {
        "general": unit.general,
        "battle standard": unit.battle_standard,
        f"wizard {unit.wizard}": unit.wizard,
        "elite": unit.elite,
    }
    return [role for role, holds in held.items() if holds]


def army_lines(state: State) -> list[str]:
    lines = []
    for side in state.sides.values():
        lines.append(f"{side.letter} {side.name}: {side.victory_points} victory points")
        for unit in state.army(side.letter):
            words = [f"in {unit.host}" if word == "joined" else word for word in state.status(unit)]
            lines.append(f"  {unit}, {', '.join([strength_text(unit), *roles(unit), *words])}")
        lines += [f"  +{line.points} {line.reason}" for line in side.score]
    return lines


def card_lines(ruleset: Ruleset, state: State, unit: Unit) -> list[str]:
    kit = model_kit(ruleset, unit, state)
    command = [name for name, has in (("standard", unit.has_standard), ("musician", unit.has_musician)) if has]
    shape = [f"{unit.width} wide"] if unit.started > 1 else []
    facts = [unit.type, strength_text(unit), *shape, *[f"unit strength {unit.strength}"] * ruleset.muster.unit_strength]
    lines = [", ".join([*facts, f"{unit.points:g} points", *roles(unit), *command]), "", *_profiles(ruleset, unit), ""]
    saves = [f"Save: {armour_save(ruleset, kit).reasons[0]}"]
    if (in_melee := armour_save(ruleset, kit.fighting()).value) != armour_save(ruleset, kit).value:
        saves.append(f"{in_melee}+ in close combat" if in_melee <= 6 else "none in close combat")
    if ward := ward_need(kit).value:
        saves.append(f"ward {ward}+")
    lines.append("; ".join(saves))
    uses = {held.name: left for held, left in usable_items(ruleset, unit)}
    for name in (unit.type, *listed_names(unit)):
        held = ruleset.find(name, unit.items)
        left = f" ({counted(uses[held.name], 'use')} left)" if held and held.name in uses else ""
        lines.append(f"{name}{left}: {describe_rule(held.rule) if held else 'a reminder only'}")
    lines += [f"Spell: {describe_spell(ruleset, spell)}" for spell in unit.spells]
    lines += [f"Reminder: {reminder}" for reminder in unit.reminders]
    return [*lines, *_now(state, unit)]


def _profiles(ruleset: Ruleset, unit: Unit) -> list[str]:
    names = [
        part.name + f" ×{part.models}" * (part.models != 1) + f" -{part.wounds}W" * bool(part.wounds)
        for part in unit.parts
    ]
    width = max(map(len, names))
    rows = [
        f"{name:<{width}} " + "".join(f"{part.stats.get(stat, '-'):>3}" for stat in ruleset.stats)
        for name, part in zip(names, unit.parts, strict=True)
    ]
    return [" " * (width + 1) + "".join(f"{stat:>3}" for stat in ruleset.stats), *rows]


def _now(state: State, unit: Unit) -> list[str]:
    reach = (unit.id, unit.host, unit.side)
    facts = {
        "Now": state.status(unit),
        "With": [str(each) for each in state.members(state.body(unit)) if each.id != unit.id],
        "Fighting": [str(each) for each in state.opponents(unit)],
        "Under": [f"{boon.name} ({describe_rule(boon.rule)})" for boon in state.all(Boon) if boon.on in reach],
        "Captured": [f"the standard of {state.units[each.taken_from]}" for each in unit.trophies],
    }
    lines = [f"{label}: {', '.join(items)}" for label, items in facts.items() if items]
    return ["", *lines] if lines else []
