"""Casting spells, and miscasting them."""

from dataclasses import replace

from referee.model.effects import Lasts, Rule, Scope, Spell, Value
from referee.model.ruleset import Consequence, Row
from referee.rules.magic import Casting, casting, most_casting_dice
from referee.rules.ruling import Ruling
from referee.rules.tables import look_up
from referee.state.entries import Boon, Task
from referee.state.events import Kind, Tone
from referee.state.game import enemy_of
from referee.state.marks import Mark, Until
from referee.state.units import Unit
from referee.steps.boons import begin_boon, describe_spell, end_boon, end_spells_of
from referee.steps.casualties import Cause
from referee.steps.dispelling import (
    dispel_one,
    dispellable,
    settle_throw,
    spend,
    throw_text,
    try_to_dispel,
    typed_throw,
)
from referee.steps.kits import model_kit
from referee.steps.menus import Verb, menu, phase_reminders
from referee.steps.missiles import blast
from referee.steps.owed import HITS
from referee.steps.questions.choices import numbered, whole_number
from referee.steps.questions.dice import Thrown, dice_count, magic_dice
from referee.steps.questions.question import Asking, BadAnswer, Hint, Option, Question, Reading, first_word
from referee.steps.questions.units import one_unit
from referee.steps.rolls import Sum, roll_sum
from referee.steps.shooting import shelter
from referee.steps.table import DONE, Action, Progress, Table
from referee.steps.wizards import UNTIL_A_SIX, Page, bar_to_casting, in_play, name_spell, spell_list

NO_TARGET = Option("none", "no target")
_OUTCOMES = {
    "failed": Casting(False),
    "cast": Casting(True),
    "irresistible": Casting(True, irresistible=True),
    "miscast": Casting(False, miscast=True),
}


def _spell_question(table: Table, pages: list[Page]) -> Question[Page]:
    state = table.state
    open_pages = {str(n): page for n, page in enumerate(pages, 1) if not bar_to_casting(state, page)}

    def read(answer: str) -> Reading[Page]:
        word, rest = first_word(answer)
        named = [page for page in pages if page.spell and page.spell.name.casefold().startswith(word.casefold())]
        n = whole_number(word)
        page = pages[n - 1] if n and 1 <= n <= len(pages) else named[0] if len(named) == 1 and n is None else None
        if not page or not page.wizard.alive:
            raise BadAnswer(
                f"Type a spell's number ({' '.join(open_pages)}), or Enter." if open_pages else "Press Enter."
            )
        bar = bar_to_casting(state, page)
        echo = f"{page.wizard.name}: {page.spell.name if page.spell else 'a new spell'}"
        return Reading(page, f"{echo} (but {bar})" if bar else echo, rest)

    power = state.sides[state.side].number(Mark.POWER)
    text = f"Cast which spell? {dice_count(power)} left." if open_pages else "No spell can be cast."
    hints = (Hint(" ".join(open_pages), "a spell"),) if open_pages else ()
    return Question(id="cast-spells", text=text, read=read, hints=hints, suggestions=tuple(open_pages))


def cast_spells(table: Table) -> Action:
    state = table.state
    side, pages = state.sides[state.side], spell_list(state, state.side)
    if side.has(Mark.MAGIC_OVER):
        return DONE
    lines = [
        f"{n}  {page.wizard.name}: {describe_spell(page.spell) if page.spell else 'name a new spell'}"
        for n, page in enumerate(pages, 1)
        if not bar_to_casting(state, page)
    ]
    pools = (
        f": {side.number(Mark.POWER)} power dice, {state.sides[enemy_of(side.letter)].number(Mark.DISPEL)} dispel dice"
    )
    table.about("Magic" + pools * side.has(Mark.POWER), lines=[*lines, *phase_reminders(table)])
    verbs = (
        [Verb(Option("new", "name another spell"), _cast_unlisted, False)]
        if any(page.wizard.alive for page in pages)
        else []
    )
    if dispellable(table, side.letter) and side.number(Mark.POWER):
        verbs.append(Verb(Option("dispel", "dispel an enemy spell with power dice"), _dispel_with_power))
    if in_play(state, side.letter):
        verbs.append(Verb(Option("drop", "end a spell of your own"), _drop))
    page = yield from menu(table, _spell_question(table, pages), verbs, "end the phase")
    return page if isinstance(page, Progress) else (yield from _cast(table, page))


