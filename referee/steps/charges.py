"""From the reactions to the chargers' moves. Every charge finishes one stage before any starts the next."""

from collections.abc import Callable

from referee.model.effects import Roll, Trait
from referee.model.names import listed
from referee.rules import movement
from referee.rules.leadership import Dread
from referee.rules.panic import Cause as PanicCause
from referee.rules.panic import must_panic, size_word
from referee.rules.ruling import Ruling, inches
from referee.state.entries import Charge, Face
from referee.state.events import Dropped, Kind, Put, Tone
from referee.state.game import enemy_of
from referee.state.marks import Mark, Until
from referee.state.units import Unit
from referee.steps.casualties import Cause, destroy
from referee.steps.contacts import engage
from referee.steps.declarations import ask_target, dares_to_charge
from referee.steps.formations import leave_table
from referee.steps.kits import carries, model_kit, moving_kit
from referee.steps.leadership import Trial, take_test
from referee.steps.owed import owe_panic, take_flight
from referee.steps.psychology import menace, terror_test
from referee.steps.questions.approach import Approach, approach
from referee.steps.questions.choices import choice, yes_no
from referee.steps.questions.measures import measure
from referee.steps.questions.question import Asking, Option, Question
from referee.steps.questions.units import one_unit
from referee.steps.shooters import reaction_weapons
from referee.steps.shooting import loose
from referee.steps.table import AGAIN, DONE, Action, Progress, Table

HOLD = Option("hold", "hold", "h")
SHOOT = Option("shoot", "stand and shoot", "s")
FLEE = Option("flee", "flee", "f")
REDIRECT = Option("redirect", "charge an enemy that the flight revealed")
OFF = Option("off", "the target fled the table")

Stage = Callable[[Table, Charge, Unit, Unit], Action]


def _react(table: Table, charge: Charge, charger: Unit, target: Unit) -> Action:
    state = table.state
    if target.has(Mark.REACTION):
        return None
    kit = model_kit(table.ruleset, target, state)
    charges = [each for each in state.all(Charge) if each.target == target.id]
    in_arc = [
        each for each in charges if (each.face is Face.FRONT or kit.has(Trait.SKIRMISHES)) and not each.redirected
    ]
    armed = any(reaction_weapons(table.ruleset, table.state, unit) for unit in state.members(target))
    bars = {
        SHOOT: kit.has(Trait.CANNOT_STAND_AND_SHOOT)
        or "stupid" * target.has(Mark.STUPID)
        or "no charger in its sights" * (not in_arc),
        FLEE: kit.has(Trait.CANNOT_FLEE) or "",
    }
    options = [HOLD, *(option for option, bar in bars.items() if not bar and (armed or option is FLEE))]
    if state.engaged(target) or target.has(Mark.FLEEING) or options == [HOLD]:
        forced = Ruling(HOLD.word, ("in combat" if state.engaged(target) else bars[FLEE],))
        forced = Ruling(FLEE.word, ("already fleeing",)) if target.has(Mark.FLEEING) else forced
        reaction = table.work("reaction", Kind.CHOICE, forced, [option.word for option in (HOLD, SHOOT, FLEE)])
    else:
        text = f"{target.name}: charged by {listed(state.units[each.attacker].name for each in charges)}. Reaction?"
        question = choice(f"reaction:{target.id}", text, options, default=HOLD)
        for barred in (option for option in bars if option not in options and (armed or option is FLEE)):
            question = question.or_option(barred, offered=False)
        chosen = yield from table.ask(question)
        if not (yield from table.insist(target, [bars.get(chosen, "")], chosen.meaning)):
            return AGAIN
        reaction = chosen.word
    if reaction == SHOOT.word:
        chargers = [state.units[each.attacker] for each in in_arc or charges]
        question_of_aim = one_unit(f"reaction:{target.id}:at", f"{target.name}: shoot at which charger?", chargers)
        aim = chargers[0] if len(chargers) == 1 else (yield from table.ask(question_of_aim))
        reaction = f"{reaction} {aim.id}"
    elif reaction == FLEE.word and not target.has(Mark.FLEEING):
        table.mark(target, Mark.FEIGNED, Until.REMOVED)
    table.mark(target, Mark.REACTION, Until.PHASE, reaction)
    return None


