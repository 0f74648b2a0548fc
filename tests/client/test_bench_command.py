"""`pairingd bench`. Its figures are checked for agreeing with each other, and never for speed."""

import itertools
import json

import pytest
from click.testing import CliRunner

from pairingd import Curve
from pairingd._commands import main
from pairingd._commands.bench_load import percentile_ms
from pairingd._commands.bench_workloads import WORKLOADS
from support.clients import url_of
from support.go_between import GoBetween, Refusal


def bench(url, *flags):
    flags = ["bench", "--url", url, "--seconds=0.05", "--batch-size=8", *flags]
    return CliRunner().invoke(main, flags, catch_exceptions=False)


@pytest.mark.parametrize("protocol", ["rest", "grpc"])
def test_every_kind_of_work(service, protocol):
    with GoBetween(service) as between:
        finished = bench(url_of(protocol, between), "--json")
    document = json.loads(finished.stdout)
    assert (finished.exit_code, document["protocol"]) == (0, protocol)
    assert [report["work"] for report in document["results"]] == list(WORKLOADS)
    assert sum(report["requests"] + 1 for report in document["results"]) == len(between.requests)
    for report in document["results"]:
        size, senders = (1, 1) if report["work"] == "single" else (8, 2)
        assert (report["batch_size"], report["concurrency"]) == (size, senders)
        rate = report["requests"] * size / report["seconds"]
        assert report["items_per_second"] == pytest.approx(rate)
        p50, p90, p99, most = report["latency_ms"].values()
        assert 0 < p50 <= p90 <= p99 <= most <= 1000 * report["seconds"]
        assert (report["refused"], report["devices"]) == ({}, ["cpu"])


def test_the_work_is_what_its_name_says():
    def made(name, count=200):
        call, cases = WORKLOADS[name].make(Curve(WORKLOADS[name].curve))
        items, answers = zip(*itertools.islice(cases, count), strict=True)
        return call, [item.pairs for item in items], answers

    for name, lengths in ("pairs", (96, 192)), ("compressed", (48, 96)), ("bn254", (64, 128)):
        g1s, g2s, _ = zip(*(pair for [pair] in made(name, 20)[1]), strict=True)
        assert (len(set(g1s)), len(set(g2s)), len(g1s[0]), len(g2s[0])) == (20, 20, *lengths)
    call, items, _ = made("shared-g2")
    assert (call.own_side, {pair.g2 for [pair] in items}) == ("g1", {None})
    for name, false in ("checks-true", 0), ("checks-mixed", 2), ("checks-false", 200):
        _, items, verdicts = made(name)
        assert verdicts.count(False) == false
        assert len({(first.g2, second.g2) for first, second in items}) == 1
        assert len({pair.g1 for item in items for pair in item}) == 400


def test_percentiles_are_by_nearest_rank():
    seconds = [n / 1000 for n in range(1, 201)]
    assert [percentile_ms(seconds, p) for p in (50, 90, 99, 100)] == [100, 180, 198, 200]
    assert (percentile_ms([0.25], 50), percentile_ms([], 50)) == (250, None)


def test_the_table_and_the_bar(service):
    finished = bench(service.url, "single", "checks-mixed", "--batch-size=60", "--progress")
    headings, *rows = finished.stdout.splitlines()
    assert headings.split()[:6] == ["work", "batch", "requests", "items/s", "p50", "ms"]
    assert [row.split()[:2] for row in rows] == [["single", "1"], ["checks-mixed", "60"]]
    assert "checks-mixed:" in finished.stderr


def test_refusals_are_counted_and_not_credited(service):
    def answer(_request, honest):
        if len(between.requests) > 1:
            raise Refusal("overloaded", retry_after=100)
        return honest()

    with GoBetween(service, answer) as between:
        finished = bench(between.url, "pairs", "--json")
    [report] = json.loads(finished.stdout)["results"]
    assert (finished.exit_code, report["refused"]) == (1, {"overloaded": 2})
    assert (report["items_per_second"], report["latency_ms"]["p50"]) == (0, None)


def test_a_wrong_answer_ends_the_run(service):
    def answer(_request, honest):
        reply = honest()
        reply["results"][3]["ok"] = len(between.requests) == 1
        return reply

    with GoBetween(service, answer) as between:
        finished = bench(between.url, "checks-true", "--seconds=600")
    assert (finished.exit_code, finished.stdout) == (2, "")
    assert "checks-true: cpu gave a wrong answer to item 3" in finished.stderr


def test_what_the_service_cannot_do_is_explained(service):
    assert "at most 32768" in bench(service.url, "checks-true", "--batch-size=40000").stderr
    assert "no ready card" in bench(service.url, "single", "--backend=fpga").stderr
