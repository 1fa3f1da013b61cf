"""The numbers and switches of a game system. `rulesets/whfb6.toml` explains each."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from referee.model.base import Strict
from referee.model.dice import DiceField
from referee.model.effects import Value

Share = Annotated[float, Field(ge=0, le=1)]
Face = Annotated[int, Field(ge=1, le=6)]
ByLevel = Annotated[tuple[NonNegativeInt, ...], Field(min_length=4, max_length=4)]


class Muster(Strict):
    turns: PositiveInt
    default_type: str
    mounted_type: str
    monster_type: str
    unit_strength: bool
    default_width: PositiveInt
    champion: dict[Value, int]
    missile_champion: dict[Value, int]


class Movement(Strict):
    march: PositiveFloat
    march_blocked_within: NonNegativeFloat
    fleeing_enemies_block_marches: bool
    skirmishers_march_freely: bool
    charge: PositiveFloat
    failed_charge: NonNegativeFloat
    stand_and_shoot_beyond: Share
    single_models_turn_to_face: bool
    monsters_turn_to_face: bool
    flying_high: bool
    chargers_test_after_reactions: bool
    flyers_charge_the_front: bool
    closing_ranks_needs_musician: bool
    terrain: dict[str, PositiveFloat]
    obstacle: Share


class Shooting(Strict):
    base: int
    one_always_misses: bool
    long_shots: dict[int, Face]
    short_range: Share
    hill_ranks: PositiveInt
    screen: PositiveInt
    lone_character_within: NonNegativeFloat
    into_combat: bool
    chariot_rider_armour: int
    modifiers: dict[str, int]


class Attacks(Strict):
    hit_higher: Face
    hit_level: Face
    hit_outclassed: Face
    outclassed_beyond: PositiveFloat
    hit_hampered: Face
    wound: dict[int, Face] = Field(min_length=1)
    armour_base: int
    armour_ignores_strength: int
    one_always_fails_saves: bool
    impact_hits: DiceField
    best_armour: int | None = None
    impact_hits_reach_characters: bool
    regeneration: Face
    wrecks_chariots: NonNegativeInt
    wreck_strength: PositiveInt
    charging_overrides_strikes_last: bool
    step_up: bool


class Combat(Strict):
    rank_width: PositiveInt
    last_rank: PositiveInt
    most_ranks: NonNegativeInt
    outnumber: int
    standard: int
    high_ground: int
    flank: int
    rear: int
    flanker_strength: NonNegativeInt
    skirmishers_cancel_ranks: bool
    most_overkill: NonNegativeInt | Literal["unlimited"]
    standards_stack: bool
    musicians_dice_off: bool
    ranks_stay_lost: bool
    single_rank_turns_about: bool
    monster_flanks_from_wounds: NonNegativeInt
    lap: NonNegativeInt


class Leadership(Strict):
    dice: PositiveInt
    highest: PositiveInt
    general_within: NonNegativeFloat
    battle_standard_within: NonNegativeFloat
    double_one_holds: bool
    rally_share: Share
    musician_rally: int
    riderless_test: bool
    terror_within: NonNegativeFloat
    stupid_move: Share
    stupid_odd_model: Face


class Panic(Strict):
    casualties: Share
    fleeing_friends_within: NonNegativeFloat
    friends_broke_within: NonNegativeFloat
    friends_run_down_within: NonNegativeFloat
    friends_shot_down_within: NonNegativeFloat
    general_slain: bool
    equal_numbers_test: bool
    break_test_spares: bool
    lone_model_wounds: NonNegativeInt
    any_model_run_down: bool
    flanker_strength: NonNegativeInt


class Flight(Strict):
    slow: DiceField
    fast: DiceField
    fast_above: NonNegativeInt
    tie_catches: bool
    standards_taken_from_the_slain: bool
    fastest_takes_standard: bool
    broken_units_drop_standards: bool
    driven_off: DiceField


class Machines(Strict):
    artillery_die: tuple[PositiveInt, ...] = Field(min_length=5, max_length=5)
    scatter_hits: Annotated[int, Field(ge=0, le=6)]
    fully_covered: Face
    partly_covered: Face
    look_out_sir: Face
    short_crew: Share
    wrecked_by_winners: bool
    battery_within: NonNegativeFloat


class Buildings(Strict):
    models_at_opening: PositiveInt
    large_models_enter: bool
    attackers_skirmish: bool
    only_wounds_count: bool
    kinds: dict[str, tuple[PositiveInt, PositiveInt]]


class Cards(Strict):
    winds: DiceField
    dispel_higher: Face
    dispel_level: Face
    dispel_lower: Face
    kept_per_wizard: NonNegativeInt


class Magic(Strict):
    power_dice: NonNegativeInt
    dispel_dice: NonNegativeInt
    power_by_level: ByLevel
    dispel_by_level: ByLevel
    most_dice_by_level: ByLevel
    lowest_total: int
    dispel_doubles: bool


class Outcome(Strict):
    name: str
    share: NonNegativeFloat


class Victory(Strict):
    per_points: NonNegativeInt
    riders_count_with_mounts: bool
    most_elite_rerolls: NonNegativeInt
    under_strength: Share
    under_strength_scores: Share
    general: int
    standard: int
    battle_standard: int
    quarter: int
    quarter_strength: NonNegativeInt
    standard_size: tuple[int, int]
    outcomes: tuple[Outcome, ...]