def _turn_to_face(table: Table, charge: Charge, charger: Unit, target: Unit) -> Action:
    state = table.state
    kit = model_kit(table.ruleset, target, state)
    models = target.models if carries(table.ruleset, target) else state.size(target)
    able = movement.may_turn_to_face(table.ruleset, kit, models=models, engaged=state.engaged(target))
    facing_one = any(each.target == target.id and each.face is Face.FRONT for each in state.all(Charge))
    if able and charge.arrives and not facing_one:
        text = f"{target.name}: turn to face {charger.name}?"
        if (yield from table.ask(yes_no(f"turn-to-face:{target.id}", text, yes="turn to face", default=True))):
            table.put(charge, face=Face.FRONT)
            table.say(f"{target.name} turned to face {charger.name}.")
    return None


def _runs(target: Unit) -> bool:
    return target.has(Mark.FLEEING) or target.text(Mark.REACTION) == FLEE.word


def _reach(table: Table, charger: Unit) -> float:
    kit = moving_kit(table.ruleset, charger, table.state)
    return table.work("reach", Kind.INCHES, movement.charge_reach(table.ruleset, kit))


def _approach(table: Table, charger: Unit, text: str, reach: float) -> Question[Approach]:
    kit = moving_kit(table.ruleset, charger, table.state)
    return approach(f"charge-distance:{charger.id}", text, table.ruleset, kit, reach)


def _measure(table: Table, charge: Charge, charger: Unit, target: Unit) -> Action:
    if not _runs(target) and charge.arrives is None:
        reach = _reach(table, charger)
        text = f"{charger.name} → {target.name}: measure the charge, any wheel included. It reaches {inches(reach)}."
        found = yield from table.ask(_approach(table, charger, text, reach))
        table.put(charge, arrives=table.work("arrives", Kind.YES_NO, found.arrives), distance=found.inches)
    return None


def _dread(table: Table, charge: Charge, charger: Unit, target: Unit) -> Action:
    if not charge.arrives or _runs(target):
        return None
    threat, reason = menace(table, target, [charger]), f"charged by {charger.name}"
    own = table.state.strength(target)
    could_worsen = own < threat.strength or not target.has(Mark.AFRAID)
    if threat.felt is Dread.TERROR:
        yield from terror_test(table, target, reason, at_once=True)
    elif threat.felt is Dread.FEAR and could_worsen:
        if (yield from take_test(table, target, Trial(Roll.FEAR, reason))):
            return None
        if table.work(
            "flees",
            Kind.YES_NO,
            Ruling(own < threat.strength, (f"{size_word(table.ruleset)} {own} to {threat.strength}",)),
        ):
            table.say(f"{target.name}: outnumbered, and must flee.", Tone.DRAMA)
            take_flight(table, target, at_once=True)
        else:
            table.mark(target, Mark.AFRAID, Until.TURN)
            table.say(f"{target.name} stood, but will hit only on 6s in this turn's round.")
    return None


def _flank_panic(table: Table, charge: Charge, charger: Unit, target: Unit) -> Action:
    state = table.state
    if charge.arrives and charge.face is not Face.FRONT:
        ruling = must_panic(
            table.ruleset,
            model_kit(table.ruleset, target, state),
            PanicCause.FLANK_CHARGE,
            size=state.strength(target),
            other_size=state.strength(charger),
            engaged=any(contact.since < state.player_turn for contact in state.contacts(target)),
        )
        if table.work("must-test", Kind.YES_NO, ruling):
            owe_panic(table, target, f"charged in the {charge.face}")
    yield from ()
    return None


def _shoot(table: Table, charge: Charge, charger: Unit, target: Unit) -> Action:
    waiting = [
        unit
        for unit in table.state.members(target)
        if reaction_weapons(table.ruleset, table.state, unit) and not unit.has(Mark.STOOD_AND_SHOT)
    ]
    if not waiting or _runs(target) or target.text(Mark.REACTION) != f"{SHOOT.word} {charger.id}":
        return None
    firer = waiting[0]
    table.mark(firer, Mark.STOOD_AND_SHOT, Until.PHASE)
    if (yield from _time_to_shoot(table, charge, charger, firer)):
        measured = table.state.entries[charge.key]
        yield from loose(table, firer, charger, measured if isinstance(measured, Charge) else charge)
    else:
        table.say(f"{firer.name} had no time to shoot, and held.")
    return AGAIN


