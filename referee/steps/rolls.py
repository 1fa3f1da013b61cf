"""Asking for dice, rolling them if told to, and recording them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from referee.model.dice import Dice
from referee.state.events import Rolled, Tone
from referee.steps.questions import dice as ask
from referee.steps.questions.choices import number
from referee.steps.questions.dice import Thrown, dice_count, shown
from referee.steps.questions.question import Asking, Question
from referee.steps.table import Table


def faces_of(table: Table, question: str, thrown: Thrown, sides: int = 6) -> tuple[int, ...]:
    """The faces that were typed or, if the app was told to roll, its own. Empty for a bare number."""
    if thrown.number is not None or thrown.faces:
        return thrown.faces
    faces = table.throw(question, thrown.dice, sides)
    table.say(f"The app rolls ({question.partition(':')[0].replace('-', ' ')}): {shown(faces)}.", Tone.DICE)
    return faces


@dataclass(frozen=True)
class Handful:
    """Dice that each need a score."""

    purpose: str
    """The name of the need in the working and, unless `kind` is given, the kind of question."""
    by: str
    roller: str
    count: int
    need: int
    noun: str
    aim: str
    """Finishes "4+ ...", as in "to hit"."""
    reroll: str | None = None
    then: int | None = None
    sixes: str = ""
    """Why the 6s must be counted, if they must."""
    kind: str = ""


class Scores(NamedTuple):
    successes: int
    sixes: int = 0


def roll_handful(table: Table, roll: Handful) -> Asking[Scores]:
    """A bare number is the successes after any re-roll or second roll. Faces are asked for stage by stage."""
    if not roll.count or (roll.need <= 1 and not roll.sixes):
        return Scores(roll.count)
    need = 6 if roll.then else roll.need
    wanted = f"6 and then {roll.then}+" if roll.then else f"{need}+"
    again = f", re-rolling failures ({roll.reroll})" if roll.reroll else ""
    text = f"{roll.roller}: roll {dice_count(roll.count)}, {wanted} {roll.aim}{again}."
    first = yield from _stage(table, roll, "", text, roll.count, need)
    scores, faces, app = first
    if faces and roll.reroll and (missed := roll.count - scores.successes):
        text = f"{roll.roller}: re-roll {dice_count(missed)}, {need}+ {roll.aim}."
        more, more_faces, _ = yield from _stage(table, roll, ":re-roll", text, missed, need)
        scores, faces = Scores(scores.successes + more.successes, scores.sixes + more.sixes), faces + more_faces
    if faces and roll.then and scores.successes:
        text = f"{roll.roller}: roll the 6s again, {dice_count(scores.successes)}, {roll.then}+ {roll.aim}."
        scores, more_faces, _ = yield from _stage(table, roll, ":again", text, scores.successes, roll.then)
        faces += more_faces
    table.emit(
        Rolled(
            by=roll.by,
            purpose=roll.purpose,
            dice=roll.count,
            need=need,
            then=roll.then,
            reroll=bool(roll.reroll),
            faces=faces,
            result=scores.successes,
            app=app,
        )
    )
    return scores


def _stage(
    table: Table, roll: Handful, stage: str, text: str, count: int, need: int
) -> Asking[tuple[Scores, tuple[int, ...], bool]]:
    id = f"{roll.kind or roll.purpose}:{roll.by}{stage}"
    thrown = yield from table.ask(ask.successes(id, text, count, need, roll.noun, app=table.cup.app))
    if thrown.number is None:
        faces = faces_of(table, id, thrown)
        return Scores(sum(face >= need for face in faces), faces.count(6) * bool(roll.sixes)), faces, not thrown.faces
    sixes = thrown.number if roll.sixes else 0
    if sixes and need < 6:
        text = f"How many of those were 6s ({roll.sixes})?"
        sixes = yield from table.ask(number(f"sixes:{roll.by}", text, 0, thrown.number))
    return Scores(thrown.number, sixes), (), False


@dataclass(frozen=True)
class Sum:
    """Dice that are added up."""

    purpose: str
    by: str
    dice: Dice
    need: int | None = None
    keep: int | None = None
    """Only this many count: the lowest, unless it is the `highest`."""
    highest: bool = False
    each_at_most: int | None = None

    def of(self, faces: tuple[int, ...]) -> int:
        return (
            sum(min(face, self.each_at_most or face) for face in sorted(faces, reverse=self.highest)[: self.keep])
            + self.dice.plus
        )

    @property
    def id(self) -> str:
        return f"{self.purpose}:{self.by}"

    def question(self, table: Table, text: str, means: Callable[[int], str] | None = None) -> Question[Thrown]:
        return ask.total(self.id, text, self.dice, app=table.cup.app, of_faces=self.of, means=means)

    def settle(self, table: Table, thrown: Thrown) -> int:
        """The total that an answer gives, recorded."""
        faces = faces_of(table, self.id, thrown, self.dice.sides)
        total = self.of(faces) if thrown.number is None else thrown.number
        table.emit(
            Rolled(
                by=self.by,
                purpose=self.purpose,
                dice=self.dice.count,
                sides=self.dice.sides,
                total=True,
                keep=self.keep,
                need=self.need,
                faces=faces,
                result=total,
                app=bool(faces) and not thrown.faces,
            )
        )
        return max(0, total)


def roll_sum(table: Table, roll: Sum, text: str, means: Callable[[int], str] | None = None) -> Asking[int]:
    if not roll.dice.count:
        return roll.dice.plus
    thrown = yield from table.ask(roll.question(table, text, means))
    return roll.settle(table, thrown)
