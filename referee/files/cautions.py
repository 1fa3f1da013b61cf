"""What is odd in an army list without being wrong. None of it stops a game."""

from collections.abc import Iterable, Iterator

from referee.files.spelling import type_meant
from referee.model.army import Army, UnitEntry
from referee.model.effects import Rule, Trait, Value
from referee.model.names import counted, listed, nearest, printable
from referee.model.ruleset import Ruleset

_NEEDED = (Value.M, Value.T, Value.W, Value.LD)


def army_warnings(army: Army, ruleset: Ruleset) -> list[str]:
    warnings = [*_leaders(army), *_unknown(ruleset, army.rules, army.item), *_items(ruleset, army.item, army.item)]
    for number, unit in enumerate(army.unit, 1):
        warnings += [f"unit {number} ({unit.name}): {each}" for each in unit_warnings(unit, ruleset, army.item)]
    return [printable(warning) for warning in warnings]


def unit_warnings(unit: UnitEntry, ruleset: Ruleset, army_items: tuple[Rule, ...] = ()) -> list[str]:
    own = (*unit.item, *army_items)
    names = [*unit.equipment, *unit.rules]
    for part in (unit.champion, unit.mount, unit.crew):
        names += [*(part.equipment or ()), *part.rules] if part else []
    effects = [spell.effect.model_copy(update={"name": spell.name}) for spell in unit.spell if spell.effect]
    warnings = [
        *_type_and_formation(unit, ruleset, own),
        *_unknown(ruleset, names, own),
        *_items(ruleset, [*unit.item, *effects], own),
        *_numbers(unit),
        *_stats(unit, ruleset),
    ]
    return list(dict.fromkeys(warnings))


def _leaders(army: Army) -> Iterator[str]:
    generals = [unit for unit in army.unit if unit.general]
    if not generals:
        yield "no unit has general = true, so the army has no General."
    if len(generals) > 1:
        yield f"{listed(unit.name for unit in generals)} each have general = true, but an army has one General."
    for unit in generals:
        if unit.battle_standard:
            yield f"{unit.name} is the General, who may not carry the battle standard."


def _unknown(ruleset: Ruleset, names: Iterable[str], own: tuple[Rule, ...]) -> Iterator[str]:
    for name in names:
        if ruleset.find(name, own):
            continue
        if "," in name:
            hint = 'Give each name its own quotes: ["spear", "shield"].'
        else:
            hint = f'The nearest known name is "{nearest(name, [*ruleset.known_names, *(each.name for each in own)])}".'
        yield f'"{name}" is not in {ruleset.name} or this list, so it is kept as a reminder. {hint}'


def _type_and_formation(unit: UnitEntry, ruleset: Ruleset, own: tuple[Rule, ...]) -> Iterator[str]:
    if unit.type and not type_meant(ruleset, unit.type):
        near = nearest(unit.type, (key.replace("-", " ") for key in ruleset.types))
        kept = "a rule" if ruleset.find(unit.type, own) else "a reminder"
        yield f'"{unit.type}" is not a type in {ruleset.name}, so it is kept as {kept}. The nearest type is "{near}".'
    if unit.formation and not ruleset.find(unit.formation, own):
        near = nearest(unit.formation, (key.replace("-", " ") for key in ruleset.formations))
        hint = f' The nearest is "{near}".' if near else ""
        yield f'"{unit.formation}" is not a formation in {ruleset.name}, so it is kept as a reminder.{hint}'


def _items(ruleset: Ruleset, items: Iterable[Rule], own: tuple[Rule, ...]) -> Iterator[str]:
    phases = [phase.name for phase in ruleset.phases]
    for item in items:
        yield from _unknown(ruleset, item.rules, own)
        if item.phase and item.phase not in phases:
            yield (f'{item.name} has phase = "{item.phase}", which is not a phase. The phases are {listed(phases)}.')


def _numbers(unit: UnitEntry) -> Iterator[str]:
    if unit.width and unit.width > unit.models:
        yield f"width is {unit.width}, but it has only {counted(unit.models, 'model')}."
    if unit.armour == 0:
        yield "armour = 0 is a save of 0+, the best there is. For no save, write armour = 7."


def _stats(unit: UnitEntry, ruleset: Ruleset) -> Iterator[str]:
    chariot = Trait.CHARIOT in ruleset.unit_type(unit.type)[1].traits
    mount = unit.mount.profile if unit.mount else {}
    crew = unit.crew.profile if unit.crew else {}
    lent = {Value.M: mount.get(Value.M) or crew.get(Value.M), Value.LD: crew.get(Value.LD)}
    lacking = [stat for stat in _NEEDED if stat in ruleset.stats and not (unit.profile.get(stat) or lent.get(stat))]
    if chariot and Value.WS not in unit.profile and Value.WS not in crew:
        lacking.append(Value.WS)
    if lacking:
        source = " A chariot takes M from its mount, and WS and Ld from its crew." if chariot else ""
        yield f"the profile has no {listed(lacking, 'or')}, which the game needs.{source}"
    if unit.mount and not chariot and mount.get(Value.W, 0) > 1:
        yield f"{unit.mount.name} has {mount[Value.W]} Wounds, which are not tracked apart from the rider's."
