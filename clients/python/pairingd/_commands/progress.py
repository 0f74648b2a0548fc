"""A command's progress bar."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

import click

if TYPE_CHECKING:
    from tqdm import tqdm

progress_option = click.option(
    "--progress/--no-progress", default=None, help="Show a bar. [default: if stderr is a terminal]"
)


def progress_bar(progress: bool | None, total: int | None, unit: str) -> "tqdm[NoReturn]":
    from tqdm import tqdm

    return tqdm(total=total, unit=f" {unit}", disable=None if progress is None else not progress)


def line_writer(bar: "tqdm[NoReturn]") -> Callable[[str], None]:
    """For results, which would tear the bar if both went to one terminal."""
    return bar.write if sys.stdout.isatty() else print
