"""The Shooting phase, and standing and shooting."""

from referee.model.effects import Item, Trait
from referee.model.ruleset import Held, Ruleset
from referee.rules import shooting as rules
from referee.rules.movement import within
from referee.rules.ruling import inches
from referee.state.entries import Charge
from referee.state.game import State, enemy_of
from referee.state.marks import Mark, Until
from referee.state.units import Role, Unit
from referee.steps.attacks import most_wounds
from referee.steps.casualties import Cause, inflict, main_target, toll
from referee.steps.kits import model_kit, striker_kit
from referee.steps.menus import menu, phase_reminders
from referee.steps.missiles import settle
from referee.steps.questions.choices import NO, YES, choice, number, numbered
from referee.steps.questions.measures import Measure, measure, read_inches
from referee.steps.questions.question import Asking, Option, Reading, first_word
from referee.steps.questions.units import one_unit
from referee.steps.table import Action, Progress, ResultGiven, Table
from referee.steps.volley import Volley, fire

STILL = Option("still", "it stood still")
MOVED = Option("moved", "it moved", "m")
MARCHED = Option("marched", "it marched", "x")


def armed_parts(ruleset: Ruleset, state: State, unit: Unit) -> dict[str, tuple[Held, list[int]]]:
    """Each missile weapon by name, with the parts that carry it."""
    found: dict[str, tuple[Held, list[int]]] = {}
    for index, part in enumerate(unit.parts):
        if part.models and part.stats.get("BS") and part.role is not Role.MOUNT:
            for weapon in striker_kit(ruleset, unit, state, index).missiles:
                found.setdefault(weapon.name, (weapon, []))[1].append(index)
    return found


def missiles(table: Table, unit: Unit) -> list[Held]:
    return [weapon for weapon, _ in armed_parts(table.ruleset, table.state, unit).values()]


def bar_to_shooting(ruleset: Ruleset, state: State, unit: Unit) -> str:
    body = state.body(unit)
    armed = armed_parts(ruleset, state, unit)
    fired = unit.numbers(Mark.FIRED)
    pace = unit.text(Mark.PACE) or body.text(Mark.PACE)
    slowed = [
        rules.bars_to_shooting(
            model_kit(ruleset, unit, state).firing(weapon), moved=pace == MOVED.word, marched=pace == MARCHED.word
        )
        for weapon, _ in armed.values()
    ]
    bars = {
        "it has no missile weapon that the ruleset knows": not armed,
        "fleeing": body.has(Mark.FLEEING),
        "in combat": state.engaged(body),
        "off the table": body.has(Mark.AWAY),
        "it charged": pace == "charged",
        "it rallied": body.has(Mark.RALLIED),
        "stupid this turn": unit.has(Mark.STUPID),
        body.text(Mark.HALTED): body.has(Mark.HALTED),
        "it has already shot": bool(fired)
        and all(fired.get(str(part)) for _, parts in armed.values() for part in parts),
        "".join(slowed[0]) if slowed else "": bool(slowed) and all(slowed),
    }
    return next((bar for bar, applies in bars.items() if applies), "")


def able_to_shoot(ruleset: Ruleset, state: State) -> list[Unit]:
    has_target = any(not state.engaged(body) for body in state.bodies(enemy_of(state.side)))
    return [unit for unit in state.living(state.side) if has_target and not bar_to_shooting(ruleset, state, unit)]


def shoot(table: Table) -> Action:
    ruleset, state = table.ruleset, table.state
    able = able_to_shoot(ruleset, state)
    lines = [
        f"{unit}: " + ", ".join(f"{each.name} {inches(each.rule.range or 0)}" for each in missiles(table, unit))
        for unit in able
    ]
    table.about("Shooting", lines=[*lines, *phase_reminders(table)])
    pick = one_unit(
        "shoot",
        "Which unit shoots?" if able else "No unit can shoot.",
        state.living(state.side),
        offered=able,
        objection=lambda unit: bar_to_shooting(ruleset, state, unit),
    )
    firer = yield from menu(table, pick, [], "end the phase")
    if isinstance(firer, Progress):
        return firer
    table.about(f"{firer.name}: shooting", firer)
    enemy = enemy_of(state.side)
    open_targets = [body for body in state.bodies(enemy) if not state.engaged(body)]
    text = f"{firer.name}: shoot at which enemy?"
    aim = one_unit(
        f"shoot:{firer.id}",
        text,
        state.living(enemy),
        offered=open_targets or state.living(enemy),
        objection=lambda unit: shelter(table, unit),
    )
    target = yield from table.ask(aim)
    if (yield from table.insist(firer, [bar_to_shooting(ruleset, state, firer), shelter(table, target)], "shoot")):
        yield from loose(table, firer, target)
    return None


def shelter(table: Table, target: Unit) -> str:
    """Why missiles, magic ones too, may not be aimed at this unit."""
    state = table.state
    if state.engaged(target):
        return f"{target.name} in combat"
    if state.body(target).has(Mark.AWAY):
        return f"{target.name} off the table"
    large = [bool(model_kit(table.ruleset, unit).has(Trait.MONSTROUS)) for unit in (target, state.body(target))]
    return f"{target.name} inside a unit" if target.host and large != [True, False] else ""


