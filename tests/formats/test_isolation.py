"""Whatever a reader does, its caller gets a result or a refusal."""

import os
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.domain.errors import Invalid, Refused, TryAgain
from app.formats import isolation
from app.formats.isolation import read_isolated


@pytest.fixture(params=["command", "server"])
def read(request):
    """A server calls from a thread, and so gets its children from the fork server."""
    if request.param == "command":
        yield lambda *call: read_isolated("a.csv", *call)
    else:
        with ThreadPoolExecutor(1) as pool:
            yield lambda *call: pool.submit(read_isolated, "a.csv", *call).result()


def refuse():
    raise Invalid({"title": "Too long."})


def hoard():
    held = b"x" * 300_000_000
    time.sleep(20)
    return len(held)


def test_the_reader_runs_in_another_process(read):
    assert read(os.getpid) != os.getpid()
    assert read(divmod, 7, 2) == (3, 1)


def test_a_refusal_arrives_whole(read):
    with pytest.raises(Invalid, match=r"^Too long\.$") as refusal:
        read(refuse)
    assert refusal.value.problems == {"title": "Too long."}


def test_a_fault_of_ours_is_not_blamed_on_the_file(read):
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        read(divmod, 1, 0)


def test_a_reader_that_dies_is_a_refusal(read):
    with pytest.raises(Refused, match=r"a\.csv is damaged"):
        read(os._exit, 134)


def test_memory_is_capped(read, monkeypatch):
    monkeypatch.setattr(isolation, "MAX_READING_BYTES", 200_000_000)
    with pytest.raises(Refused, match=r"limit of 0\.2 GB of memory"):
        read(hoard)


def test_memory_is_watched_where_the_system_does_not_cap_it(monkeypatch):
    monkeypatch.setattr(isolation, "_WATCH_MEMORY", True)
    monkeypatch.setattr(isolation, "_resident_bytes", lambda pid: 2 * 10**9)
    with pytest.raises(Refused, match="GB of memory"):
        read_isolated("a.csv", time.sleep, 20)


def test_time_is_capped_even_inside_one_call(read, monkeypatch):
    monkeypatch.setattr(isolation, "MAX_READING_SECONDS", 0)
    with pytest.raises(Refused, match="takes longer to read than the limit"):
        read(re.match, "(a+)+b", "a" * 60)


def test_the_result_is_bounded(read, monkeypatch):
    monkeypatch.setattr(isolation, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(Refused, match="unpacks to more than the limit of 1 MB"):
        read(bytes, 1_000_001)


def test_files_take_turns_and_a_refusal_gives_its_turn_back(monkeypatch):
    monkeypatch.setattr(isolation, "_turns", turns := threading.BoundedSemaphore(1))
    monkeypatch.setattr(isolation, "_WAIT_SECONDS", 0)
    with turns, pytest.raises(TryAgain, match="Other files are being read"):
        read_isolated("a.csv", int)
    with pytest.raises(Refused, match="damaged"):
        read_isolated("a.csv", os._exit, 1)
    assert read_isolated("a.csv", int) == 0
