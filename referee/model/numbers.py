"""The numbers and switches of a game system. `rulesets/whfb6.toml` explains each."""

from typing import Annotated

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
    monsters_turn_to_face: bool
    terrain: dict[str, PositiveFloat]
    obstacle: Share


class Shooting(Strict):
    base: int
    one_always_misses: bool
    long_shots: dict[int, Face]
    short_range: Share
    hill_ranks: PositiveInt
    screen: PositiveInt
    chariot_rider_hit: Face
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
    wrecks_chariots: PositiveInt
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
    most_overkill: NonNegativeInt
    lap: NonNegativeInt


class Leadership(Strict):
    dice: PositiveInt
    highest: PositiveInt
    general_within: NonNegativeFloat
    battle_standard_within: NonNegativeFloat
    double_one_holds: bool
    rally_share: Share
    musician_rally: int
    terror_within: NonNegativeFloat
    stupid_move: Share
    stupid_odd_model: Face


class Panic(Strict):
    casualties: Share
    fleeing_friends_within: NonNegativeFloat
    friends_broke_within: NonNegativeFloat
    friends_run_down_within: NonNegativeFloat
    friends_shot_down_within: NonNegativeFloat
    lone_model_wounds: NonNegativeInt
    flanker_strength: NonNegativeInt


class Flight(Strict):
    slow: DiceField
    fast: DiceField
    fast_above: NonNegativeInt
    tie_catches: bool
    standards_taken_from_the_slain: bool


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
    under_strength: Share
    under_strength_scores: Share
    general: int
    standard: int
    battle_standard: int
    quarter: int
    quarter_strength: NonNegativeInt
    standard_size: tuple[int, int]
    outcomes: tuple[Outcome, ...]