def _cast_unlisted(table: Table) -> Action:
    wizards = [unit for unit in table.state.living(table.state.side) if unit.wizard or unit.spells]
    wizard = (
        wizards[0] if len(wizards) == 1 else (yield from table.ask(one_unit("new-spell", "Which wizard?", wizards)))
    )
    return (yield from _cast(table, Page(wizard, None)))


def _which(table: Table, spells: list[Boon]) -> Asking[Boon]:
    question = numbered("dispel-spells-in-play:which", "Which spell?", [boon.name for boon in spells])
    return spells[(yield from table.ask(question)) if len(spells) > 1 else 0]


def _dispel_with_power(table: Table) -> Action:
    side = table.state.side
    return (yield from dispel_one(table, side, (yield from _which(table, dispellable(table, side))), Mark.POWER))


def _drop(table: Table) -> Action:
    end_boon(table, (yield from _which(table, in_play(table.state, table.state.side))))
    return None


def _cast(table: Table, page: Page) -> Action:
    wizard, bar = page.wizard, bar_to_casting(table.state, page)
    spell = page.spell or (yield from name_spell(table, wizard))
    table.about(f"{wizard.name}: {spell.name}", wizard, lines=[describe_spell(spell)])
    target = yield from _target(table, wizard, spell)
    missile_bars = ["in combat" * table.state.engaged(wizard), shelter(table, target)] if spell.hits and target else []
    if not (yield from table.insist(wizard, [bar, *missile_bars], f"cast {spell.name}")):
        return None
    table.about(
        table.scene.title + (f" → {target.name}" if target else ""),
        *filter(None, [wizard, target]),
        lines=table.scene.lines,
    )
    table.mark(wizard, Mark.TRIED.of(spell.name), Until.TURN)
    table.tally(wizard, Mark.USED.of(spell.name), Until.REMOVED, bool(spell.uses))
    if spell.bound:
        table.say(f"{wizard.name} used {spell.name}{f' on {target.name}' if target else ''}.")
        result, total = Casting(True), spell.value
    else:
        result, total = yield from _roll_to_cast(table, wizard, spell, target)
    works = result.irresistible or (result.miscast and (yield from _miscast(table, wizard, spell)))
    if result.cast and not works:
        need = Ruling(total, ("its power level" if spell.bound else "the caster's total",))
        enemy = enemy_of(wizard.side)
        works = not (
            yield from try_to_dispel(table, enemy, spell.name, need, pool=Mark.DISPEL, target=target, fresh=True)
        )
    if works:
        yield from _take_effect(table, wizard, spell, target)
    return None


def _target(table: Table, wizard: Unit, spell: Spell) -> Asking[Unit | None]:
    state, id = table.state, f"spell-target:{wizard.id}"
    friends, enemies = state.living(wizard.side), state.living(enemy_of(wizard.side))
    if spell.hits and enemies:
        offered = [body for body in state.bodies(enemy_of(wizard.side)) if not state.engaged(body)] or enemies
        return (
            yield from table.ask(
                one_unit(id, f"{spell.name}: at which enemy?", enemies, offered=offered, by_letter=friends)
            )
        )
    hint = Hint(f"{wizard.side.lower()}1 {enemy_of(wizard.side).lower()}1 …", "a friend or an enemy")
    question = one_unit(id, f"{spell.name}: on which unit?", [*friends, *enemies], hint=hint).or_option(NO_TARGET)
    answer = yield from table.ask(question if spell.effect else replace(question, default=NO_TARGET.word))
    return None if isinstance(answer, Option) else answer


