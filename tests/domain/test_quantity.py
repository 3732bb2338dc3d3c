import math

import pytest

from app.domain.errors import Refused
from app.domain.quantity import Quantity


def test_support():
    assert Quantity().support == (-math.inf, math.inf)
    assert Quantity(upper=5, log=True).support == (0, 5)


def test_the_limits_themselves_are_allowed():
    assert [Quantity(lower=0, upper=1).check(value) for value in (0, 1)] == [0, 1]


@pytest.mark.parametrize(
    ("quantity", "text", "message"),
    [
        (Quantity("%", 0, 100), "101", "above 100%"),
        (Quantity("days", 1), "0,5", "below 1\u00a0days"),
        (Quantity(log=True), "0", "log scale"),
    ],
)
def test_values_outside_are_refused(quantity, text, message):
    with pytest.raises(Refused, match=message):
        quantity.read(text)


@pytest.mark.parametrize(
    ("quantity", "value"),
    [(Quantity(upper=1), 0.007), (Quantity("%", upper=1), 0.7), (Quantity(upper=100), 0.7)],
)
def test_a_percent_sign_divides_only_on_a_proportion(quantity, value):
    assert quantity.read("0.7 %") == value