def _time_to_shoot(table: Table, charge: Charge, charger: Unit, firer: Unit) -> Asking[bool]:
    ruleset = table.ruleset
    reach = movement.charge_reach(ruleset, moving_kit(ruleset, charger, table.state)).value
    kit = model_kit(ruleset, firer, table.state).firing(reaction_weapons(ruleset, table.state, firer)[0][0])
    distance = charge.distance
    if distance is None and charge.arrives and not kit.has(Trait.ALWAYS_STANDS_AND_SHOOTS):
        limit = movement.stand_and_shoot_limit(ruleset, reach)
        text = f"{firer.name}: did {charger.name} start within {inches(limit)}?"
        gap = yield from table.ask(
            measure(f"reaction:{firer.id}:gap", text, limit, near="too close", far="time to shoot")
        )
        if gap.inches is not None:
            table.put(charge, distance=gap.inches)
        distance = gap.inches if gap.inches is not None else 0 if gap.within else reach
    ruling = movement.may_stand_and_shoot(ruleset, reach, reach if distance is None else distance, kit)
    return table.work("time", Kind.YES_NO, ruling)


def _flee(table: Table, charge: Charge, charger: Unit, target: Unit) -> Action:
    if target.text(Mark.REACTION) == FLEE.word and not target.has(Mark.FLED):
        take_flight(table, target, at_once=True)
    yield from ()
    return None


_STAGES: dict[str, Stage] = {
    "reaction": _react,
    "measure": _measure,
    "turn": _turn_to_face,
    "dread": _dread,
    "panic": _flank_panic,
    "shoot": _shoot,
    "flee": _flee,
}


def charge_reactions(table: Table) -> Action | Progress:
    for name in _STAGES:
        for charge in table.state.all(Charge):
            if name not in charge.done:
                return _run_stage(table, charge, name)
    return DONE


def _run_stage(table: Table, charge: Charge, name: str) -> Action:
    charger, target = table.unit(charge.attacker), table.unit(charge.target)
    table.about(f"{charger.name} → {target.name}", charger, target)
    table.if_skipped.append(Put(entry=charge.model_copy(update={"done": (*charge.done, name)})))
    # Glancing blows in the sky meet no reaction.
    finished = (
        not target.alive
        or target.has(Mark.HIGH)
        or (yield from _STAGES[name](table, charge, charger, target)) is not AGAIN
    )
    if finished and isinstance(latest := table.state.entries.get(charge.key), Charge):
        table.put(latest, done=(*latest.done, name))
    return None


def move_chargers(table: Table) -> Action | Progress:
    pending = charge_reactions(table)  # a redirected charge goes through the stages again
    charges = table.state.all(Charge)
    return _move_charger(table, charges[0]) if pending is DONE and charges else pending


def _move_charger(table: Table, charge: Charge) -> Action:
    charger, target = table.state.body(table.unit(charge.attacker)), table.state.body(table.unit(charge.target))
    table.about(f"{charger.name} → {target.name}", charger, target)
    table.drop(charge)
    table.if_skipped.append(Dropped(key=charge.key))
    if target.alive and target.has(Mark.FLEEING):
        yield from _chase(table, charge, charger, target)
    elif target.alive and charge.arrives:
        engage(table, charger, target, charge.face)
        table.say(f"{charger.name} charged into the {charge.face} of {target.name}.", Tone.DRAMA)
    else:
        _fall_short(table, charger)
    return None


def _chase(table: Table, charge: Charge, charger: Unit, target: Unit) -> Action:
    reach = _reach(table, charger)
    text = f"{charger.name} → the fleeing {target.name}: measure now. It reaches {inches(reach)}."
    others = len(table.state.bodies(enemy_of(charger.side))) > 1
    question = _approach(table, charger, text, reach).or_option(
        REDIRECT if others else None, offered=not charge.redirected
    )
    answer = yield from table.ask(question.or_option(OFF))
    if answer is REDIRECT and not (
        yield from table.insist(charger, ["it has already" * charge.redirected], "redirect")
    ):
        table.put(charge)
    elif answer is REDIRECT:
        fresh, face = yield from ask_target(table, charger, other_than=target.id)
        table.say(f"{charger.name} redirected the charge at {fresh.name}.")
        if (yield from dares_to_charge(table, charger, fresh)):
            table.put(Charge(attacker=charger.id, target=fresh.id, face=face, redirected=True))
    elif isinstance(answer, Option):
        leave_table(table, target)
        _fall_short(table, charger)
    elif table.work("arrives", Kind.YES_NO, answer.arrives):
        table.say(f"{charger.name} ran down {target.name}, moving the full {inches(reach)}.", Tone.DRAMA)
        destroy(table, target, Cause.RUN_DOWN, charger)
    else:
        _fall_short(table, charger)
    return None


def _fall_short(table: Table, charger: Unit) -> None:
    move = movement.failed_charge_move(table.ruleset, moving_kit(table.ruleset, charger, table.state))
    table.say(
        f"{charger.name}: the charge failed. Move {inches(table.work('move', Kind.INCHES, move))} towards the target."
    )
