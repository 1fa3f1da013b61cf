import pytest
from rules.troops import RULES

from referee.rules.victory import outcome, points_conceded


@pytest.mark.parametrize(
    ("started", "left", "fleeing", "points"),
    [
        (20, 20, False, 0),
        (20, 10, False, 0),
        (20, 9, False, 163),
        (20, 0, False, 325),
        (20, 18, True, 325),
        (3, 1, False, 163),
    ],
)
def test_points_for_a_unit_of_325(started, left, fleeing, points):
    assert points_conceded(RULES, cost=325, started=started, left=left, fleeing=fleeing).value == points


@pytest.mark.parametrize(
    ("size", "margin", "result"),
    [
        (2000, 299, None),
        (2000, 300, "minor victory"),
        (2999, 300, "minor victory"),
        (2500, 599, "minor victory"),
        (2500, 600, "solid victory"),
        (2000, 1199, "solid victory"),
        (2000, 1200, "massacre"),
        (500, 74, None),
        (500, 75, "minor victory"),
        (3000, 449, None),
        (0, 0, None),
    ],
)
def test_the_result(size, margin, result):
    assert outcome(RULES, margin=margin, size=size).value == result
