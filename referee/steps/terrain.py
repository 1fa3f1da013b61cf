"""Going where a block of troops cannot: into loose order, into buildings, and high into the air."""

from dataclasses import replace

from referee.model.effects import Trait, Value
from referee.rules.ruling import Ruling
from referee.rules.wounds import armour_save
from referee.state.entries import Task
from referee.state.events import Kind
from referee.state.marks import Mark, Until
from referee.state.units import Unit
from referee.steps.casualties import Cause, inflict
from referee.steps.kits import LOOSE, RANKED, model_kit
from referee.steps.owed import COLLAPSE
from referee.steps.questions.choices import yes_no
from referee.steps.questions.question import Option
from referee.steps.questions.units import one_unit
from referee.steps.rolls import Handful, roll_handful
from referee.steps.table import Action, Table

FORM = Option("form", "ranks or loose order")
BUILDING = Option("building", "building", "b")
HIGH = Option("high", "fly high, or come down")


def _free(table: Table, side: str | None) -> list[Unit]:
    state = table.state
    held = (Mark.FLEEING, Mark.HALTED)
    return [body for body in state.bodies(side) if not state.engaged(body) and not any(map(body.has, held))]


def _skirmishing(table: Table, body: Unit) -> bool:
    return bool(model_kit(table.ruleset, body, table.state).has(Trait.SKIRMISHES))


def _may_skirmish(table: Table, body: Unit) -> bool:
    as_listed = body.model_copy(update={"marks": {}})
    return body.has(Mark.IN_BUILDING) or bool(model_kit(table.ruleset, as_listed).has(Trait.SKIRMISHES))


def _bar_to_forming(table: Table, body: Unit) -> str:
    if not _skirmishing(table, body):
        return "" if _may_skirmish(table, body) else "its list does not let it"
    return "it has no musician" * (table.ruleset.movement.closing_ranks_needs_musician and not body.has_musician)


def reformers(table: Table, side: str | None) -> list[Unit]:
    """Where the ruleset gives skirmishers no way to close ranks, only those who loosened them for a building do."""
    closes = table.ruleset.movement.closing_ranks_needs_musician
    regiments = [body for body in _free(table, side) if body.started > 1]
    able = [body for body in regiments if body.has(Mark.FORMATION) or body.has(Mark.IN_BUILDING) or closes]
    return [body for body in able if not _bar_to_forming(table, body)]


def change_formation(table: Table, side: str | None = None) -> Action:
    body = yield from table.ask(
        one_unit(
            "formation",
            "Which unit?",
            table.state.bodies(side),
            offered=reformers(table, side),
            by_letter=table.state.bodies(),
        )
    )
    loose = not _skirmishing(table, body)
    if (yield from table.insist(body, [_bar_to_forming(table, body)], "skirmish" if loose else "close into ranks")):
        table.mark(body, Mark.FORMATION, Until.REMOVED, LOOSE if loose else RANKED)
        table.say(f"{body.name} {'spread out to skirmish' if loose else 'closed into ranks'}.")
    return None


def _too_big(table: Table, body: Unit) -> str:
    kit = model_kit(table.ruleset, body, table.state)
    big = kit.has(Trait.MOUNTED) or (kit.has(Trait.MONSTROUS) and body.started == 1)
    return "cavalry, chariots and monsters stay outside" if big else ""


def building_goers(table: Table, side: str | None) -> list[Unit]:
    landed = (body for body in _free(table, side) if not body.has(Mark.HIGH))
    return [body for body in landed if body.has(Mark.IN_BUILDING) or not _too_big(table, body)]


