"""One round of each combat: the line-up, the blows, the result."""

import re
from functools import partial

from referee.model.dice import Dice
from referee.model.effects import Value
from referee.model.names import counted, listed
from referee.rules.blows import impact_hits
from referee.rules.combat_result import cancels_ranks, rank_bonus
from referee.rules.ruling import Ruling
from referee.state.entries import Blow, Face, Task
from referee.state.events import Kind, MarkSet, Tone
from referee.state.game import State, enemy_of
from referee.state.marks import Mark, Until
from referee.state.units import Unit
from referee.steps.combat import adjustments, challenges
from referee.steps.combat.contact import blows, duel_opponent, holds_its_blows, notables
from referee.steps.combat.groups import describe, in_order
from referee.steps.combat.result import reckon
from referee.steps.combat.strikes import strike_next
from referee.steps.harm.attacks import most_wounds
from referee.steps.harm.casualties import inflict, toll
from referee.steps.harm.strength import Cause, main_target
from referee.steps.kits import model_kit, striker_kit
from referee.steps.menus import Verb, menu
from referee.steps.owed import REGENERATE
from referee.steps.questions.question import Asking, BadAnswer, Hint, Option, Question, Reading
from referee.steps.questions.units import one_unit
from referee.steps.rolls import Sum, roll_sum
from referee.steps.table import AGAIN, DONE, Action, Progress, Table


def unfought(state: State) -> list[list[Unit]]:
    """The combats still to be fought this turn, the one that the player asked for first."""
    waiting = [
        combat
        for combat in state.combats()
        if not any(body.has(Mark.FOUGHT) for body in combat)
        and len({body.side for body in combat if not body.has(Mark.FLEEING)}) == 2
    ]
    wanted = state.sides[state.side].text(Mark.NEXT)
    return sorted(waiting, key=lambda combat: all(body.id != wanted for body in combat))


def title(state: State, combat: list[Unit]) -> str:
    sides = (state.side, enemy_of(state.side))
    return " v ".join(listed(body.name for body in combat if body.side == side) for side in sides)


def fight(table: Table) -> Action | Progress:
    state = table.state
    if fighters := [unit for unit in state.units.values() if unit.has(Mark.IN_ROUND)]:
        name = title(state, [unit for unit in fighters if unit.text(Mark.IN_ROUND) == unit.id])
        if state.all(Blow):
            return strike_next(table, name)
        if regrowing := [task for task in state.all(Task) if task.kind == REGENERATE]:
            table.put(regrowing[0], now=True)
            return AGAIN
        table.about(name, *fighters)
        return reckon(table, fighters)
    combats = unfought(state)
    return _line_up(table, combats) if combats else DONE


def _line_up(table: Table, combats: list[list[Unit]]) -> Action:
    _end_lapsed_duels(table, combats[0])
    state = table.state
    combat = [table.unit(body) for body in combats[0]]
    order = [
        describe(table, group) for group in in_order(table, [blow for body in combat for blow in blows(table, body)])
    ]
    table.about(title(state, combat), *combat, lines=[*order, *adjustments.ground_lines(table, combat)])
    verbs = [
        Verb(Option("contact", "models in contact", "n"), partial(adjustments.correct_contact, combat=combat)),
        Verb(Option("hill", "high ground"), partial(adjustments.toggle_ground, combat=combat, mark=Mark.HIGH_GROUND)),
        Verb(
            Option("wall", "defended obstacle"), partial(adjustments.toggle_ground, combat=combat, mark=Mark.OBSTACLE)
        ),
    ]
    if adjustments.with_a_choice_of_weapon(table, combat, first_round=False):
        fresh = adjustments.with_a_choice_of_weapon(table, combat, first_round=True)
        verbs.insert(
            0, Verb(Option("weapon", "choose a weapon", "w"), partial(adjustments.choose_weapon, combat=combat), fresh)
        )
    if adjustments.aimers(table, combat):
        choosy = len(combat) > 2 or any(notables(table, body) for body in combat)
        verbs.insert(0, Verb(Option("aim", "aim attacks", "a"), partial(adjustments.aim, combat=combat), choosy))
    if challenges.duellists(table, combat):
        verbs.insert(0, Verb(Option("challenge", "challenge", "c"), partial(challenges.challenge, combat=combat)))
    if combats[1:]:
        verbs.append(Verb(Option("next", "another combat first"), partial(_another, combats=combats[1:])))
    table.if_skipped += [MarkSet(on=body.id, mark=Mark.FOUGHT, until=Until.TURN) for body in combat]
    answer = yield from menu(table, _totals_question(table, combat), verbs, "fight")
    if answer is not AGAIN:
        yield from _open_round(table, combat, None if isinstance(answer, Progress) else answer)
    return None


def _end_lapsed_duels(table: Table, combat: list[Unit]) -> None:
    present = [figure for body in combat for figure in notables(table, body)]
    for unit in (unit for body in combat for unit in table.state.members(body)):
        if not any(figure.unit == unit.id and duel_opponent(table, figure) in present for figure in present):
            table.unmark(unit, Mark.DUEL)


def _another(table: Table, combats: list[list[Unit]]) -> Action:
    units = [body for combat in combats for body in combat if body.side == table.state.side]
    chosen = units[0] if len(combats) == 1 else (yield from table.ask(one_unit("line-up:next", "Whose combat?", units)))
    table.mark(table.state.side, Mark.NEXT, Until.PHASE, chosen.id)
    return None


