"""The steps that a ruleset may name, and what runs each kind of task."""

from collections.abc import Callable

from referee.state.entries import Task
from referee.steps import late, menus, owed, scoring, setup, start_of_turn
from referee.steps.combat import aftermath, breaking, rounds
from referee.steps.harm import hits, regeneration
from referee.steps.magic import cards, casting, dispelling, wizards
from referee.steps.morale import flight, psychology, unruly
from referee.steps.movement import buildings, chargers, crews, declarations, reactions, remaining
from referee.steps.shooting import templates
from referee.steps.shooting.phase import shoot
from referee.steps.table import Action, Progress, Step, Table

STEPS: dict[str, Step] = {
    "deployment": setup.deployment,
    "hated-foes": setup.hated_foes,
    "first-turn": setup.first_turn,
    "batteries": crews.batteries,
    "new-turn": start_of_turn.new_turn,
    "undead-decay": unruly.undead_decay,
    "riderless-monsters": unruly.riderless_monsters,
    "animosity": unruly.animosity,
    "bound-monsters": unruly.bound_monsters,
    "fleeing-friends": start_of_turn.fleeing_friends,
    "terror-nearby": start_of_turn.terror_nearby,
    "stupidity": start_of_turn.stupidity,
    "march-blocking": start_of_turn.march_blocking,
    "declare-charges": declarations.declare_charges,
    "compulsory-charges": declarations.compulsory_charges,
    "charge-reactions": reactions.charge_reactions,
    "rally": flight.rally,
    "compulsory-moves": flight.compulsory_moves,
    "move-chargers": chargers.move_chargers,
    "crews-meet-charges": crews.crews_meet_charges,
    "remaining-moves": remaining.remaining_moves,
    "magic-dice": wizards.magic_dice,
    "cast-spells": casting.cast_spells,
    "dispel-spells-in-play": dispelling.dispel_spells_in_play,
    "winds-of-magic": cards.winds_of_magic,
    "cast-with-cards": cards.cast_with_cards,
    "keep-cards": cards.keep_cards,
    "shoot": shoot,
    "fight": rounds.fight,
    "break-tests": breaking.break_tests,
    "drive-off-flyers": flight.drive_off_flyers,
    "flight-and-pursuit": flight.flight_and_pursuit,
    "overrun": aftermath.overrun,
    "redress-ranks": aftermath.redress_ranks,
    "panic-tests": owed.panic_tests,
    "owed-tests": owed.owed_tests,
    "pause": menus.pause,
    "table-quarters": scoring.table_quarters,
    "result": scoring.result,
}

TASKS: dict[str, Callable[[Table, Task], Action | Progress]] = {
    owed.PANIC: psychology.panic_test,
    owed.PANIC_NEARBY: psychology.panic_nearby,
    owed.FLIGHT: flight.owed_flight,
    owed.HITS: hits.owed_hits,
    owed.TEMPLATE: templates.template,
    owed.REGENERATE: regeneration.regenerate,
    owed.CHART: unruly.owed_chart,
    owed.DECAY: unruly.decay,
    owed.GENERAL_SLAIN: unruly.general_slain,
    owed.COLLAPSE: buildings.collapse,
    owed.TEST: late.owed_test,
    owed.LATE: late.late_phase,
}
