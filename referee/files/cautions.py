"""What is odd in an army list without being wrong. None of it stops a game."""

from collections.abc import Iterable, Iterator

from referee.files.faults import nearest_hint
from referee.files.spelling import type_meant
from referee.model.army import Army, UnitEntry
from referee.model.effects import Fires, Rule, Trait, Value
from referee.model.names import counted, listed, printable
from referee.model.ruleset import Ruleset

_NEEDED = (Value.M, Value.T, Value.W, Value.LD)
_MACHINE_WEAPONS = (Fires.CANNON, Fires.STONE, Fires.BOLT)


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
        *_parts(unit, ruleset),
        *_mount(unit, ruleset),
        *_machine(unit, ruleset, own),
        *_elite(unit, ruleset),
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
        if "," in name and any(ruleset.find(part, own) for part in name.split(",")):
            hint = '. Give each name its own quotes: ["spear", "shield"].'
        else:
            hint = nearest_hint(name, [*ruleset.known_names, *(each.name for each in own)])
        yield f'"{name}" is only a reminder{hint}'


def _type_and_formation(unit: UnitEntry, ruleset: Ruleset, own: tuple[Rule, ...]) -> Iterator[str]:
    if unit.type and not type_meant(ruleset, unit.type):
        kept = "kept as a rule" if ruleset.find(unit.type, own) else "only a reminder"
        yield f'type "{unit.type}" is {kept}{nearest_hint(unit.type, _spaced(ruleset.types))}'
    if unit.formation and not ruleset.find(unit.formation, own):
        hint = nearest_hint(unit.formation, _spaced(ruleset.formations))
        yield f'formation "{unit.formation}" is only a reminder{hint}'


def _spaced(keys: Iterable[str]) -> list[str]:
    return [key.replace("-", " ") for key in keys]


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


def _is(trait: Trait, unit: UnitEntry, ruleset: Ruleset) -> bool:
    return trait in ruleset.unit_type(unit.type)[1].traits


def _stats(unit: UnitEntry, ruleset: Ruleset) -> Iterator[str]:
    if _is(Trait.MACHINE, unit, ruleset) and not unit.crew:
        return  # the missing crew is the one fault, and has its own warning
    chariot = _is(Trait.CHARIOT, unit, ruleset)
    mount = unit.mount.profile if unit.mount else {}
    crew = unit.crew.profile if unit.crew else {}
    lent = {Value.M: mount.get(Value.M) or crew.get(Value.M), Value.LD: crew.get(Value.LD)}
    lacking = [stat for stat in _NEEDED if stat in ruleset.stats and not (unit.profile.get(stat) or lent.get(stat))]
    if chariot and Value.WS not in unit.profile and Value.WS not in crew:
        lacking.append(Value.WS)
    if lacking:
        source = " A chariot takes M from its mount, and WS and Ld from its crew." if chariot else ""
        yield f"the profile has no {listed(lacking, 'or')}, which the game needs.{source}"


def _parts(unit: UnitEntry, ruleset: Ruleset) -> Iterator[str]:
    if not (ruleset.unit_type(unit.type)[1].separate_parts or _is(Trait.MACHINE, unit, ruleset)):
        return
    for key, part in (("crew", unit.crew), ("mount", unit.mount)):
        if part and (lacking := [stat for stat in (Value.T, Value.W) if not part.profile.get(stat)]):
            yield f"{key} {part.name} has no {listed(lacking, 'or')}, but is wounded separately in {ruleset.name}."


def _mount(unit: UnitEntry, ruleset: Ruleset) -> Iterator[str]:
    mount = unit.mount
    if not mount or mount.profile.get(Value.W, 0) < 2 or _is(Trait.CHARIOT, unit, ruleset):
        return
    if unit.models > 1:
        yield f"{mount.name} has {mount.profile[Value.W]} Wounds, which count only under a single rider."
    elif mount.points > unit.points:
        yield f"{mount.name} costs {mount.points}, more than the unit's {unit.points:g} points, which include it."
    elif unit.points and not mount.points:
        yield f"{mount.name} is scored apart from its rider. Give the mount its share of the points."


def _machine(unit: UnitEntry, ruleset: Ruleset, own: tuple[Rule, ...]) -> Iterator[str]:
    if not _is(Trait.MACHINE, unit, ruleset):
        return
    if not unit.crew:
        yield f'it has no crew. Add crew = {{ name = "Crew", models = 3, profile = "{" ".join(ruleset.stats)}" }}.'
    names = [*unit.equipment, *unit.rules, *(unit.crew.equipment if unit.crew else ())]
    rules = [held.rule for name in names if (held := ruleset.find(name, own))]
    if not any(rule.fires or (rule in own and rule.range) for rule in (*rules, *unit.item)):
        weapons = _spaced(key for key, rule in ruleset.equipment.items() if rule.fires in _MACHINE_WEAPONS)
        yield f"it has nothing to fire. Put {listed(weapons, 'or') or 'its weapon'} in its equipment."


def _elite(unit: UnitEntry, ruleset: Ruleset) -> Iterator[str]:
    if not unit.elite:
        return
    if not ruleset.victory.most_elite_rerolls:
        yield f"{ruleset.name} has no elite units, so elite does nothing."
    elif unit.elite.models and unit.models > unit.elite.models:
        yield f"it is elite at up to {counted(unit.elite.models, 'model')}, so with {unit.models} it gets no re-rolls."
