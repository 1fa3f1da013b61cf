"""Every topic, in the order of a turn."""

from referee.ask import attacks, combat, leadership, lookups, magic, movement

TOPICS = {
    topic.name: topic
    for topic in (
        movement.MOVE,
        movement.MARCH,
        movement.CHARGE,
        movement.STAND_AND_SHOOT,
        leadership.RALLY,
        magic.CAST,
        magic.DISPEL,
        attacks.SHOOT,
        attacks.STRIKE,
        attacks.HIT,
        attacks.WOUND,
        attacks.SAVE,
        combat.RANKS,
        combat.COMBAT,
        leadership.BREAK,
        combat.PURSUIT,
        leadership.MUST_TEST,
        lookups.TABLE,
        lookups.POINTS,
    )
}
