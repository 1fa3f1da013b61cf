"""Turning a list's entries into units on the table."""

from referee.model.army import Army, Command, Companion, UnitEntry
from referee.model.effects import Item, Trait
from referee.model.names import name_key
from referee.model.ruleset import Ruleset
from referee.rules.combat_result import model_strength
from referee.rules.kit import Kit, resolve
from referee.state.units import Part, Role, Unit


def muster_unit(ruleset: Ruleset, entry: UnitEntry, id: str, army: Army | None = None) -> Unit:
    items = (*entry.item, *(army.item if army else ()))
    type_name, unit_type = ruleset.unit_type(entry.type)
    as_listed = Kit({}, resolve(ruleset, [type_name]))
    is_leader = entry.models == 1 and (entry.general or entry.battle_standard) and not as_listed.has(Trait.CHARIOT)
    rules = [*entry.rules, *(army.rules if army else ())]
    if entry.type and name_key(entry.type) != name_key(type_name):
        rules.append(entry.type)
    if entry.mount and not as_listed.has(Trait.MOUNTED) and not as_listed.has(Trait.MONSTROUS):
        rules.append(type_name)
        type_name, unit_type = ruleset.unit_type(ruleset.muster.mounted_type)
    parts = _parts(ruleset, entry, tuple(rules), items)
    width, depth = unit_type.base
    return Unit(
        id=id,
        name=entry.name,
        parts=parts,
        type=type_name,
        formation=entry.formation,
        points=entry.points,
        width=min(entry.models, entry.width or ruleset.muster.default_width),
        base=(entry.base, max(entry.base, depth)) if entry.base else (width, depth),
        unit_strength=(
            model_strength(unit_type, parts[0].wounds_each) if entry.unit_strength is None else entry.unit_strength
        ),
        character=entry.character or is_leader or bool(as_listed.has(Trait.CHARACTER)),
        general=entry.general,
        battle_standard=entry.battle_standard,
        wizard=entry.wizard,
        standard=Command.STANDARD in entry.command,
        musician=Command.MUSICIAN in entry.command,
        armour=entry.armour,
        ward=entry.ward,
        spells=entry.spell,
        items=items,
        reminders=entry.reminders,
    )


def _parts(ruleset: Ruleset, entry: UnitEntry, rules: tuple[str, ...], items: tuple[Item, ...]) -> tuple[Part, ...]:
    has_champion = entry.models > 1 and (Command.CHAMPION in entry.command or entry.champion is not None)
    named = {
        name_key(name)
        for name in (*entry.equipment, *entry.rules, *(entry.champion.equipment or () if entry.champion else ()))
    }
    # A unit has the items written under it without naming them again. They lead, so a magic weapon is the one in use.
    equipment = (*(item.name for item in entry.item if name_key(item.name) not in named), *entry.equipment)
    count = entry.models - has_champion
    troops = Part(
        name=entry.name,
        role=Role.TROOPS,
        stats=entry.profile,
        models=count,
        started=count,
        equipment=equipment,
        rules=rules,
    )
    parts = [troops, _champion(ruleset, entry, troops, items)] if has_champion else [troops]
    companions = ((Role.CREW, entry.crew), (Role.MOUNT, entry.mount))
    return (*parts, *(_companion(role, each) for role, each in companions if each))


def _champion(ruleset: Ruleset, entry: UnitEntry, troops: Part, items: tuple[Item, ...]) -> Part:
    missiles = Kit({}, resolve(ruleset, troops.equipment, items)).missiles
    marksman = any(Trait.QUICK_TO_FIRE not in missile.rule.traits for missile in missiles)
    gains = ruleset.muster.missile_champion if marksman else ruleset.muster.champion
    usual = troops.stats | {str(stat): troops.stats.get(stat, 0) + gain for stat, gain in gains.items()}
    own = entry.champion
    return Part(
        name=own.name if own else "Champion",
        role=Role.CHAMPION,
        stats=own.profile if own and own.profile else usual,
        models=1,
        started=1,
        equipment=own.equipment if own and own.equipment is not None else troops.equipment,
        rules=(*troops.rules, *(own.rules if own else ())),
    )


def _companion(role: Role, entry: Companion) -> Part:
    return Part(
        name=entry.name,
        role=role,
        stats=entry.profile,
        models=entry.models,
        started=entry.models,
        attached=True,
        equipment=entry.equipment,
        rules=entry.rules,
    )
