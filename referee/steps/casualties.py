"""Removing casualties, and what follows when a unit is lost."""

from enum import StrEnum

from referee.model.effects import Trait
from referee.model.names import counted
from referee.rules import panic
from referee.rules.ruling import Ruling
from referee.rules.wounds import pool_wounds
from referee.state.entries import Blow, Boon, Charge, Task
from referee.state.events import Casualties, Tone
from referee.state.marks import Mark, Until
from referee.state.units import Figure, Role, Unit
from referee.steps.boons import end_spells_of
from referee.steps.contacts import disengage
from referee.steps.kits import carries, model_kit
from referee.steps.owed import GENERAL_SLAIN, HITS, PANIC, REGENERATE, alarm_friends, owe_panic
from referee.steps.standards import capture_standards, drop_standards
from referee.steps.table import Table


class Cause(StrEnum):
    SHOOTING = "shooting"
    STAND_AND_SHOOT = "stand and shoot"
    MAGIC = "magic"
    COMBAT = "combat"
    CRUMBLING = "crumbling"
    DECAY = "decay"
    RUN_DOWN = "run down"
    PURSUIT = "pursuit"
    OTHER = "other"
    EDIT = "edit"


_FROM_AFAR = (Cause.SHOOTING, Cause.STAND_AND_SHOOT, Cause.MAGIC)
_ALARMS = {
    Cause.COMBAT: panic.Cause.FRIENDS_BROKE,
    Cause.CRUMBLING: panic.Cause.FRIENDS_BROKE,
    Cause.RUN_DOWN: panic.Cause.FRIENDS_RUN_DOWN,
    **dict.fromkeys(_FROM_AFAR, panic.Cause.FRIENDS_SHOT_DOWN),
}
# What is true of a unit as a whole, and so stays true of characters who outlive it or leave it.
_SHARED_MARKS = (
    *(Mark.FLEEING, Mark.BROKEN, Mark.FLED, Mark.NO_RALLY, Mark.RALLIED, Mark.AFRAID, Mark.TERROR_TESTED),
    *(Mark.NO_MARCH, Mark.PACE, Mark.HALTED, Mark.REACTION, Mark.LOST, Mark.CHARGED, Mark.VETERAN),
    *(Mark.IN_BUILDING, Mark.HIGH_GROUND, Mark.OBSTACLE, Mark.WON, Mark.BEATEN, Mark.FOUGHT),
)


def main_target(unit: Unit) -> Figure:
    """Where wounds aimed at a unit as a whole fall."""
    return (None if unit.troops.models else unit.champion) or Figure(unit.id)


def set_strength(table: Table, figure: Figure, models: int, wounds: int, cause: Cause, by: Unit | None = None) -> None:
    part = table.state.part(figure)
    lost_wounds = part.wounds_left - (models * part.wounds_each - wounds)
    if (models, wounds) != (part.models, part.wounds):
        table.emit(
            Casualties(
                unit=figure.unit,
                part=figure.part,
                models=models,
                wounds=wounds,
                lost_models=part.models - models,
                lost_wounds=lost_wounds,
                cause=cause,
                by=by.id if by else None,
            )
        )
    if cause is Cause.COMBAT or (cause is not Cause.EDIT and table.unit(figure.unit).has(Mark.IN_ROUND)):
        table.tally(table.unit(figure.unit), Mark.SUFFERED, Until.PHASE, lost_wounds)


def _struck(unit: Unit, target: Figure) -> list[Figure]:
    """Wounds left over from the last trooper go on to the champion, unless a duel keeps the champion apart."""
    champion = unit.champion
    spills = not target.part and not unit.has(Mark.DUEL)
    return [target, champion] if champion and spills else [target]


def toll(table: Table, target: Figure, wounds: int) -> str:
    """What these wounds would do, in words."""
    slain = taken = 0
    for figure in _struck(table.unit(target.unit), target):
        part = table.state.part(figure)
        losses = pool_wounds(models=part.models, carried=part.wounds, each=part.wounds_each, wounds=wounds - taken)
        slain, taken = slain + part.models - losses.models, taken + losses.taken
    name, part = table.state.name(target), table.state.part(target)
    if not taken:
        return f"no harm to {name}"
    if part.started == 1 and slain <= 1:
        chariot = Trait.CHARIOT in table.ruleset.unit_type(table.unit(target.unit).type)[1].traits
        lifeless = part.role is Role.MACHINE or (chariot and not target.part)
        return f"{name} {'wrecked' if lifeless else 'slain'}" if slain else f"{name} lost {counted(taken, 'Wound')}"
    if not slain:
        return f"{name} lost {counted(taken, 'Wound')}"
    return f"{name} lost {counted(slain, 'model')}" + (f" ({counted(taken, 'wound')})" if taken != slain else "")


