"""The steps that a ruleset may name, and what runs each kind of task."""

from collections.abc import Callable

from referee.state.entries import Task
from referee.steps import (
    casting,
    charges,
    declarations,
    dispelling,
    flight,
    late,
    menus,
    missiles,
    movement,
    owed,
    psychology,
    scoring,
    setup,
    shooting,
    start_of_turn,
    wizards,
)
from referee.steps.combat import aftermath, result, rounds
from referee.steps.table import Action, Progress, Step, Table

STEPS: dict[str, Step] = {
    "deployment": setup.deployment,
    "hated-foes": setup.hated_foes,
    "first-turn": setup.first_turn,
    "returning-units": start_of_turn.returning_units,
    "fleeing-friends": start_of_turn.fleeing_friends,
    "terror-nearby": start_of_turn.terror_nearby,
    "stupidity": start_of_turn.stupidity,
    "march-blocking": start_of_turn.march_blocking,
    "declare-charges": declarations.declare_charges,
    "compulsory-charges": declarations.compulsory_charges,
    "charge-reactions": charges.charge_reactions,
    "rally": flight.rally,
    "compulsory-moves": flight.compulsory_moves,
    "move-chargers": charges.move_chargers,
    "remaining-moves": movement.remaining_moves,
    "magic-dice": wizards.magic_dice,
    "cast-spells": casting.cast_spells,
    "dispel-spells-in-play": dispelling.dispel_spells_in_play,
    "shoot": shooting.shoot,
    "fight": rounds.fight,
    "break-tests": result.break_tests,
    "flight-and-pursuit": flight.flight_and_pursuit,
    "overrun": aftermath.overrun,
    "redress-ranks": aftermath.redress_ranks,
    "owed-tests": owed.owed_tests,
    "pause": menus.pause,
    "table-quarters": scoring.table_quarters,
    "result": scoring.result,
}

TASKS: dict[str, Callable[[Table, Task], Action | Progress]] = {
    owed.PANIC: psychology.panic_test,
    owed.PANIC_NEARBY: psychology.panic_nearby,
    owed.FLIGHT: flight.owed_flight,
    owed.HITS: missiles.owed_hits,
    owed.TEST: late.owed_test,
    owed.LATE: late.late_phase,
}
