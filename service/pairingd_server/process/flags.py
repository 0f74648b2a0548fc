"""Turns the fields of a dataclass of settings into a command's flags and environment variables."""

import math
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any

import click


class Flag:
    """Annotates a field. It takes what `click.Option` does, apart from the names."""

    def __init__(self, help: str, **option: Any) -> None:
        self.option = {"help": help, "show_default": True, **option}


class Number(click.FloatRange):
    """Click's own range lets NaN through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail("it is not a number.", param, ctx)
        return number


def checked(read: Callable[[Any], object]) -> Callable[[object, object, Any], object]:
    """The callback of a flag whose value `read` converts, or refuses with `ValueError`."""

    def callback(_context: object, _option: object, value: Any) -> object:
        try:
            return read(value)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return callback


def listed(read: Callable[[str], Iterable[str]]) -> dict[str, Any]:
    """The options of a flag that may be repeated, or hold a list with commas."""

    def read_all(values: tuple[str, ...]) -> tuple[str, ...]:
        parts = (part.strip() for value in values for part in value.split(","))
        return tuple(each for part in parts if part for each in read(part))

    return {"multiple": True, "callback": checked(read_all)}


def options_of(settings: Any) -> list[click.Parameter]:
    """`max_pairs` is `--max-pairs` and `PAIRINGD_MAX_PAIRS`."""
    options: list[click.Parameter] = []
    for field in fields(settings):
        annotation: Any = field.type
        option, name = annotation.__metadata__[0].option, field.name.replace("_", "-")
        names = f"--{name}/--no-{name}" if option.get("default") is True else f"--{name}"
        variable = f"PAIRINGD_{field.name.upper()}"
        options.append(click.Option([names], envvar=variable, show_envvar=True, **option))
    return options
