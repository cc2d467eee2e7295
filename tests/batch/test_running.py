import pytest

from batch_tasks import obey
from worldgen.batch import Failed, Progress, open_pool, run_batch
from worldgen.errors import InputError
from worldgen.llm.budget import Budget


def results(orders, workers, kept=None):
    kept = [] if kept is None else kept
    with open_pool(workers) as pool:
        named = ((str(at), order) for at, order in enumerate(orders))
        run_batch(pool, obey, named, lambda name, result: kept.append((int(name), result)))
    return kept


@pytest.mark.parametrize("workers", [1, 2])
def test_results_come_in_order_and_a_bad_item_stops_nothing(workers):
    kept = results([("sleep", 0.2), ("refuse", "no good"), ("bug", "x"), *[("go", 0)] * 40], workers)
    assert [at for at, _ in kept] == list(range(43))
    assert kept[1][1] == Failed("no good")
    assert "KeyError" in kept[2][1].reason
    assert kept[-1][1] == "go"


def test_only_an_item_that_always_kills_its_worker_is_given_up(tmp_path):
    orders = [("go", 0), ("die once", tmp_path / "a"), ("sleep", 0.1), ("die", tmp_path / "b"), ("go", 0)]
    kept = [result for _, result in results(orders, 2)]
    assert "worker died" in kept.pop(3).reason
    assert kept == ["go", "die once", "sleep", "go"]


def test_an_outage_stops_the_batch_and_keeps_what_is_finished():
    kept = []
    with pytest.raises(InputError, match="down"):
        results([("go", 0), ("outage", "down"), ("sleep", 0.1), *[("go", 0)] * 100], 2, kept)
    assert kept[:2] == [(0, "go"), (2, "sleep")]
    assert len(kept) < 20


@pytest.mark.parametrize("workers", [0, 100_000])
def test_an_absurd_number_of_workers_is_refused(workers):
    with pytest.raises(InputError, match="number of workers"):
        results([], workers)


def test_requests_are_given_turns_at_the_rate(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 100.0)
    budget = Budget(None, None, 50, 6)
    assert [budget.book() for _ in range(3)] == [(0, 50), (10, 50), (20, 50)]


def test_time_left_goes_by_this_start_alone(monkeypatch):
    progress = Progress(total=1100, done=1000)
    monkeypatch.setattr("time.monotonic", lambda: progress._began + 2)
    assert str(progress.advance("", tokens=1500)) == "1,001/1,100, 0:03:18 left, 1,500 tokens spent"
