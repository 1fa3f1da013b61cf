"""Striking the blows of a round, in order, like attacks together."""

from dataclasses import dataclass, replace

from referee.model.dice import Dice
from referee.model.effects import Roll, Trait, Value
from referee.model.names import counted, listed
from referee.rules import blows as rules
from referee.rules.kit import Kit
from referee.rules.ruling import Ruling
from referee.rules.wounds import poisons
from referee.state.entries import Blow
from referee.state.events import Dropped, Kind, Tone
from referee.state.game import enemy_of
from referee.state.marks import Mark, Until
from referee.state.units import Figure, Role
from referee.steps.attacks import Attack, Harm, could_wound, defender_kit, size_up
from referee.steps.casualties import Cause, main_target
from referee.steps.combat.contact import duel_targets
from referee.steps.elite import roll_to_hit
from referee.steps.hits import Landed, as_given, land_hits, settle, taking_wounds
from referee.steps.kits import against, model_kit, striker_kit
from referee.steps.questions.choices import choice
from referee.steps.questions.question import Asking, Option
from referee.steps.rolls import Handful, Scores, Sum, roll_sum
from referee.steps.table import Action, ResultGiven, Table

_ROLL_OFF = Option("r", "roll off for us")


@dataclass(frozen=True)
class Group:
    """Attacks that can be rolled together."""

    blows: tuple[Blow, ...]
    name: str
    kit: Kit
    target: Figure
    attacks: Ruling[int]
    hit: Ruling[int]
    order: Ruling[rules.StrikeOrder]

    @property
    def blow(self) -> Blow:
        return self.blows[0]

    @property
    def side(self) -> str:
        return self.blow.by.unit[0]

    @property
    def likeness(self) -> tuple[object, ...]:
        kit = self.kit
        numbers = (kit.stat(Value.S).value, kit.total(Value.WOUND), kit.total(Value.PIERCE), kit.damage)
        traits = [bool(kit.has(trait)) for trait in (Trait.POISON, Trait.KILLING_BLOW, Trait.NO_ARMOUR_SAVE)]
        rerolls = [bool(kit.rerolls(roll)) for roll in (Roll.HIT, Roll.WOUND)]
        traits.append(bool(kit.has(Trait.FLAMING)))
        return (self.blow.by.unit, self.target, self.blow.impact, self.hit.value, numbers, traits, rerolls)


def _still_striking(table: Table, blow: Blow) -> int:
    unit, part = table.unit(blow.by.unit), table.state.part(blow.by)
    if blow.by.part or part.started == 1 or blow.impact:
        return min(blow.models, part.models) * unit.alive
    slain = unit.number(Mark.SLAIN_BY.of(blow.enemy)) + unit.number(Mark.SLAIN_BY.of(""))
    return rules.strikers(table.ruleset, eligible=blow.models, slain=max(0, slain - blow.behind), alive=part.models)


def _hampered(table: Table, blow: Blow) -> str:
    state = table.state
    own, enemy = state.body(table.unit(blow.by.unit)), state.body(table.unit(blow.target.unit))
    if own.has(Mark.AFRAID):
        return "afraid"
    over_obstacle = enemy.has(Mark.OBSTACLE) and not model_kit(table.ruleset, own, state).best(Value.FLIGHT)
    return "a defended obstacle" if over_obstacle else ""