def _roll_to_cast(table: Table, wizard: Unit, spell: Spell, target: Unit | None) -> Asking[tuple[Casting, int]]:
    ruleset, id = table.ruleset, f"cast:{wizard.id}"
    value = table.work("value", Kind.COUNT, Ruling(spell.value, ()))
    bonuses = model_kit(ruleset, wizard, table.state).modifiers(Value.CAST)
    limit = most_casting_dice(ruleset, wizard.wizard)
    pool = table.state.sides[wizard.side].number(Mark.POWER) or limit

    def name_of(result: Casting) -> str:
        return next(name for name, each in _OUTCOMES.items() if each == result)

    def means(thrown: Thrown) -> str:
        excess = f" (but level {wizard.wizard} allows {dice_count(limit)})" if thrown.dice > limit else ""
        return name_of(casting(ruleset, value, typed_throw(thrown), bonuses).value) + excess

    text = f"{wizard.name}: cast {spell.name} on {value}+, with up to {dice_count(min(pool, limit))}."
    thrown = yield from table.ask(
        magic_dice(id, text, most=pool, usual=min(pool, limit), means=means, app=table.cup.app)
    )
    throw, dice = yield from settle_throw(table, id, wizard.id, thrown, most=pool, need=value)
    if dice > limit:
        table.say(f"Against the rules: {wizard.name} rolled {dice} dice, and may roll {limit}.", Tone.WARNING)
    spend(table, wizard.side, Mark.POWER, dice)
    end_spells_of(table, wizard)
    ruling = casting(ruleset, value, throw, bonuses)
    outcome = table.work("outcome", Kind.CHOICE, Ruling(name_of(ruling.value), ruling.reasons), list(_OUTCOMES))
    aim = f" on {target.name}" if target else ""
    tone = Tone.PLAIN if outcome in ("cast", "failed") else Tone.DRAMA
    table.say(
        f"{wizard.name} tried {spell.name}{aim}: {throw_text(throw)} against {value}. {outcome.capitalize()}.", tone
    )
    return _OUTCOMES[outcome], throw.total + sum(bonus.amount for bonus in bonuses)


def _miscast(table: Table, wizard: Unit, spell: Spell) -> Asking[bool]:
    """Rolls on the miscast table, and says whether the spell works after all."""
    chart = table.ruleset.tables.get("miscast")
    if not chart:
        return False
    text = f"{wizard.name}: roll {chart.dice} on the miscast table."
    roll = yield from roll_sum(
        table, Sum("miscast", wizard.id, chart.dice), text, lambda n: look_up(chart, n).value.text
    )
    found, rows = look_up(chart, roll), {row.result: row for row in chart.rows}
    row = rows[table.work("miscast", Kind.CHOICE, Ruling(found.value.result, found.reasons), list(rows))]
    table.say(f"Miscast {roll}: {row.text}" + " (Unconfirmed: check your book.)" * row.unconfirmed, Tone.DRAMA)
    _suffer(table, table.unit(wizard), spell, row)
    return Consequence.SPELL_WORKS in row.then


def _suffer(table: Table, wizard: Unit, spell: Spell, row: Row) -> None:
    if row.hit:
        details: dict[str, int | str] = {"hits": "1", "strength": row.hit, "no_armour": int(not row.armour_save)}
        table.put(Task(kind=HITS, subject=wizard.id, reason="the miscast", details=details | {"cause": Cause.MAGIC}))
    for consequence in row.then:
        match consequence:
            case Consequence.SILENCED_THIS_PHASE:
                table.mark(wizard, Mark.SILENCED, Until.TURN)
            case Consequence.SILENCED_NEXT_PHASE:
                table.mark(wizard, Mark.SILENCED, Until.REMOVED)
            case Consequence.SILENCED_UNTIL_SIX:
                table.mark(wizard, Mark.SILENCED, Until.REMOVED, UNTIL_A_SIX)
            case Consequence.LOSES_LEVEL:
                table.change(wizard, wizard=max(0, wizard.wizard - 1))
            case Consequence.LOSES_SPELL:
                table.mark(wizard, Mark.LOST.of(spell.name), Until.REMOVED)
            case Consequence.ENDS_PHASE:
                table.mark(wizard.side, Mark.MAGIC_OVER, Until.TURN)
                for boon in [boon for side in table.state.sides for boon in in_play(table.state, side)]:
                    end_boon(table, boon)


def _take_effect(table: Table, wizard: Unit, spell: Spell, target: Unit | None) -> Action:
    if spell.effect or spell.reminder or spell.lasts is Lasts.IN_PLAY:
        rule, on = spell.effect or Rule(), target or wizard
        whole_unit = rule.scope is Scope.MODEL and not on.character
        changes = {"reminder": rule.reminder or spell.reminder, "scope": Scope.UNIT if whole_unit else rule.scope}
        begin_boon(
            table, spell.name, on, rule.model_copy(update=changes), spell.lasts, caster=wizard, value=spell.value
        )
    if spell.hits and target:
        yield from blast(
            table, spell.name, wizard, target, spell.hits, spell.s, armour_save=spell.armour_save, cause=Cause.MAGIC
        )
    return None
