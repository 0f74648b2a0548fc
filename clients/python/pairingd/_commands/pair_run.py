"""Sends what `pairingd pair` has read, and writes the results in order."""

import base64
import json
import sys
from collections import deque
from collections.abc import Iterator
from typing import Any

from tqdm import tqdm

from pairingd._api.call import Answer, Call, Outcome, Slot
from pairingd._commands.connection import explained
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.pair_input import Source
from pairingd._transport.drivers import ThreadDriver
from pairingd._transport.rest import is_base64
from pairingd.errors import PairingdError


def run(driver: ThreadDriver, source: Source, flags: dict[str, Any], progress: bool | None) -> int:
    """Gives the number of bad items."""
    call = Call("pairings", source.options | flags)
    if "curve" not in call.fields:
        raise CannotFinishError("which curve? Give --curve, as in --curve bls12-381")
    encode = _base64 if is_base64(call) else bytes.hex
    place = "line {}" if source.unit == "line" else "pairs[{}]"
    bad, number = 0, None
    hidden = None if progress is None else not progress
    outcomes = _numbered(driver, call, source, place)
    if source.ignored_columns:
        print(f"ignoring the columns {', '.join(source.ignored_columns)}", file=sys.stderr)
    with tqdm(outcomes, total=source.total, unit=" pairs", disable=hidden) as bar:
        # Results would tear the bar if both went to one terminal.
        write = bar.write if sys.stdout.isatty() else print
        for number, label, outcome in bar:
            result = {} if label is None else {"id": label}
            if isinstance(outcome, Answer):
                write(
                    json.dumps(result | {"gt": encode(outcome.value), "device": outcome.devices[0]})
                )
                continue
            bad += 1
            message = outcome.message
            if number == source.unfinished_line:
                message += "; the file ends within this line, so it may have been cut short"
            error = {"code": outcome.code, "message": message}
            write(json.dumps(result | {"error": error, source.unit: number}))
            bar.write(f"{place.format(number)}: {message}", sys.stderr)
    if number is None and source.unit == "line":
        raise CannotFinishError("the file has a header, and no pairs")
    if number is None:
        print("the input has no pairs", file=sys.stderr)
    # Here click still deals with a reader that has gone; at exit, Python would print a traceback.
    sys.stdout.flush()
    return bad


def _numbered(
    driver: ThreadDriver, call: Call, source: Source, place: str
) -> Iterator[tuple[int, object, Outcome]]:
    unanswered: deque[tuple[int, object]] = deque()

    def slots() -> Iterator[Slot]:
        for number, record in source.records:
            unanswered.append((number, record.id))
            yield record.slot

    try:
        for outcome in driver.outcomes(call, slots()):
            yield *unanswered.popleft(), outcome
    except PairingdError as error:
        where = f"stopped at {place.format(unanswered[0][0])}: " if unanswered else ""
        raise CannotFinishError(f"{where}{explained(error)}") from None


def _base64(value: bytes) -> str:
    return base64.b64encode(value).decode()
