"""What the headings of patient tables mean, in R, Stata, SAS, ADaM and people's own sheets."""

import re
import unicodedata

from app.domain.column_values import TimeUnit


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_UNITS = {
    word: unit
    for unit, spellings in {
        TimeUnit.DAYS: "day days tage jours dias giorni dagen",
        TimeUnit.WEEKS: "week weeks wk wks wochen semaines semanas settimane weken",
        TimeUnit.MONTHS: "month months mo mos mth mths mnths monate mois meses mesi maanden",
        TimeUnit.YEARS: "year years yr yrs jahre annees ans anos anni jaren",
    }.items()
    for word in spellings.split()
}
_SHORT_UNITS = {unit.value[0]: unit for unit in TimeUnit}
ENDPOINTS = _set("os pfs dfs efs rfs dss ttp ttd")
_SURVIVAL = ENDPOINTS | _set("overall survival surv")
_TIME = _set(
    "time times t futime stime survtime ostime pfstime eventtime ttime tte aval duration followup "
    "follow fu lenfol zeit temps tiempo tempo tijd"
)
_AROUND_TIME = _SURVIVAL | _set("in to of or up event death last since from start observed")
_HAPPENED = _set(
    "event events evt dead death died deceased failure failed progressed progression relapse "
    "relapsed recurrence ereignis tod verstorben evenement deces evento muerte"
)
_NOT_HAPPENED = _set("alive living censored censor censoring cens cnsr survived zensiert censure")
_STATUS = _set("status stat fustat fstat outcome delta vital")
_AROUND_EVENT = _SURVIVAL | _set("indicator ind flag observed occurred is has had or")
_ARM = _set(
    "arm arms armcd actarm trt trtp trta trt01p trt01a rx tx treat treatment therapy group grp "
    "strata gruppe behandlung groupe bras traitement grupo tratamiento"
)
_AROUND_ARM = _set("study trial name id randomised randomized assigned planned")
_PERSON = _set("patient pat pt subject subj participant person case record")
NAMES = _set("name surname initials")
_IDENTIFIER = NAMES | _set("id pid usubjid subjid patid ptid patientid subjectid patno mrn nhs")
_AROUND_PERSON = _set("no nr num number code identifier unique study first last full")


def words(heading: str) -> frozenset[str]:
    """ "OS_months", "osMonths" and "OS (months)" have the same two."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", heading[:200])
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", parted))
    return frozenset(re.findall(r"[^\W_]+", bare.casefold()))


def unit_named(heading: str) -> TimeUnit | None:
    found = words(heading)
    units = {_UNITS[word] for word in found & _UNITS.keys()}
    if not units and found & (_TIME | _SURVIVAL):
        units = {_SHORT_UNITS[word] for word in found & _SHORT_UNITS.keys()}
    return units.pop() if len(units) == 1 else None


def may_be_time(heading: str) -> bool:
    found = words(heading)
    return bool(found & _TIME or unit_named(heading)) and not found & {"age", "date", "unit"}


def is_time(heading: str) -> bool:
    rest = words(heading) - _TIME - _AROUND_TIME - _UNITS.keys() - _SHORT_UNITS.keys()
    return may_be_time(heading) and not rest


def is_endpoint(heading: str) -> bool:
    """A bare "OS" is a time in some tables and an event in others."""
    return bool(words(heading)) and words(heading) <= _SURVIVAL


def may_be_event(heading: str) -> bool:
    found = words(heading)
    named = found & (_HAPPENED | _NOT_HAPPENED | _STATUS)
    return bool(named) and not may_be_time(heading) and not found & {"date", "age", "cause"}


def is_event(heading: str) -> bool:
    """So "ECOG status" is not, though it may be two-valued."""
    rest = words(heading) - _HAPPENED - _NOT_HAPPENED - _STATUS - _AROUND_EVENT
    return may_be_event(heading) and rest <= {"0", "1", "2", "yes", "no", "y", "n"}


def says_happened(text: str) -> bool:
    """Of a heading or a cell. "Event-free" does not, nor does "Event (0 = dead)"."""
    found = words(text)
    return bool(found & _HAPPENED) and found <= _HAPPENED | _AROUND_EVENT | {"status"}


def says_not_happened(text: str) -> bool:
    found = words(text)
    return (bool(found) and found <= _NOT_HAPPENED) or found == {"no", "event"}


def marks_no_event(heading: str) -> bool:
    """As "CNSR", "os_censored", "is_alive" and "event_free" do."""
    found = words(heading) - _AROUND_EVENT
    free = "free" in found and found - {"free"} <= _HAPPENED
    return free or (bool(found) and found <= _NOT_HAPPENED)


def may_be_arm(heading: str) -> bool:
    return bool(words(heading) & _ARM)


def is_arm(heading: str) -> bool:
    return may_be_arm(heading) and words(heading) <= _ARM | _AROUND_ARM


def is_identifier(heading: str) -> bool:
    found, naming = words(heading), _PERSON | _IDENTIFIER
    return bool(found & naming) and found <= naming | _AROUND_PERSON
