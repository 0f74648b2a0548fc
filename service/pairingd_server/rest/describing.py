"""The routes that describe the service."""

from typing import Annotated, Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from pairingd import _native
from pairingd_server.requests.errors import shutting_down
from pairingd_server.rest.routing import failures, service_of

router = APIRouter(
    prefix="/v1", tags=["Describing"], responses=failures("unauthenticated", "forbidden")
)
probes = APIRouter(tags=["Probes"])


class _Documented(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Generators(_Documented):
    g1: str
    g2: str


class Curve(_Documented):
    name: str
    pairings: list[str]
    """The default comes first, here and in the lists of formats."""
    broken: bool
    """Discrete logarithms on this curve are feasible: protect nothing with it."""
    security_bits: int | None
    """An estimate, where one has been published."""
    order: str
    """Of G1, G2 and GT, in hexadecimal after `0x`."""
    generators: Generators
    gt_bytes: int
    point_formats: list[str]
    gt_formats: list[str]


class Curves(_Documented):
    curves: list[Curve]


class Limits(_Documented):
    max_pairs: int
    max_body_bytes: int


class _Device(_Documented):
    id: str
    state: Literal["starting", "ready", "draining", "quarantined", "offline"]
    curves: list[str]
    answered: int
    """Pairs that it has answered for clients."""


class Cpu(_Device):
    kind: Literal["cpu"]
    threads: int
    kernel: str
    """Its code for the prime curves: `avx512-ifma`, `avx512f`, `avx2` or `portable`."""


class Card(_Device):
    kind: Literal["fpga"]
    address: str
    profile: str | None
    """As the card reports it; `null` until it has."""
    emulated: bool
    busy_cycles: int
    """From the gateware, summed over its engines."""
    pairings: int
    """From the gateware: all that it computed, self-tests included."""
    utilisation: float
    """The part of the last few seconds in which it had work."""
    open: bool
    """Whether the service holds the card. Once a drained one is let go, its image may change."""
    fault: str | None
    """Why it left service, until it returns."""


class Devices(_Documented):
    replica: str
    devices: list[Annotated[Cpu | Card, Field(discriminator="kind")]]


class Health(_Documented):
    status: Literal["ok"]


_CURVES = Curves(
    curves=[
        Curve.model_validate(
            {
                **facts,
                "order": hex(int.from_bytes(facts["order"])),
                "generators": Generators(g1=facts["g1"].hex(), g2=facts["g2"].hex()),
            }
        )
        for facts in _native.curves()
    ]
)


def describe_card(status: "_native.CardStatus") -> Card:
    return Card.model_validate({**status, "kind": "fpga"})


@router.get("/curves", summary="List the curves, their generators and their formats")
async def curves() -> Curves:
    return _CURVES


@router.get("/limits", summary="Tell how large a request may be")
async def limits(request: Request) -> Limits:
    settings = service_of(request).settings
    return Limits(max_pairs=settings.max_pairs, max_body_bytes=settings.max_body_bytes)


@router.get("/devices", summary="List this replica's CPU and cards")
async def devices(request: Request) -> Devices:
    service = service_of(request)
    status = service.pool.status()
    cpu = Cpu(
        id="cpu",
        kind="cpu",
        state="ready",
        curves=[curve.name for curve in _CURVES.curves],
        answered=status["cpu_answered"],
        threads=status["threads"],
        kernel=_native.current_kernel(),
    )
    cards = map(describe_card, status["cards"])
    return Devices(replica=service.settings.replica, devices=[cpu, *cards])


@probes.get("/healthz", summary="Tell whether the process is alive")
async def healthz() -> Health:
    return Health(status="ok")


@probes.get(
    "/readyz", summary="Tell whether to send work here", responses=failures("shutting_down")
)
async def readyz(request: Request) -> Health:
    """The CPU serves from the start, so this does not wait for the cards."""
    if not service_of(request).ready:
        raise shutting_down()
    return Health(status="ok")
