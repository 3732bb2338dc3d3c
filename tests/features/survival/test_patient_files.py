"""Patient tables as people save them. Every expected value is counted from the table beside it."""

import datetime
import pickle
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.column_values import TimeUnit
from app.domain.errors import Refused
from app.domain.limits import MAX_ARMS
from app.features.survival.formats import patient_table
from app.features.survival.formats.choices import Unsettled
from app.features.survival.formats.patient_table import read_patients
from tests.formats.samples import workbook
from tests.reference import DATA, expected_rows, needs_data

PATIENTS = [(0, 1, "A"), (1.5, 1, "A"), (4, 0, "A"), (2.25, 1, "B"), (3, 0, "B"), (3, 0, "B")]


def table(header, line="{t},{e},{a}", codes=(0, 1)):
    rows = (line.format(t=t, e=codes[e], a=a, i=i) for i, (t, e, a) in enumerate(PATIENTS))
    return "\n".join([header, *rows, ""])


def read(content, **chosen):
    return read_patients("t.csv", content.encode() if isinstance(content, str) else content, chosen)


def rows_of(file):
    return sorted(
        (time, had, label)
        for label, arm in file.arms.items()
        for had, counts in ((1, arm.events), (0, arm.censored))
        for time, count in zip(arm.times.tolist(), counts, strict=True)
        for _ in range(int(count))
    )


def is_right(file):
    return rows_of(file) == sorted(PATIENTS)


def refusal(content, **chosen):
    with pytest.raises(Unsettled) as caught:
        read(content, **chosen)
    return caught.value


def asked(content, **chosen):
    """The values of the options of each open choice."""
    choices = refusal(content, **chosen).choices
    return {c.field: [value for value, _ in c.options] for c in choices if not c.value}


@needs_data
def test_the_colon_trial_is_read_as_the_csv_module_reads_it():
    rows = expected_rows("survival/colon_full.csv")
    file = read((DATA / "survival/colon_full.csv").read_bytes())
    assert rows_of(file) == sorted((float(r["time"]), int(r["event"]), r["arm"]) for r in rows)


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("time,event,arm", None),
        ("os_months,os_event,trt", "months"),
        ("futime,dead,rx", None),
        ("Time (yrs),Died,Treatment group", "years"),
        ("timeToDeathDays,death,group", "days"),
        ("OS.time,Event indicator,treat", None),
        ("Follow-up [weeks],Death,Study arm", "weeks"),
        ("Zeit (Monate),Ereignis,Gruppe", "months"),
        ("OS,death,arm", None),
    ],
)
def test_usual_headings_need_no_question(header, unit):
    file = read(table(header))
    assert is_right(file)
    assert file.unit == unit


def test_what_was_read_is_described_and_can_be_overridden():
    file = read(table("time,event,arm"))
    assert file.description == (
        "Times were read from “time”, and arms from “arm”.",
        "Under “event”, “1” is the event. Any other patient is censored.",
        "“A”: 3 patients, of whom 2 had the event.",
        "“B”: 3 patients, of whom 1 had the event.",
    )
    sent = {choice.field: choice.value for choice in file.choices}
    assert is_right(read(table("time,event,arm"), **sent))
    other = read(table("time,event,arm"), **sent | {"event_value": "event=0", "arm": "-"})
    assert rows_of(other) == sorted((t, 1 - e, "All patients") for t, e, _ in PATIENTS)


def test_a_unit_that_contradicts_the_file_or_a_human_life_is_refused():
    read(table("months,event,arm")).check_unit(TimeUnit.MONTHS)
    with pytest.raises(Refused, match="in months, but you chose years"):
        read(table("months,event,arm")).check_unit(TimeUnit.YEARS)
    with pytest.raises(Refused, match="730 years, which is longer than anyone lives"):
        read("time,event\n20,1\n730,0").check_unit(TimeUnit.YEARS)


@pytest.mark.parametrize(
    ("heading", "codes"),
    [
        ("event", (1, 2)),
        ("status", (0, 1)),
        ("censored", (1, 0)),
        ("CNSR", (1, 0)),
        ("alive", ("yes", "no")),
        ("Event (0 = dead)", (1, 0)),
        ("event_free", (1, 0)),
        ("death censored", (1, 0)),
        ("outcome", ("well", "gone")),
        ("outcome", ("not dead", "dead")),
        ("OS", (0, 1)),
        ("dead", ("", "x")),
    ],
)
def test_a_coding_that_could_go_either_way_is_asked(heading, codes):
    content = table(f"time,{heading},arm", codes=codes)
    assert sorted(asked(content, event=heading)["event_value"]) == sorted(
        f"{heading}={code}" for code in codes
    )
    assert is_right(read(content, event=heading, event_value=str(codes[1])))