def inflict(
    table: Table,
    target: Figure,
    wounds: int,
    cause: Cause,
    by: Unit | None,
    story: str,
    *,
    lasting: int = 0,
    burning: bool = False,
) -> None:
    """Applies unsaved wounds. The log gets the `story` of the attack, and then its toll."""
    before = table.unit(target.unit)
    outcome = toll(table, target, wounds)
    table.say(f"{story} {outcome[0].upper()}{outcome[1:]}.".strip())
    if not before.alive:
        return
    if burning and wounds and can_regenerate(table, before):
        table.mark(before, Mark.BURNT, Until.REMOVED)
        table.say(f"{before.name} will regenerate no more.")
    for figure in _struck(before, target):
        part = table.state.part(figure)
        losses = pool_wounds(models=part.models, carried=part.wounds, each=part.wounds_each, wounds=wounds)
        set_strength(table, figure, losses.models, losses.carried, cause, by)
        _owe_regeneration(table, figure, losses.taken - lasting, cause)
        wounds -= losses.taken
    _crew_go_on_foot(table, table.unit(before))
    after, body = table.unit(before), table.state.body(before)
    if before.has(Mark.IN_ROUND):
        slayer = by.text(Mark.IN_ROUND) if by else ""
        table.tally(before, Mark.SLAIN_BY.of(slayer), Until.PHASE, max(0, before.troops.models - after.troops.models))
    # Killing the rider is not losing a quarter of the unit.
    if cause in _FROM_AFAR and not carries(table.ruleset, body):
        table.tally(body, Mark.LOST, Until.PHASE, max(0, before.models - after.models))
    if not after.alive:
        lose(table, after, cause, by)
    if cause in _FROM_AFAR and (ruling := _heavy_losses(table, table.unit(body))).value:
        charging = cause is Cause.STAND_AND_SHOOT
        owe_panic(table, body, ruling.reasons[0], now=charging, runs_later=charging, for_losses=True)


def _heavy_losses(table: Table, body: Unit) -> Ruling[bool]:
    lost, kit = body.number(Mark.LOST), model_kit(table.ruleset, body, table.state)
    return panic.must_panic(table.ruleset, kit, panic.Cause.CASUALTIES, size=table.state.size(body) + lost, lost=lost)


def can_regenerate(table: Table, unit: Unit) -> bool:
    return not table.unit(unit).has(Mark.BURNT) and bool(
        model_kit(table.ruleset, unit, table.state).has(Trait.REGENERATES)
    )


def _owe_regeneration(table: Table, figure: Figure, wounds: int, cause: Cause) -> None:
    unit = table.unit(figure.unit)
    if wounds > 0 and cause not in (Cause.CRUMBLING, Cause.DECAY) and can_regenerate(table, unit):
        table.tally(unit, Mark.REGROWS.of(figure.part), Until.PHASE, wounds)
        table.put(Task(kind=REGENERATE, subject=unit.id, now=cause is Cause.STAND_AND_SHOOT))


