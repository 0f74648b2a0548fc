"""Sends what `pairingd pair` has read, and writes the results in order."""

import base64
import json
import sys
from collections import deque
from collections.abc import Iterator
from typing import Any

from pairingd._api.call import Answer, Call, Outcome, Slot
from pairingd._commands.connection import explained
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.input_file import Place
from pairingd._commands.pair_input import PairFile
from pairingd._commands.progress import line_writer, progress_bar
from pairingd._transport.drivers import ThreadDriver
from pairingd._transport.rest import is_base64
from pairingd.errors import PairingdError


def run(driver: ThreadDriver, file: PairFile, flags: dict[str, Any], progress: bool | None) -> int:
    """Gives the number of bad items."""
    options = file.options | flags
    if "curve" not in options:
        raise CannotFinishError("which curve? Give --curve, as in --curve bls12-381")
    call = Call("tags" if options.get("hash") else "pairings", options)
    answer = "tag" if call.route == "tags" else "gt"
    encode = _base64 if is_base64(call) else bytes.hex
    bad, place = 0, None
    if file.notice:
        print(file.notice, file=sys.stderr)
    with progress_bar(progress, file.total, "pairs") as bar:
        write = line_writer(bar)
        for place, label, outcome in _placed(driver, call, file):
            result = {} if label is None else {"id": label}
            if isinstance(outcome, Answer):
                result |= {answer: encode(outcome.value), "device": outcome.devices[0]}
            else:
                bad += 1
                message = outcome.message
                if file.unfinished_line and place.line == file.unfinished_line:
                    message += "; the file ends within this line, so it may have been cut short"
                result |= {"error": {"code": outcome.code, "message": message}, **place.fields()}
                bar.write(f"{place.text('pairs')}: {message}", sys.stderr)
            write(json.dumps(result))
            bar.update()
    if place is None:
        print("the input has no pairs", file=sys.stderr)
    return bad


def _placed(
    driver: ThreadDriver, call: Call, file: PairFile
) -> Iterator[tuple[Place, object, Outcome]]:
    """If the file cannot be read to its end, the pairs before the fault are still answered."""
    unanswered: deque[tuple[Place, object]] = deque()
    faults: list[CannotFinishError] = []

    def slots() -> Iterator[Slot]:
        try:
            for place, record in file.records:
                unanswered.append((place, record.id))
                yield record.slot
        except CannotFinishError as fault:
            faults.append(fault)

    try:
        for outcome in driver.outcomes(call, slots()):
            yield *unanswered.popleft(), outcome
    except PairingdError as error:
        where = f"stopped at {unanswered[0][0].text('pairs')}: " if unanswered else ""
        raise CannotFinishError(f"{where}{explained(error)}") from None
    if faults:
        raise faults[0]


def _base64(value: bytes) -> str:
    return base64.b64encode(value).decode()
