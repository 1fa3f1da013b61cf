"""Hits that land on a unit from afar, and who among its models takes them."""

from dataclasses import replace

from referee.model.dice import Dice
from referee.model.effects import Rule, Trait, When
from referee.model.names import counted
from referee.model.ruleset import Held
from referee.rules.kit import Kit
from referee.rules.ruling import Ruling
from referee.rules.shooting import screens_characters
from referee.state.entries import Task
from referee.state.events import Tone
from referee.state.game import enemy_of
from referee.state.units import Figure, Unit
from referee.steps.attacks import Attack, Harm, Prospect, most_wounds, resolve_hits, size_up
from referee.steps.casualties import Cause, inflict, main_target, toll
from referee.steps.kits import model_kit
from referee.steps.questions.choices import number
from referee.steps.questions.question import Asking, Option
from referee.steps.rolls import Handful, Scores, Sum, roll_handful, roll_sum
from referee.steps.table import Action, ResultGiven, Table

Landed = list[tuple[Figure, Harm]]
_AT_RANDOM = Option("r", "roll for me")


def land_hits(table: Table, prospect: Prospect, hits: Scores) -> Asking[Landed]:
    """Shares the hits between a unit and any exposed characters in it, and rolls for each share."""
    shares = yield from _characters_hit(table, table.unit(prospect.target.unit), prospect.attack, hits.successes)
    on_troops = hits.successes - sum(count for _, count in shares)
    poisoned = min(hits.sixes, on_troops)
    landed = [(prospect.target, (yield from resolve_hits(table, prospect, Scores(on_troops, poisoned))))]
    spare = hits.sixes - poisoned
    for character, count in shares:
        if count:
            figure = main_target(character)
            harm = yield from resolve_hits(
                table, size_up(table, prospect.attack, figure), Scores(count, min(spare, count))
            )
            landed.append((figure, harm._replace(story=f"{counted(count, 'hit')} on {character.name}. {harm.story}")))
            spare -= min(spare, count)
    return landed


def _characters_hit(table: Table, body: Unit, attack: Attack, hits: int) -> Asking[list[tuple[Unit, int]]]:
    ruleset, characters = table.ruleset, table.state.joined(body)
    if not hits or not characters or screens_characters(ruleset, body.models):
        return []
    if model_kit(ruleset, body).has(Trait.CHARIOT):
        need, rider = ruleset.shooting.chariot_rider_hit, characters[0]
        roll = Handful("share-hits", attack.by, attack.name, hits, need, "hit", f"to strike {rider.name}")
        return [(rider, (yield from roll_handful(table, roll)).successes)]
    models = table.state.size(body)
    each, odd = divmod(hits, models)
    shares = []
    for character in characters:
        taken = 0
        if odd:
            id = f"share-hits:{character.id}"
            text = f"Randomise {counted(odd, 'odd hit')} among {models} models. How many strike {character.name}?"
            question = number(id, text, 0, odd).or_option(_AT_RANDOM)
            answer = yield from table.ask(replace(question, default="r") if table.cup.app else question)
            taken = table.throw(id, odd, models).count(1) if isinstance(answer, Option) else answer
            if isinstance(answer, Option):
                table.say(f"The app puts {counted(taken, 'odd hit')} on {character.name}.", Tone.DICE)
        shares.append((character, each + taken))
        odd, models = odd - taken, models - 1
    return shares


def settle(table: Table, landed: Landed, cause: Cause, by: Unit | None, opening: str) -> None:
    for index, (figure, harm) in enumerate(landed):
        inflict(table, figure, harm.wounds, cause, by, " ".join(filter(None, [opening * (not index), harm.story])))


def blast(
    table: Table,
    name: str,
    by: Unit | None,
    target: Unit,
    hits: Dice,
    strength: int,
    *,
    armour_save: bool,
    cause: Cause,
) -> Action:
    """Automatic hits, from a spell or from anything that the players resolve by hand."""
    held = () if armour_save else (Held(name, Rule(traits=(Trait.NO_ARMOUR_SAVE,))),)
    kit = Kit({}, held, now=frozenset({When.SHOOTING} if cause is Cause.SHOOTING else ()))
    attack = Attack(by.id if by else enemy_of(target.side), name, kit, Ruling(strength, ()))
    figure = main_target(target)
    try:
        with table.taking_results(
            most_wounds(table, hits.highest, kit, figure), lambda wounds: toll(table, figure, wounds)
        ):
            hits = table.work_dice("hits", Ruling(hits, ()))
            prospect = size_up(table, attack, figure)
            count = yield from roll_sum(
                table, Sum("hits", attack.by, hits), f"{name}: roll {hits} for the number of hits."
            )
            landed = yield from land_hits(table, prospect, Scores(count))
        settle(table, landed, cause, by, f"{name}: {counted(count, f'S{prospect.strength} hit')}.")
    except ResultGiven as given:
        inflict(table, figure, given.wounds, cause, by, f"{name}:")
    return None


def owed_hits(table: Table, task: Task) -> Action:
    target, details = table.unit(task.subject), task.details
    name = task.reason[:1].upper() + task.reason[1:]
    table.about(f"{name} → {target.name}", target)
    hits, strength = Dice.parse(str(details["hits"])), int(details["strength"])
    cause = Cause(str(details.get("cause", Cause.OTHER)))
    yield from blast(table, name, None, target, hits, strength, armour_save=not details.get("no_armour"), cause=cause)
    return None