def enter_building(table: Table, side: str | None = None) -> Action:
    kinds = table.ruleset.buildings.kinds
    sturdiness = ", ".join(
        f"{name.replace('-', ' ')} {toughness}/{points}" for name, (toughness, points) in kinds.items()
    )
    table.about("Buildings", lines=[f"Toughness and damage points: {sturdiness}.", "If one falls, type collapse."])
    text = "Which unit enters a building, or leaves one?"
    body = yield from table.ask(
        one_unit(
            "building",
            text,
            table.state.grounded(side),
            offered=building_goers(table, side),
            by_letter=table.state.grounded(),
        )
    )
    if body.has(Mark.IN_BUILDING):
        table.unmark(body, Mark.IN_BUILDING)
        table.say(f"{body.name} left the building.")
    elif (yield from table.insist(body, [_too_big(table, body)], "enter a building")):
        question = yes_no(f"building:{body.id}", f"{body.name}: skirmish inside?", no="stay in ranks", default=True)
        if body.started > 1 and not _skirmishing(table, body) and (yield from table.ask(question)):
            table.mark(body, Mark.FORMATION, Until.REMOVED, LOOSE)
        table.mark(body, Mark.IN_BUILDING, Until.REMOVED)
        table.say(f"{body.name} entered a building.")
    return None


def bring_down(table: Table) -> Action:
    inside = [body for body in table.state.bodies() if body.has(Mark.IN_BUILDING)]
    body = yield from table.ask(
        one_unit("collapse", "Which unit is in the building?", table.state.bodies(), offered=inside)
    )
    table.unmark(body, Mark.IN_BUILDING, Mark.OBSTACLE)
    table.put(Task(kind=COLLAPSE, subject=body.id, reason="the building falls"))
    return None


def collapse(table: Table, task: Task) -> Action:
    ruleset, state, body = table.ruleset, table.state, table.unit(task.subject)
    table.about(f"{body.name}: the building falls", body)
    crushed = {}
    for figure in (figure for unit in state.members(body)[::-1] for figure in unit.figures[::-1]):
        part, save = (
            state.part(figure),
            armour_save(ruleset, model_kit(ruleset, table.unit(figure.unit), state, figure.part)),
        )
        lowest = 1 + ruleset.attacks.one_always_fails_saves
        need = table.work(
            "armour", Kind.NEED, replace(save, value=max(lowest, save.value)) if save.value <= 6 else Ruling(None, ())
        )
        roll = Handful(
            "armour",
            figure.unit,
            state.name(figure),
            part.models * bool(need),
            need or 7,
            "save",
            "to survive",
            kind=COLLAPSE,
        )
        crushed[figure] = part.models - (yield from roll_handful(table, roll)).successes
    for figure, models in crushed.items():
        part = state.part(figure)
        inflict(
            table, figure, min(part.wounds_left, models * part.wounds_each), Cause.OTHER, None, "The building fell."
        )
    return None


def flyers(table: Table, side: str | None) -> list[Unit]:
    """Those that may go high, or that began the turn there."""
    state = table.state
    winged = [body for body in _free(table, side) if model_kit(table.ruleset, body, state).best(Value.FLIGHT)]
    rested = [body for body in winged if not body.has(Mark.PACE) and not body.has(Mark.IN_BUILDING)]
    return rested if table.ruleset.movement.flying_high else []


def fly_high(table: Table, side: str | None = None) -> Action:
    able = flyers(table, side)
    body = yield from table.ask(one_unit("flying-high", "Which flyer?", table.state.bodies(side), offered=able))
    if (yield from table.insist(body, ["it is not free to fly" * (body not in able)], "change height")):
        set_height(table, body, high=not body.has(Mark.HIGH))
        table.mark(body, Mark.PACE, Until.TURN, "moved")
    return None


def set_height(table: Table, body: Unit, *, high: bool) -> None:
    if high and not body.has(Mark.HIGH):
        table.mark(body, Mark.HIGH, Until.REMOVED)
        table.say(f"{body.name} flew high, beyond missiles and magic, and can use neither.")
    elif body.has(Mark.HIGH) and not high:
        table.unmark(body, Mark.HIGH)
        table.say(f"{body.name} came down.")
