"""Tables of general-population survival. Expected values are products and ratios of their cells."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.limits import MAX_POPULATION_ROWS
from app.features.survival.formats.choices import Unsettled
from app.features.survival.formats.population_table import read_population
from tests.formats.samples import workbook


def read(content, **chosen):
    data = content.encode() if isinstance(content, str) else content
    return read_population("p.csv", data, chosen)


def curve(content, **chosen):
    population = read(content, **chosen).population
    return pytest.approx(dict(zip(population["times"], population["survival"], strict=True)))


def asked(content, **chosen):
    with pytest.raises(Unsettled) as caught:
        read(content, **chosen)
    return {choice.field for choice in caught.value.choices if not choice.value}


@pytest.mark.parametrize(
    "content",
    [
        "years,survival\n0,1\n5,0.9\n10,0.75",
        "Year,Survival (%)\n5,90\n10,75",
        "General population\n\nTime (years);Expected survival\n10;0,75\n5;0,9",
        "years,alive\n0,1000\n5,900\n10,750\n15,0",
        "years\tS(t)\n0\t100%\n5\t90%\n10\t75%\n15\tNA",
    ],
)
def test_survival_by_time_starts_from_one(content):
    assert curve(content) == {0: 1, 5: 0.9, 10: 0.75}
    assert read(content).population["unit"] == "years"
    assert "It is 90% after 5 years and 75% after 10 years" in read(content).description[1]


@pytest.mark.parametrize(
    ("content", "fields"),
    [
        ("time,survival\n1,0.99\n2,0.98", {"time_unit"}),
        ("years,survival\n30,12\n40,1.5", {"clock", "measure"}),
        ("years,Survival (%)\n1,0.99\n2,0.98", {"measure"}),
        ("years,mortality\n1,0.02\n2,0.01", {"measure"}),
        ("years,survival\n60,0.9\n61,0.89", {"clock"}),
        ("years,survival\n0,1\n50,0.95\n100,0.02", {"clock"}),
        ("year,lx\n0,1000\n1,990", {"clock"}),
        ("year,age,survival\n0,60,1\n1,61,0.99", {"time"}),
        ("age,survival\n0,1\n1,0.99", {"age"}),
        ("age,Lx\n0,1000\n1,990", {"measure"}),
        ("age,lx,age,lx\n0,1000,0,1000\n1,990,1,995", {"time", "survival"}),
    ],
)
def test_what_is_not_sure_is_asked(content, fields):
    assert asked(content) == fields


@pytest.mark.parametrize(
    ("content", "chosen", "message"),
    [
        ("years,survival\n1,0.9\n2,0.95", {}, "row 3: .* survival cannot rise"),
        ("years,survival\n0,0.9\n2,0.8", {}, "row 2: survival at time 0 must be 1"),
        ("years,survival\n1,0.9\n1,0.8", {}, "row 3: an earlier row has the same time"),
        ("years,survival\n1,0.9\n,0.8", {}, "row 3: there is no value under “years”"),
        ("years,survival\n-1,1\n2,0.8", {}, "row 2: a number is negative"),
        ("years,survival\n1,90%\n2,0.8", {}, "row 3: this value has no percent sign"),
        ("years,survival\n1,90\n2,80", {"measure": "share"}, "row 2: .* is above 1"),
        ("years,survival\n0,1", {}, "no survival above 0 after"),
        ("years,survival\n1,0.9", {"time_unit": "days"}, "says years, but you chose days"),
        ("year,survival\n2020,1\n2021,0.9", {"clock": "time"}, "more than 130 years"),
        ("age,qx\n60,12\n61,13", {"age": "60"}, "row 2: .* is no probability"),
        ("age,qx\n60,0.01\n65,0.02", {"age": "60"}, "row 3: a year is missing"),
        ("age,lx\n60,900\n65,800", {"age": "50"}, "age of 50. Its ages run from 60 to 65"),
        ("age,lx\n60,900\n65,800", {"age": "65"}, "age of 65"),
        ("age,lx\n60,900\n65,800", {"age": "old"}, "“old”"),
    ],
)
def test_a_bad_table_gets_its_cause(content, chosen, message):
    with pytest.raises(Unsettled, match=message):
        read(content, **chosen)


def test_too_many_rows_are_refused():
    rows = "".join(f"{day},1\n" for day in range(MAX_POPULATION_ROWS + 1))
    with pytest.raises(Unsettled, match="limit of 10,000 rows"):
        read(f"days,survival\n{rows}")


def test_a_life_table_is_read_from_the_patients_age():
    assert curve("age,qx\n59,0.5\n60,0.1\n61,0.2\n62+,1", age="60") == {0: 1, 1: 0.9, 2: 0.72}
    assert curve("age,qx (%)\n60,0.5\n61,0.8", age="61") == {0: 1, 1: 0.992}
    grouped = "Age,l(x)\n<1,1000\n1-4,990\n5-9,900\n10 and over,400"
    assert curve(grouped, age="7,5") == {0: 1, 2.5: 400 / math.sqrt(900 * 400)}


def test_one_population_is_chosen_among_years_and_sexes():
    rows = [
        [year, sex, age, 0.5, 1000 - (age - 60) * step * (year - 2019), 7]
        for year in (2020, 2021)
        for sex, step in (("F", 10), ("M", 30), ("All", 20))
        for age in (60, 61)
    ]
    content = workbook(Table=[["Invented"], ["Year", "Sex", "Age", "qx", "lx", "Lx"], *rows])
    assert asked(content) == {"rows"}
    assert asked(content, rows="Sex=M") == {"rows_2"}
    assert curve(content, rows="M", rows_2="2021", age="60") == {0: 1, 1: 0.94}
    reading = read(content, rows="M", rows_2="2021", age="60").population["reading"]
    assert all(words in reading for words in ("p.csv", "aged 60", "“Sex” is “M”", "“2021”"))


SIDE_BY_SIDE = "Life table,,,,\nMales,,,Females,\nage,qx,,age,qx\n60,0.2,,60,0.1\n61,0.5,,61,0.2"


@pytest.mark.parametrize(
    "content",
    [
        SIDE_BY_SIDE,
        "age,lx_female,Male lx\n60,500,1000\n61,450,800\n62,360,400\n63,100,0",
        "Age,Sex,qx\n60,M,0.2\n60,F,0.1\n61,M,0.5\n61,F,0.2",
        "sex,age,qx\nWomen,60,0.1\nWomen,61,0.2\nMen,60,0.2\nMen,61,0.5",
    ],
)
def test_women_and_men_are_mixed_by_their_shares_at_the_start(content):
    """Women have 0.9 and 0.72, and men 0.8 and 0.4."""
    assert asked(content) == {"age", "women"}
    assert curve(content, age="60", women="25%") == {0: 1, 1: 0.825, 2: 0.48}
    assert curve(content, age="60", women="0") == {0: 1, 1: 0.8, 2: 0.4}
    assert read(content, age="60", women="100").population["survival"][:3] == pytest.approx(
        [1, 0.9, 0.72]
    )
    reading = read(content, age="60", women="25").population["reading"]
    assert "aged 60 at the trial's start, 25% of them women" in reading


@pytest.mark.parametrize(
    ("typed", "message"), [("0.4", "a share of 1"), ("1", "a share of 1"), ("140", "0 to 100")]
)
def test_a_doubtful_percentage_of_women_is_refused(typed, message):
    with pytest.raises(Unsettled, match=message):
        read(SIDE_BY_SIDE, age="60", women=typed)


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("Wales,,,England,", ["qx (Wales)", "qx (England)"]),
        (",Males,,,Females", ["qx (column 2)", "qx (column 5)"]),
        ("Life table,,,,", ["qx (column 2)", "qx (column 5)"]),
    ],
)
def test_doubled_columns_go_by_the_headings_above_them_where_those_are_plain(above, names):
    with pytest.raises(Unsettled) as caught:
        read(SIDE_BY_SIDE.replace("Males,,,Females,", above))
    assert [label for _, label in caught.value.choices[-1].options if "qx" in label] == names


@given(st.lists(st.integers(0, 5000), min_size=2, max_size=30), st.integers(0, 99))
def test_lx_and_qx_give_the_same_curve_and_it_never_rises(deaths, place):
    risks = np.array(deaths) / 10_000
    alive = 100_000 * np.cumprod([1, *(1 - risks)])
    age = str(40 + place * len(risks) / 100)
    by_risk, by_number = (
        read(f"age,{name}\n" + "".join(f"{40 + i},{v}\n" for i, v in enumerate(values)), age=age)
        for name, values in (("qx", risks), ("lx", alive))
    )
    survival = by_risk.population["survival"]
    assert survival == pytest.approx(by_number.population["survival"])
    assert (by_risk.population["times"][0], survival[0]) == (0, 1)
    assert (np.diff(survival) <= 0).all()
    assert (np.diff(by_risk.population["times"]) > 0).all()