def _group(table: Table, blow: Blow) -> Group | None:
    ruleset, state = table.ruleset, table.state
    unit, victim, target = table.unit(blow.by.unit), table.unit(blow.target.unit), blow.target
    if not state.part(target).models and not target.part and victim.alive and not victim.has(Mark.DUEL):
        target = main_target(victim)
    # Blows at a slain duellist still count, for overkill.
    standing = (victim.alive and state.part(target).models) or target in duel_targets(table, blow.by)
    if not standing or not (models := _still_striking(table, blow)):
        return None
    part = unit.parts[blow.striker]
    kit = against(striker_kit(ruleset, unit, state, blow.striker).fighting(unit.text(Mark.WEAPON)), victim)
    companion = part.role in (Role.MOUNT, Role.CREW)
    name = f"{part.name} ({unit.name})" if companion else state.name(Figure(unit.id, blow.striker))
    if blow.impact:
        kit = replace(kit, held=(), weapon=None)
        order = Ruling(rules.StrikeOrder(rules.Tempo.IMPACT, 0, 0), ("impact",))
        return Group((blow,), unit.name, kit, target, Ruling(models, ()), Ruling(1, ()), order)
    models *= part.models if part.attached else 1
    each, lost = kit.stat(Value.A), blow.models - _still_striking(table, blow)
    who = part.name if models == 1 or companion else counted(models, "model")
    how = ", ".join([*each.reasons[1:], *[f"{lost} slain first"] * bool(lost)])
    reason = f"{f'{models} ' * (companion and models > 1)}{who} with {each.value}" + f" ({how})" * bool(how)
    skill = defender_kit(table, target, kit).stat(Value.WS).value
    hit = rules.hit_need(ruleset, kit, skill, hampered_by=_hampered(table, blow))
    order = rules.strike_order(ruleset, kit, charge=state.body(unit).number(Mark.CHARGED))
    return Group((blow,), name, kit, target, Ruling(models * each.value, (reason,)), hit, order) if each.value else None


def _favoured(table: Table, groups: list[Group]) -> str:
    """The side that strikes first when all else is equal, if that is settled."""
    state = table.state
    winners = (group.side for group in groups if state.body(table.unit(group.blow.by.unit)).has(Mark.WON))
    return next(winners, "") or next((side.letter for side in state.sides.values() if side.has(Mark.STRIKES_FIRST)), "")


def in_order(table: Table, blows: list[Blow]) -> list[Group]:
    """The groups in striking order. Like attacks are joined unless an enemy strikes between them."""
    singles = [group for blow in blows if (group := _group(table, blow))]
    favoured = _favoured(table, singles) or table.state.side
    groups: list[Group] = []
    run = 0
    for group in sorted(singles, key=lambda each: (each.order.value, each.side != favoured)):
        run = run if not groups or groups[-1].side == group.side else len(groups)
        twin = next((i for i in range(run, len(groups)) if groups[i].likeness == group.likeness), None)
        if twin is None:
            groups.append(group)
            continue
        first = groups[twin]
        attacks = Ruling(first.attacks.value + group.attacks.value, (*first.attacks.reasons, *group.attacks.reasons))
        name = first.name if first.blow.striker == group.blow.striker else table.unit(first.blow.by.unit).name
        groups[twin] = replace(first, blows=(*first.blows, *group.blows), attacks=attacks, name=name)
    return groups


def describe(table: Table, group: Group) -> str:
    """One line of the line-up. The target is named only where there is a choice."""
    state, strength = table.state, group.kit.stat(Value.S).value
    enemies = [each for each in state.combat(table.unit(group.blow.by.unit)) if each.side != group.side]
    obvious = [main_target(each) for each in enemies] == [group.target]
    target = "" if obvious else f" → {state.name(group.target)}"
    if group.blow.impact:
        return f"{group.name}{target}: impact hits, S{strength}"
    weapon = group.kit.weapon
    arms = f", {weapon.name}" if weapon and len(group.kit.weapons) > 1 else ""
    attacks = f"{counted(group.attacks.value, 'attack')}, {group.hit.value}+, S{strength}"
    return f"{group.name}{target}: {attacks}{arms} ({group.order.reasons[0]})"