def restore(table: Table, figure: Figure, wounds: int) -> None:
    """Gives wounds back. Models that return no longer count towards this phase's panic."""
    part = table.state.part(figure)
    left = min(part.wounds_left + wounds, part.started * part.wounds_each)
    models = -(-left // part.wounds_each)
    set_strength(table, figure, models, models * part.wounds_each - left, Cause.OTHER)
    body = table.state.body(table.unit(figure.unit))
    table.tally(body, Mark.LOST, Until.PHASE, -min(body.number(Mark.LOST), models - part.models))
    if not _heavy_losses(table, table.unit(body)).value:
        tests = (task for task in table.state.all(Task) if task.kind == PANIC and task.subject == body.id)
        table.drop(*(task for task in tests if task.details.get("for_losses")))


def _crew_go_on_foot(table: Table, chariot: Unit) -> None:
    """Crew who outlive the body of their chariot become a unit of infantry."""
    if chariot.troops.models or not (crew := chariot.figure(Role.CREW)):
        return
    old, part = chariot.troops, table.state.part(crew)
    gear = {"equipment": (*part.equipment, *old.equipment), "rules": (*part.rules, *old.rules)}
    others = (each.model_copy(update={"models": 0, "wounds": 0}) for each in chariot.parts[1:])
    name, on_foot = table.ruleset.unit_type(None)
    parts = (
        part.model_copy(update={"role": Role.TROOPS, **gear}),
        *(each.model_copy(update={"rules": (), "equipment": ()}) for each in others),
    )
    table.change(chariot, parts=parts, type=name, base=on_foot.base, width=part.models, unit_strength=1, as_one=False)
    for blow in table.state.all(Blow):
        if blow.by == crew:
            table.put(blow, by=Figure(chariot.id), striker=0)
    table.say(f"The crew of {chariot.name} fight on, on foot.")


def destroy(table: Table, body: Unit, cause: Cause, by: Unit | None = None) -> None:
    """Wipes out a unit and the characters in it."""
    strength = table.state.strength(body)
    members = table.state.members(body)[::-1]
    for unit in members:
        for figure in unit.figures:
            set_strength(table, figure, 0, 0, cause, by)
    for unit in members:
        lose(table, table.unit(unit), cause, by, strength=strength)


def lose(table: Table, unit: Unit, cause: Cause, by: Unit | None = None, *, strength: int = 0) -> None:
    """Tidies up after a unit's last model has gone."""
    if unit.started > 1:
        table.say(f"{unit.name}: wiped out.", Tone.DRAMA)
    if unit.general:
        table.say(f"{table.state.sides[unit.side].name} lost its General.", Tone.DRAMA)
        if cause is not Cause.EDIT:
            table.put(Task(kind=GENERAL_SLAIN, subject=unit.side, now=False))
    if by and cause is Cause.COMBAT and table.ruleset.flight.standards_taken_from_the_slain:
        capture_standards(table, [unit], table.state.body(table.unit(by)))
        drop_standards(table, unit)
    if table.state.rides(unit) and cause is not Cause.EDIT:
        table.mark(table.state.body(unit), Mark.RIDERLESS, Until.REMOVED)
    wrecks = table.ruleset.attacks.wrecks_chariots and model_kit(table.ruleset, unit).has(Trait.CHARIOT)
    if wrecks and cause is not Cause.EDIT:
        for rider in table.state.joined(unit):
            details: dict[str, int | str] = {"hits": "1", "strength": table.ruleset.attacks.wreck_strength}
            table.put(Task(kind=HITS, subject=rider.id, reason="the wreck", details=details))
    survivors = table.state.joined(unit)
    take_off_table(table, unit)
    if cause in _ALARMS and panic.death_alarms(table.ruleset, models=unit.started, wounds=unit.troops.wounds_each):
        # Characters who stood in the unit are near it without any measuring.
        charging = cause is Cause.STAND_AND_SHOOT
        for each in survivors:
            owe_panic(table, table.state.body(table.unit(each)), f"{unit.name} lost", now=charging, runs_later=charging)
        alarm_friends(table, unit, _ALARMS[cause], strength=strength, now=cause is Cause.RUN_DOWN)


def take_off_table(table: Table, unit: Unit) -> None:
    """Ends a unit's part in spells, charges and combats. Characters who outlive it take its place."""
    end_spells_of(table, unit)
    table.drop(*(boon for boon in table.state.all(Boon) if boon.on == unit.id))
    if unit.host:
        table.change(unit, host=None)
        return
    if survivors := table.state.joined(unit):
        _succeed(table, table.unit(unit), survivors)
    table.drop(*(charge for charge in table.state.all(Charge) if charge.attacker == unit.id))
    disengage(table, unit)


def share_marks(table: Table, body: Unit, heir: Unit) -> None:
    for name, fact in body.marks.items():
        if name in _SHARED_MARKS:
            table.mark(heir, name, fact.until, fact.value)


def _succeed(table: Table, fallen: Unit, survivors: list[Unit]) -> None:
    heir, contacts = survivors[0], table.state.contacts(fallen)
    for unit in survivors:
        table.change(unit, host=None if unit is heir else heir.id)
    share_marks(table, fallen, heir)
    for contact in contacts:
        table.put(contact, **{"attacker" if contact.attacker == fallen.id else "defender": heir.id})
    for charge in table.state.all(Charge):
        if fallen.id in (charge.attacker, charge.target):
            table.put(charge, **{"attacker" if charge.attacker == fallen.id else "target": heir.id})
    together = table.state.engaged(table.unit(heir)) or fallen.has(Mark.FLEEING)
    for unit in survivors[1:] if not together else ():
        table.change(unit, host=None)
        share_marks(table, fallen, unit)
