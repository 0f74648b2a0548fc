"""`pairingd bench`."""

import json
from typing import Any

import click

from pairingd._commands.bench_workloads import WORKLOADS
from pairingd._commands.connection import connected, connection_options, explained
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.progress import progress_option

_KINDS = "\b\nThe kinds of work:\n" + "\n".join(
    f"  {name:<14}{w.about}" for name, w in WORKLOADS.items()
)
_ROW = "{:<14}{:>6}{:>10}{:>11}{:>10}{:>10}{:>10}{:>10}{:>9}  {}"


@click.command(epilog=_KINDS)
@click.argument("work", nargs=-1, type=click.Choice(list(WORKLOADS)), metavar="[WORK]...")
@connection_options
@click.option(
    "--seconds",
    type=click.FloatRange(0, 86400, min_open=True),
    default=3.0,
    show_default=True,
    help="How long to keep starting requests, for each kind of work.",
)
@click.option(
    "--batch-size",
    type=click.IntRange(1),
    default=1000,
    show_default=True,
    help="Items in a request.",
)
@click.option(
    "--concurrency",
    type=click.IntRange(1, 1024),
    default=2,
    show_default=True,
    help="Requests in flight. Raise it to load several replicas.",
)
@click.option(
    "--backend", type=click.Choice(["auto", "cpu", "fpga"]), default="auto", show_default=True
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document, and no table.")
@progress_option
def bench(
    work: tuple[str, ...],
    seconds: float,
    backend: str,
    as_json: bool,
    progress: bool | None,
    **settings: Any,
) -> None:
    """Load a running service with each kind of WORK, or all, and report throughput and latency.

    A URL like grpc://HOST:50051 measures gRPC. Every answer is checked. The exit status is 1 if
    any request was refused, and 2 if an answer was wrong or the run could not be finished.
    """
    from pairingd._commands.bench_load import measure
    from pairingd.errors import PairingdError

    reports: list[dict[str, Any]] = []
    with connected({**settings, "retries": 0}) as client:
        driver = client._driver
        for name in work or WORKLOADS:
            try:
                report = measure(driver, name, backend, seconds, progress)
            except PairingdError as error:
                raise CannotFinishError(f"{name}: {explained(error)}") from None
            if not as_json:
                _print_row(report, with_headings=not reports)
            reports.append(report)
    if as_json:
        protocol = "grpc" if driver.requester.endpoint.is_grpc else "rest"
        document = {"url": settings["url"], "protocol": protocol, "backend": backend}
        click.echo(json.dumps({**document, "results": reports}, indent=2))
    if any(report["refused"] for report in reports):
        raise SystemExit(1)


def _print_row(report: dict[str, Any], with_headings: bool) -> None:
    if with_headings:
        times = (f"{name} ms" for name in report["latency_ms"])
        click.echo(
            _ROW.format("work", "batch", "requests", "items/s", *times, "refused", "devices")
        )
    click.echo(
        _ROW.format(
            report["work"],
            report["batch_size"],
            report["requests"],
            f"{report['items_per_second']:,.1f}",
            *("-" if ms is None else f"{ms:,.2f}" for ms in report["latency_ms"].values()),
            sum(report["refused"].values()),
            " ".join(report["devices"]),
        )
    )