def loose(table: Table, firer: Unit, target: Unit, reaction: Charge | None = None) -> Action:
    """One volley. With a `reaction`, it is standing and shooting at that charge."""
    table.about(f"{firer.name} → {target.name}: {'stand and shoot' if reaction else 'shooting'}", firer, target)
    cause, figure = Cause.STAND_AND_SHOOT if reaction else Cause.SHOOTING, main_target(target)
    weapon, parts = yield from _choose_weapon(table, firer)
    firers = firer.models * max(part.models if part.attached else 1 for part in firer.parts)
    kit = striker_kit(table.ruleset, firer, table.state, parts[0]).firing(weapon)
    opening = f"{firer.name} {'stood and shot' if reaction else 'shot'} at {target.name}"
    try:
        with table.taking_results(
            most_wounds(table, firers * weapon.rule.shots, kit, figure), lambda n: toll(table, figure, n)
        ):
            mods = [rules.STAND_AND_SHOOT] if reaction else (yield from _pace(table, firer, weapon))
            if mods is None:
                return None
            distance = yield from _range(table, firer, target, weapon, reaction)
            if distance is None:
                table.say(f"{opening}, but out of range.")
                finished = True
            else:
                volley = Volley(firer, target, weapon, tuple(parts), tuple(mods), distance)
                landed, story, finished = yield from fire(table, volley)
                settle(table, landed, cause, firer, f"{opening}: {story}")
    except ResultGiven as given:
        inflict(table, figure, given.wounds, cause, firer, f"{opening}.")
        finished = True
    for part in () if reaction else parts:
        table.mark(firer, Mark.FIRED.of(part), Until.TURN, finished)
    return None


def _choose_weapon(table: Table, firer: Unit) -> Asking[tuple[Held, list[int]]]:
    armed = list(armed_parts(table.ruleset, table.state, firer).values())
    if not armed:
        return (yield from _unlisted_weapon(table, firer))
    ready = [each for each in armed if not all(firer.number(Mark.FIRED.of(part)) for part in each[1])] or armed
    if len(ready) == 1:
        return ready[0]
    names = [weapon.name for weapon, _ in ready]
    return ready[
        (yield from table.ask(numbered(f"shoot:{firer.id}:weapon", f"{firer.name}: which weapon?", names, default=0)))
    ]


def _unlisted_weapon(table: Table, firer: Unit) -> Asking[tuple[Held, list[int]]]:
    text = f"{firer.name}: no missile weapon is known. What is its range in inches?"
    reach = yield from table.ask(number(f"missile:{firer.id}:range", text, 1, 120))
    strength = yield from table.ask(number(f"missile:{firer.id}:strength", "And its Strength?", 1, 10))
    item = Item(name="missile weapon", range=reach, s=strength)
    troops = firer.troops.model_copy(update={"equipment": (*firer.troops.equipment, item.name)})
    table.change(firer, items=(item, *firer.items), parts=(troops, *firer.parts[1:]))
    crew = [index for index, part in enumerate(firer.parts) if part.role is Role.CREW]
    return Held(item.name, item), crew or [0]


def _pace(table: Table, firer: Unit, weapon: Held) -> Asking[list[str] | None]:
    """The modifiers from its own movement, or None if the player thinks better of shooting."""
    body = table.state.body(firer)
    kit = model_kit(table.ruleset, table.unit(firer), table.state).firing(weapon)
    if pace := firer.text(Mark.PACE) or body.text(Mark.PACE):
        return [] if pace == STILL.word else [rules.MOVED]
    question = choice(
        f"moved:{body.id}", f"{body.name}: did it move this turn?", [STILL, MOVED, MARCHED], default=STILL
    )
    pace_of = yield from table.ask(question.also(_yes_or_no))
    table.mark(body, Mark.PACE, Until.TURN, pace_of.word)
    bars = rules.bars_to_shooting(kit, moved=pace_of is MOVED, marched=pace_of is MARCHED)
    if pace_of is MARCHED and body.has(Mark.NO_MARCH):
        bars.append("the enemy was too near for it to march")
    if not (yield from table.insist(firer, bars, "shoot")):
        return None
    return [] if pace_of is STILL else [rules.MOVED]


def _yes_or_no(answer: str) -> Reading[Option] | None:
    word, rest = first_word(answer.casefold())
    pace = MOVED if word in YES else STILL if word in NO else None
    return Reading(pace, pace.meaning, rest) if pace else None


def _range(table: Table, firer: Unit, target: Unit, weapon: Held, reaction: Charge | None) -> Asking[float | None]:
    """The range, or one as good as it; None if the target is too far."""
    longest, short = weapon.rule.range or 0, rules.short_range(table.ruleset, weapon.rule)
    if reaction and reaction.distance is not None:
        return min(reaction.distance, longest)
    id, text = (
        f"range:{firer.id}",
        f"{firer.name} → {target.name}: range? Short is up to {inches(short)}, long {inches(longest)}.",
    )
    tape = measure(id, text, short, near="short range", far="long range")

    def too_far(answer: str) -> Reading[Measure] | None:
        found = read_inches(answer)
        beyond = found and not reaction and not within(found[0], longest)
        return Reading(Measure(False, found[0]), f"{inches(found[0])}: out of range") if found and beyond else None

    gap = yield from table.ask(tape.also(too_far))
    if gap.inches is None:
        return short if gap.within else longest
    return min(gap.inches, longest) if reaction or within(gap.inches, longest) else None