def _totals_question(table: Table, combat: list[Unit]) -> Question[list[tuple[Unit, Unit, int]]]:
    """For players who have rolled the whole round themselves: `=4 2`, the wounds that each side caused."""
    pair = sorted(combat, key=lambda body: body.side != table.state.side)
    simple = len(pair) == 2 and not any(unit.has(Mark.DUEL) for body in pair for unit in table.state.members(body))

    def read(answer: str) -> Reading[list[tuple[Unit, Unit, int]]]:
        totals = re.fullmatch(r"=\s*([0-9]{1,3})[\s,:-]+([0-9]{1,3})", answer)
        if not simple or not totals:
            whole = f", or type the wounds caused by {pair[0].name} and by {pair[1].name}, as in =4 2" * simple
            raise BadAnswer(f"Press Enter to fight{whole}.")
        wounds = [(pair[0], pair[1], int(totals[1])), (pair[1], pair[0], int(totals[2]))]
        for by, victim, count in wounds:
            if count > (most := _most_wounds(table, by, victim)):
                raise BadAnswer(
                    f"{by.name} can cause {counted(most, 'wound')} at most. The first number is for {pair[0].name}."
                )
        return Reading(wounds, "; ".join(toll(table, main_target(victim), count) for _, victim, count in wounds))

    hints = (Hint("=4 2", f"just the wounds: 4 by {pair[0].name}, 2 back"),) * simple
    return Question(
        id=f"line-up:{combat[0].id}", text=f"{table.scene.title}: is the line-up right?", read=read, hints=hints
    )


def _most_wounds(table: Table, by: Unit, victim: Unit) -> int:
    """If every model of the unit reached the enemy, since the players may have judged contact for themselves."""
    ruleset, state, total = table.ruleset, table.state, 0
    if holds_its_blows(table, by):
        return 0
    for unit in state.members(by):
        impact = impact_hits(ruleset, model_kit(ruleset, unit, state))
        for index, part in enumerate(unit.parts):
            kit = striker_kit(ruleset, unit, state, index).fighting(unit.text(Mark.WEAPON))
            hits = kit.stat(Value.A).value * part.models * (unit.models if part.attached else 1)
            total += most_wounds(table, hits + (impact.value.highest if impact else 0), kit, main_target(victim))
    return total


def _open_round(table: Table, combat: list[Unit], totals: list[tuple[Unit, Unit, int]] | None) -> Action:
    planned: list[Blow] = []
    for body in combat if totals is None else ():
        planned += yield from _willing_blows(table, body)
    table.say(table.scene.title, Tone.HEADING)
    for body in combat:
        ranks = table.work(f"ranks-{body.id.lower()}", Kind.COUNT, _ranks(table, body))
        table.mark(body, Mark.RANKS, Until.PHASE, ranks)
        if table.ruleset.combat.ranks_stay_lost and (flankers := _flankers(table, body)):
            table.mark(body, Mark.FLANKED, Until.COMBAT, flankers)
        table.mark(body, Mark.FOUGHT, Until.TURN)
        for unit in table.state.members(body):
            table.mark(unit, Mark.IN_ROUND, Until.PHASE, body.id)
    for blow in planned:
        table.put(blow)
    for by, victim, wounds in totals or ():
        inflict(table, main_target(victim), wounds, Cause.COMBAT, table.unit(by), f"{by.name} struck.")
    return None


def _willing_blows(table: Table, body: Unit) -> Asking[list[Blow]]:
    """Only half the models of a stupid unit strike."""
    planned = [] if body.has(Mark.FLEEING) else blows(table, body)
    idle = []
    for unit in table.state.members(body):
        if not unit.has(Mark.STUPID):
            continue
        models = sum(
            {
                (each.by, each.target): each.models for each in planned if each.by.unit == unit.id and not each.impact
            }.values()
        )
        able, need = models // 2, table.ruleset.leadership.stupid_odd_model
        if models % 2:
            text = f"{unit.name}: stupid. Roll a D6: the odd model fights on {need}+."
            able += (yield from roll_sum(table, Sum("stupid-model", unit.id, Dice(1), need=need), text)) >= need
        table.say(f"{unit.name}: stupid, so {able} of {counted(models, 'model')} will fight.")
        planned = blows(table, body, able=able) if unit.id == body.id else planned
        idle += [unit.id, unit.rider] * (not able)
    return [blow for blow in planned if blow.impact or blow.by.unit not in idle]


def _flankers(table: Table, body: Unit) -> str:
    """The enemies that cancel its ranks."""
    ruleset, state = table.ruleset, table.state
    flankers = (table.unit(each.attacker) for each in state.contacts(body) if each.face_of(body.id) is not Face.FRONT)
    strong = (
        each for each in flankers if cancels_ranks(ruleset, model_kit(ruleset, each, state), state.strength(each))
    )
    return listed(each.name for each in strong) or body.text(Mark.FLANKED)


def _ranks(table: Table, body: Unit) -> Ruling[int]:
    kit, size, lapping = model_kit(table.ruleset, body, table.state), table.state.size(body), body.number(Mark.LAPPING)
    return rank_bonus(
        table.ruleset, kit, models=size, width=body.width, lapping=lapping, flanked_by=_flankers(table, body)
    )