@pytest.mark.parametrize(
    ("heading", "codes"),
    [
        ("status", ("Alive", "Dead")),
        ("censored", ("censored", "event")),
        ("OS_STATUS", ("0:LIVING", "1:DECEASED")),
        ("event", ("FALSE", "TRUE")),
        ("died", ("N", "Y")),
        ("event", ("0.0", "1.0")),
    ],
)
def test_a_coding_that_speaks_for_itself_is_not(heading, codes):
    assert is_right(read(table(f"time,{heading},arm", codes=codes)))


def test_a_column_with_one_value_is_asked():
    content = "time,event\n1,1\n2,1"
    assert asked(content) == {"event_value": ["event=1", "neither"]}
    assert read(content, event_value="1").arms["All patients"].event_count == 2
    assert "there are no events" in str(refusal(content, event_value="neither"))


def test_what_was_said_of_one_column_is_not_applied_to_another():
    content = table("time,dead,alive,arm", "{t},{e},{e},{a}")
    assert "event" in asked(content)
    assert "event_value" in asked(content, event="alive", event_value="dead=1")
    assert "event" in asked(table("time,event,arm"), event="evnet")


@pytest.mark.parametrize(
    ("header", "unsure"),
    [
        ("a,b,c,d", {"time", "event", "arm"}),
        ("os_months,event,arm,pfs_months", {"time"}),
        ("os_months,pfs_event,arm,x", {"time", "event"}),
        ("time,ECOG status,arm,x", {"event"}),
        ("Age (years),event,arm,x", {"time"}),
        ("time,event,sex,x", {"arm"}),
        ("time,event,age group,x", {"arm"}),
    ],
)
def test_columns_are_asked_where_they_are_not_sure(header, unsure):
    content = table(header, "{t},{e},{a},{i}")
    assert asked(content).keys() == unsure
    chosen = dict(zip(("time", "event", "arm"), header.upper().split(","), strict=False))
    assert is_right(read(content, **chosen, event_value="1"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("-2,1,A", "row 8: the time “-2” under “time” is negative"),
        ("2,2,A", "has 3 different values, but it needs two.*first “2” is in row 8"),
        ("2,0,C", "the arm “C” has no events"),
        ("soon,1,A", "row 8: “soon” under “time” is not a number"),
        ("2021-03-04,1,A", "row 8: there is a date under “time”"),
        ("04.03.2021,1,A", "row 8: there is a date under “time”"),
        ("04MAR2021,1,A", "row 8: there is a date under “time”"),
        ("5%,1,A", "row 8: .* is a percentage"),
        (f"2,1,{'x' * 200}", "row 8: .* is longer than the limit"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(row, message):
    with pytest.raises(Unsettled, match=message) as caught:
        read(table("time,event,arm") + row)
    assert not caught.value.asks
    assert pickle.loads(pickle.dumps(caught.value)).choices == caught.value.choices


@pytest.mark.parametrize("row", ["NA,1,A", "2,,A", "2,.,A", "2,1,", "Source: invented,,"])
def test_rows_with_a_gap_are_left_out_only_if_the_user_says_so(row):
    content = table("time,event,arm") + row
    assert "row 8: there is no value under" in str(refusal(content))
    file = read(content, incomplete="omit")
    assert is_right(file)
    assert "Left out for a missing value: 1 row, starting with row 8." in file.notes


def test_an_arm_in_two_cases_is_one_arm_and_none_is_a_treatment():
    file = read("time,event,arm\n1,1,None\n2,0,None\n3,1,none \n4,1,Drug")
    assert {label: arm.count for label, arm in file.arms.items()} == {"Drug": 1, "None": 3}
    assert "“none” was joined" in file.notes[0]
    arms = read("time,event,arm\n1,1,É+\n2,1,E\u0301+.\n3,1,É-", event_value="1").arms
    assert {label: arm.count for label, arm in arms.items()} == {"É+": 2, "É-": 1}


def test_two_endpoints_in_r_style_are_never_pooled():
    content = table('"",id,rx,time,status,etype', "{i},p{i},{a},{t},{e},2\n9{i},p{i},{a},9,1,1")
    assert "one patient in both row 2 and row 3" in str(refusal(content.replace("etype", "k")))
    assert asked(content.replace("etype", "k")) == {"rows": ["k=1", "k=2", "all"]}
    assert asked(content) == {"rows": ["etype=1", "etype=2", "all"]}
    assert is_right(read(content, rows="etype=2", event_value="1"))


def test_an_adam_table_is_narrowed_until_each_patient_has_one_row():
    line = "\n".join(
        f"S1,S1-{{i}},{kind},{{a}},B,{time},{unit},{{e}}"
        for kind, time, unit in (
            ("OS,Site", 700, "DAYS"),
            ("PFS,Site", 5, "MONTHS"),
            ("PFS,Central", "{t}", "MONTHS"),
        )
    )
    content = table("STUDYID,USUBJID,PARAMCD,PARQUAL,TRT01P,TRT01A,AVAL,AVALU,CNSR", line, (1, 0))
    assert asked(content) == {"rows": ["PARAMCD=OS", "PARAMCD=PFS", "all"]}
    assert "PARQUAL=Central" in asked(content, rows="PFS")["rows_2"]
    file = read(content, rows="PFS", rows_2="Central", event_value="0")
    assert is_right(file)
    assert file.unit is TimeUnit.MONTHS
    assert "both days and months" in str(refusal(content, rows="all", event_value="0"))


@pytest.mark.parametrize(
    ("heading", "event", "other"),
    [
        ("CNSR", "0", "1"),
        ("os_censored", "FALSE", "TRUE"),
        ("alive", "no", "yes"),
        ("event_free", "0", "1"),
        ("event", "1", "0"),
        ("status", "Dead", "Alive"),
    ],
)
def test_a_choice_against_the_files_own_words_is_cautioned(heading, event, other):
    content = table(f"time,{heading},arm", codes=(other, event))
    assert read(content, event=heading, event_value=event).cautions == ()
    (caution,) = read(content, event=heading, event_value=other).cautions
    assert f"“{event}” under “{heading}” means the event" in caution


def test_a_convention_is_said_only_where_there_is_one():
    assert "By the ADaM standard, “0” under “CNSR”" in str(refusal(table("time,CNSR,arm")))
    for value in "01":
        assert read(table("time,status,arm"), event_value=value).cautions == ()


def test_endpoints_are_noticed_without_identifiers_and_repeats_beside_a_row_number():
    assert "rows" in asked(table("time,event,arm,kind", "{t},{e},{a},OS\n1,1,{a},PFS"))
    twice = table("record,patient,time,event,arm", "{i},p{i},{t},{e},{a}\n9{i},p{i},1,1,{a}")
    assert asked(twice) == {"rows": ["all"]}
    assert read(twice, rows="all").arms["A"].count == 6


def test_each_arm_may_number_its_patients_from_one():
    assert len(read("id,time,event,arm\n1,1,1,A\n2,2,0,A\n1,1,1,B\n2,2,0,B").arms) == 2


@pytest.mark.parametrize("heading", ["Patient ID", "code"])
@pytest.mark.parametrize("field", ["time", "event", "arm", "unused"])
def test_an_identifier_is_never_returned_or_quoted(heading, field):
    content = table(f"{heading},time,event,arm", "SECRET{i},{t},{e},{a}")
    try:
        result = read(content, **{field: heading})
    except Unsettled as unsettled:
        result = unsettled, unsettled.choices
    assert "secret" not in repr(result).lower()


def test_a_table_without_headings_is_refused_without_quoting_it():
    with pytest.raises(Refused, match="needs a row of headings"):
        read(table("", "SECRET{i},{t} months,{e},{a}", ("alive", "dead")))


@pytest.mark.parametrize(
    "content",
    [
        "time,survival\n0,1\n1,0.8\n2,0.65",
        "time,n.risk,n.event,surv\n1,10,1,0.9\n2,9,0,0.9",
        "Months,Survival probability,arm\n0,100,A\n1,80,A\n2,65,B",
        "time,event,count\n1,1,20\n2,0,30",
        "time,event\n0,1\n1,0.8\n2,0.65",
    ],
)
def test_a_summary_is_not_taken_for_patients(content):
    assert "A row for each patient is needed" in str(refusal(content))


def test_late_entry_and_weights_are_not_passed_over_in_silence():
    notes = read(table("time,event,arm,entry,weights", "{t},{e},{a},0,2")).notes
    assert "from time 0, whatever “entry” says" in notes[0]
    assert "counts once, whatever “weights” says" in notes[1]


def test_a_number_with_two_readings_is_asked():
    content = "time;event\n1.250;1\n30;0"
    assert asked(content) == {"thousands": ["yes", "no"]}
    assert rows_of(read(content, thousands="yes"))[1][0] == 1250
    assert rows_of(read(content, thousands="no"))[0][0] == 1.25


def test_sheets_are_chosen_or_read_as_arms():
    sheets = {
        arm: [["time", "event"], *([t, e] for t, e, a in PATIENTS if a == arm)] for arm in "AB"
    }
    assert asked(workbook(**sheets)) == {"sheet": ["A", "B", "*"]}
    assert is_right(read(workbook(**sheets), sheet="*"))
    assert read(workbook(**sheets), sheet="B").arms["All patients"].event_count == 1
    about = [["Made by", "For"], ["Expert A", "Expert B"]]
    data = [["An invented trial"], [], ["time", "event", "arm"], *map(list, PATIENTS)]
    assert is_right(read(workbook(About=about, Data=data)))


def test_a_date_in_a_workbook_is_not_a_time():
    content = workbook(
        Data=[["time", "event"], [(datetime.date(2021, 3, 4), "yyyy-mm-dd"), 1], [2, 0]]
    )
    assert "row 2: there is a date" in str(refusal(content))


def test_the_limits_of_arms_and_patients(monkeypatch):
    content = "time,event,group\n" + "".join(f"{i},{i % 2},g{i // 2}\n" for i in range(600))
    assert f"300 arms, and the limit is {MAX_ARMS}" in str(refusal(content))
    assert read(content, arm="-").arms["All patients"].count == 600
    monkeypatch.setattr(patient_table, "MAX_PATIENTS", 599)
    assert "600 patients, and the limit is 599" in str(refusal(content, arm="-"))


@pytest.mark.full
def test_a_hundred_thousand_patients_are_read():
    rows = (f"p{i},{i / 64},{int(i % 4 < 2)},{'AB'[i % 2]}\n" for i in range(100_000))
    arms = read("id,time,event,arm\n" + "".join(rows)).arms.values()
    assert [(arm.count, arm.event_count) for arm in arms] == [(50_000, 25_000)] * 2


@given(
    more=st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 1), st.sampled_from("AB"))),
    style=st.sampled_from([",.", ";,", ";.", "\t,", "\t.", "|."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from(["", "Étude inventée\n\n"]),
    order=st.permutations(range(4)),
    codes=st.sampled_from([(0, 1), (1, 0), (1, 2), ("c", "e")]),
)
def test_the_way_of_saving_changes_nothing(more, style, encoding, title, order, codes):
    patients = PATIENTS + [(time / 100, event, arm) for time, event, arm in more]
    rows = [("time", "status", "arm", "id")] + [
        (str(t).replace(".", style[1]), str(codes[e]), a, f"n°{i}")
        for i, (t, e, a) in enumerate(patients)
    ]
    text = title + "\r\n".join(style[0].join(row[at] for at in order) for row in rows)
    file = read(text.encode(encoding), event_value=str(codes[1]))
    assert Counter(rows_of(file)) == Counter(patients)


@settings(max_examples=150)
@given(
    header=st.permutations(["time", "event", "arm", "id", "etype"]),
    rows=st.lists(
        st.lists(st.sampled_from(["0", "1", "1", "2.5", "", "NA", "-1", "a", "inf"]), max_size=5),
        max_size=6,
    ),
)
def test_any_table_ends_in_patients_or_a_refusal_whatever_is_answered(header, rows):
    content, chosen = "\n".join(map(",".join, [header, *rows])), {}
    for _ in range(9):
        try:
            arms = read(content, **chosen).arms.values()
        except Refused as refused:
            if not getattr(refused, "asks", False):
                return
            chosen = {c.field: c.value or c.options[0][0] for c in refused.choices}
        else:
            assert all(arm.event_count and arm.times[0] >= 0 for arm in arms)
            return
    pytest.fail("The questions never ended.")