def strike_next(table: Table, title: str) -> Action:
    state = table.state
    fighters = [unit for unit in state.units.values() if unit.has(Mark.IN_ROUND)]
    groups = in_order(table, state.all(Blow))
    if not groups:
        beaten_to_it = [table.unit(blow.by.unit) for blow in state.all(Blow) if not _still_striking(table, blow)]
        if names := dict.fromkeys(unit.name for unit in beaten_to_it if unit.alive and unit.started > 1):
            table.say(f"{listed(names)}: the models in contact were slain before they could strike.")
        table.drop(*state.all(Blow))
        return None
    group = groups[0]
    if not _favoured(table, groups) and _ties(table, group):
        table.about(title, *fighters, lines=[describe(table, each) for each in groups])
        yield from _roll_off(table)
        return None
    by, target = table.unit(group.blow.by.unit), group.target
    waiting = dict.fromkeys(each.name for each in groups[1:] if each.name != group.name)
    later = [f"Still to strike: {listed(waiting)}."] if waiting else []
    table.about(f"{group.name} → {state.name(target)}", by, table.unit(target.unit), lines=later)
    table.if_skipped += [Dropped(key=blow.key) for blow in group.blows]
    try:
        landed, opening = yield from (_impact if group.blow.impact else _attacks)(table, group)
    except ResultGiven as given:
        landed, opening = as_given(target, given, group.kit), f"{group.name} struck."
    table.drop(*group.blows)
    if target in duel_targets(table, group.blow.by) and not group.blow.impact:
        victim, (_, harm) = table.unit(target.unit), landed[0]
        if not victim.has(Mark.DUEL_HAD):
            table.mark(victim, Mark.DUEL_HAD, Until.PHASE, state.part(target).wounds_left)
        table.tally(victim, Mark.DUEL_TAKEN, Until.PHASE, harm.wounds)
        if not state.part(target).models:
            table.say(" ".join(filter(None, [opening, harm.story, f"{counted(harm.wounds, 'wound')} of overkill."])))
            return None
    return (yield from settle(table, landed, Cause.COMBAT, by, opening))


def _ties(table: Table, group: Group) -> bool:
    """Whether an enemy would strike at the same moment as any of this group."""
    moments = {each.order.value for blow in group.blows if (each := _group(table, blow))}
    rivals = (_group(table, blow) for blow in table.state.all(Blow) if blow.by.unit[0] != group.side)
    return not group.blow.impact and any(rival and rival.order.value in moments for rival in rivals)


def _roll_off(table: Table) -> Action:
    state = table.state
    sides = [Option(side.letter.lower(), f"{side.name} first") for side in state.sides.values()]
    question = choice(
        "strike-first",
        "Equal Initiative: roll off. Who strikes first?",
        [*sides, _ROLL_OFF],
        default=_ROLL_OFF if table.cup.app else None,
    )
    answer = yield from table.ask(question)
    first = answer.word.upper()
    if answer is _ROLL_OFF:
        first = state.side if table.throw(question.id, 1, 2) == (1,) else enemy_of(state.side)
        table.say(f"The app rolls off: {state.sides[first].name} first.", Tone.DICE)
    table.mark(first, Mark.STRIKES_FIRST, Until.PHASE)
    return None


def _attacks(table: Table, group: Group) -> Asking[tuple[Landed, str]]:
    kit, target, by = group.kit, group.target, group.blow.by.unit
    count = table.work("attacks", Kind.COUNT, group.attacks)
    need = table.work("hit", Kind.NEED, group.hit)
    prospect = size_up(table, Attack(by, group.name, kit, kit.stat(Value.S)), target)
    opening = f"{group.name}: {counted(count, 'attack')}"
    softer_parts = table.ruleset.unit_type(table.unit(target.unit).type)[1].melee_table
    if need is None or need > 6 or not (could_wound(prospect) or softer_parts):
        return [(target, Harm(0, ""))], f"{opening}, none able to wound."
    poison = "poison" if poisons(kit, prospect.defender, need) and need > 1 else ""
    roll = Handful("hit", by, group.name, count, need, "hit", "to hit", reroll=kit.rerolls(Roll.HIT), sixes=poison)
    with taking_wounds(table, target, count, kit):
        hits = yield from roll_to_hit(table, roll)
        return (yield from land_hits(table, prospect, hits)), f"{opening}, {need}+ to hit: {hits.successes}."


def _impact(table: Table, group: Group) -> Asking[tuple[Landed, str]]:
    unit, target = table.unit(group.blow.by.unit), group.target
    each = rules.impact_hits(table.ruleset, model_kit(table.ruleset, unit, table.state)) or Ruling(Dice(0), ())
    chariots = group.attacks.value
    together = Dice(each.value.count * chariots, each.value.sides, each.value.plus * chariots)
    dice = table.work_dice("hits", Ruling(together, each.reasons))
    prospect = size_up(table, Attack(unit.id, unit.name, group.kit, group.kit.stat(Value.S)), target)
    with taking_wounds(table, target, dice.highest, group.kit):
        count = yield from roll_sum(table, Sum("hits", unit.id, dice), f"{unit.name}: roll {dice} for impact hits.")
        return (yield from land_hits(table, prospect, Scores(count))), f"{unit.name}: {counted(count, 'impact hit')}."
