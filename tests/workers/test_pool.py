import os
from types import SimpleNamespace

import pytest

import bownership
from bownership.workers import pool
from bownership.workers.pool import run_all


def square(number):
    if number in (7, 150):
        os._exit(1)
    return number * number


def test_an_item_that_kills_its_worker_is_found_and_the_rest_go_on():
    found = list(run_all(square, range(200), 2, if_killed=lambda number: -number))
    assert found == [-n if n in (7, 150) else n * n for n in range(200)]


def test_without_a_stand_in_a_killed_worker_gets_one_line():
    with pytest.raises(bownership.BownershipError, match="a worker was killed"):
        list(run_all(square, range(20), 2))


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(pool, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(pool, "_surviving", lambda work, items, jobs, if_killed: [jobs])
    assert list(run_all(abs, range(500), 128)) == [61]
