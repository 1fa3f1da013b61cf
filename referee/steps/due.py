"""What is due, from these two armies and the state of the game."""

from collections.abc import Collection

from referee.model.effects import Lasts, Roll, Trait
from referee.model.names import listed
from referee.model.ruleset import Ruleset
from referee.state.entries import Boon, Task
from referee.state.game import State
from referee.state.marks import Mark
from referee.state.units import Unit
from referee.steps.boons import LASTING, describe_rule
from referee.steps.combat.rounds import title, unfought
from referee.steps.kits import listed_names, model_kit
from referee.steps.magic.wizards import bar_to_casting, spell_list
from referee.steps.movement.formations import stranded
from referee.steps.owed import FLIGHT, GENERAL_SLAIN, PANIC, PANIC_NEARBY, TEST
from referee.steps.shooting.shooters import able_to_shoot


def _steps(ruleset: Ruleset, state: State) -> tuple[str, ...]:
    return next((phase.steps for phase in ruleset.phases if phase.name == state.playing), ())


def _owed(state: State, task: Task) -> str:
    if task.kind == PANIC_NEARBY:
        return f"panic tests near {listed(state.units[name].name for name in str(task.details['units']).split())}"
    if task.kind == GENERAL_SLAIN:
        return f"{state.sides[task.subject].name}: the General is slain"
    what = {PANIC: "panic test", FLIGHT: "flee", TEST: f"{task.details.get('roll')} test"}.get(task.kind, task.kind)
    subject = state.units.get(task.subject) or state.sides[task.subject].name
    return f"{subject}: {what}" + (f" ({task.reason})" if task.reason else "")


def _duties(ruleset: Ruleset, state: State, body: Unit, ahead: Collection[str]) -> list[str]:
    """What the steps still ahead in this phase will demand of a unit."""
    own, fleeing = body.side == state.side, body.has(Mark.FLEEING)

    def has(trait: Trait) -> bool:
        return bool(model_kit(ruleset, body, state).has(trait))

    free = not fleeing and not state.engaged(body) and not body.has(Mark.PACE)
    duties = {
        "stupidity test": "stupidity" in ahead
        and own
        and not fleeing
        and has(Trait.STUPID)
        and not body.has(Mark.TESTED.of(Roll.STUPIDITY)),
        "must charge any enemy in reach": "compulsory-charges" in ahead and own and free and has(Trait.MUST_CHARGE),
        "rally test": "rally" in ahead and own and fleeing and not body.has(Mark.NO_RALLY),
        "must flee": "compulsory-moves" in ahead
        and own
        and fleeing
        and body.has(Mark.NO_RALLY)
        and not body.has(Mark.FLED),
        "blunders forward at half pace": "compulsory-moves" in ahead and own and free and body.has(Mark.STUPID),
        "bound monster test": "bound-monsters" in ahead
        and own
        and has(Trait.BOUND)
        and not body.has(Mark.TESTED.of("bound-monster")),
        "skirmishers not yet fighting must close in, at double pace": "remaining-moves" in ahead
        and own
        and state.engaged(body)
        and body.started > 1
        and has(Trait.SKIRMISHES),
        "reacts to losing its rider once it is free": body.has(Mark.RIDERLESS),
        "comes back on the table": "remaining-moves" in ahead and body.has(Mark.RETURNED),
        f"break test, lost by {body.number(Mark.BEATEN)}": body.has(Mark.BEATEN)
        and not body.has(Mark.TESTED.of(Roll.BREAK)),
    }
    return [f"{body}: {duty}" for duty, applies in duties.items() if applies]


def _effects(state: State) -> list[str]:
    lines = []
    for boon in state.all(Boon):
        holder = state.units.get(boon.on) or state.sides[boon.on].name
        lasting = "in play" if boon.lasts is Lasts.IN_PLAY else LASTING[boon.lasts]
        if boon.lasts is Lasts.ROUND:
            expiring = boon.side == state.side and boon.since < state.player_turn
            lasting = f"until {'this' if expiring else 'its next'} turn's {boon.phase} phase".replace(
                "its next turn's", "the next"
            )
        if boon.lasts is not Lasts.GAME or boon.rule.reminder:
            lines.append(f"{holder}: {boon.name} ({describe_rule(boon.rule)}), {lasting}")
    return lines


def _reminders(ruleset: Ruleset, state: State, unit: Unit, *, in_focus: bool) -> list[str]:
    """A reminder with a phase shows in that phase of its own turn; the rest, while the unit is in the action."""
    notes = list(unit.reminders) * in_focus
    for name in (unit.type, *listed_names(unit)):
        held = ruleset.find(name, unit.items)
        if not held:
            notes += [name] * in_focus
        elif held.rule.reminder:
            timely = held.rule.phase == state.playing and (in_focus or unit.side == state.side)
            notes += [held.rule.reminder] * (timely or (in_focus and not held.rule.phase))
    return [f"{unit}: {'; '.join(dict.fromkeys(notes))}"] if notes else []


def due(ruleset: Ruleset, state: State, focus: Collection[str] | None = None) -> list[str]:
    """The most pressing first. Without a `focus`, every unit's reminders are included."""
    if state.over:
        return []
    ahead = _steps(ruleset, state)[state.step :]
    lines = [_owed(state, task) for task in state.all(Task)]
    lines += [duty for body in state.bodies() for duty in _duties(ruleset, state, body, ahead)]
    if "remaining-moves" in ahead:
        lines += [
            f"{each.unit} {state.name(each)}: out of contact; swap brings it into the fight"
            for each in stranded(state, state.side)
        ]
    if "fight" in ahead:
        waiting = [combat for combat in unfought(state) if not any(body.id in (focus or ()) for body in combat)]
        lines += [f"Combat: {title(state, combat)}" for combat in waiting]
    lines += _effects(state)
    for unit in state.living():
        lines += _reminders(ruleset, state, unit, in_focus=focus is None or unit.id in focus or unit.host in focus)
    return [line[0].upper() + line[1:] for line in lines]


def left_undone(ruleset: Ruleset, state: State) -> list[str]:
    """What is given up by leaving the phase."""
    steps = _steps(ruleset, state)
    lines = [] if state.detour else [_owed(state, task) for task in state.all(Task)]
    if "shoot" in steps and (idle := able_to_shoot(ruleset, state)):
        lines.append(f"{listed(unit.name for unit in idle)} did not shoot")
    side = state.sides[state.side]
    if "cast-spells" in steps and not side.has(Mark.MAGIC_OVER):
        pages = [page for page in spell_list(state, state.side) if not bar_to_casting(ruleset, state, page)]
        dice = side.number(Mark.POWER)
        lines += [f"{page.spell.name} not used" for page in pages if page.spell and page.spell.bound]
        if dice > 1 and any(not (page.spell and page.spell.bound) for page in pages):
            lines.append(f"{dice} power dice not spent")
    if "fight" in steps:
        fresh = (combat for combat in unfought(state) if not any(body.has(Mark.PURSUED) for body in combat))
        lines += [f"{title(state, combat)} not fought" for combat in fresh]
    return lines
