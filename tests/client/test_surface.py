"""The public names, which are promised for good, and what importing them costs."""

import inspect
import pickle
import pkgutil
import re
import subprocess
import sys
import tomllib

import pytest

import pairingd
from pairingd import AsyncClient, Client, Curve, Pair, errors
from pairingd._api import call
from pairingd._api.codes import error_of
from pairingd._version import VERSION
from pairingd_server.requests.errors import ITEM_CODES, STATUSES
from support.clients import BLS, url_of
from support.imports import python_imports
from support.service import ROOT, environment

ROUTES = ["checks", "pairings", "products", "search", "tags", "product_tags", "points"]
ROUTES += ["verify_bls", "verify_groth16", "verify_kzg", "verify_sm9"]
INDEX_METHODS = ["create_index", "get_index", "list_indexes", "delete_index", "search_index"]
INDEX_METHODS += ["add_documents", "remove_documents", "documents"]


def public(thing):
    return sorted(name for name in dir(thing) if not name.startswith("_"))


def modules_after(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], env=environment(), text=True)
    return set(output.split())


def test_the_names(service):
    classes = [
        "Added",
        "Archive",
        "ArchiveInfo",
        "ArchiveKey",
        "Archived",
        "AsyncArchive",
        "AsyncClient",
        "Client",
        "Curve",
        "Document",
        "Entry",
        "Found",
        "Group",
        "Hit",
        "Hits",
        "Index",
        "Matches",
        "Message",
        "Multiple",
        "Pair",
        "Point",
        "Results",
        "Rewritten",
        "TargetGroup",
    ]
    # This module becomes an attribute once any test in the process has imported it.
    names = [name for name in public(pairingd) if name != "mbox"]
    assert names == pairingd.__all__ == [*classes, "errors", "ibe", "sm9"]
    assert [getattr(pairingd, name).__name__ for name in classes] == classes
    modules = [module.name for module in pkgutil.iter_modules(pairingd.__path__)]
    assert [name for name in modules if not name.startswith("_")] == [
        "errors",
        "ibe",
        "mbox",
        "sm9",
    ]
    assert public(Client) == sorted([*ROUTES, *INDEX_METHODS, "close"])
    assert public(AsyncClient) == sorted([*ROUTES, *INDEX_METHODS, "aclose"])
    assert Pair._fields == ("g1", "g2", "negate")

    curve = Curve(BLS)
    assert (
        " ".join(public(curve))
        == "g1 g2 gt invert_scalar name order pair pair_all random_scalar reduce_scalar"
    )
    operations = (
        "add combine compress decode decode_all generator hash hash_all infinity multiples "
        "multiply multiply_all negate sum uncompress"
    )
    assert public(curve.g1) == operations.split()
    assert public(curve.gt) == [
        "combine",
        "contains_all",
        "multiply",
        "one",
        "power",
        "power_all",
        "powers",
    ]
    with Client(service.url) as client:
        assert public(client) == public(Client)
        assert public(client.pairings(BLS, [])) == ["count", "devices", "errors", "index"]
        assert public(client.search(BLS, [], g1=b"")) == ["devices", "errors", "indices"]


def test_the_keywords():
    settings = "url api_key ca_file timeout retries concurrency batch_size allow_cleartext"
    assert list(inspect.signature(Client).parameters) == settings.split()
    common = {"g1", "g2", "pairing", "backend", "infinity", "point_format", "gt_format"}
    assert call.Options.__optional_keys__ == common
    assert call.ProductOptions.__optional_keys__ == common | {"blind", "dst"}
    assert call.PairingOptions.__optional_keys__ == common | {"blind", "dst", "verify"}
    assert call.SearchOptions.__optional_keys__ == common | {"hash", "prefix", "tag_bytes"}


@pytest.mark.parametrize("name", ["__init__", *ROUTES])
def test_the_twins_have_the_same_signatures(name):
    assert inspect.signature(getattr(Client, name)) == inspect.signature(getattr(AsyncClient, name))


def test_each_code_has_its_exception_and_its_row_in_the_manual():
    names = {
        code: code.title().replace("_", "").removesuffix("Error") + "Error" for code in STATUSES
    }
    names["unreachable"], names["bad_reply"] = "UnreachableError", "BadReplyError"
    names["verification_failed"] = "VerificationError"
    names |= {f"bad_{what}": f"Bad{what.title()}Error" for what in ("query", "key", "export")}
    assert public(errors) == sorted([*names.values(), "ItemError", "PairingdError"])
    manual = (ROOT / "docs" / "clients.md").read_text()
    for code, name in names.items():
        error = pickle.loads(pickle.dumps(error_of(code, "why", 3)))
        assert (type(error).__name__, error.code, str(error)) == (name, code, "why")
        assert error.retry_after == 3
        assert isinstance(error, errors.ItemError) == (code in ITEM_CODES)
        assert f"`{name}`" in manual


def test_a_bare_import_loads_nothing():
    assert not modules_after("import pairingd") & {"pairingd._native", "httpx", "grpc", "asyncio"}


def test_the_commands_load_no_protocol_before_they_run():
    assert not modules_after("import pairingd._commands") & {
        "pairingd._native",
        "httpx",
        "grpc",
        "tqdm",
    }


@pytest.mark.parametrize(("kind", "other"), [("rest", "grpc"), ("grpc", "httpx")])
def test_a_plain_call_loads_no_server_code(service, kind, other):
    loaded = modules_after(
        "from pairingd import AsyncClient, Client\n"
        f"assert Client({url_of(kind, service)!r}).pairings('bn254', [(b'', b'')]).errors"
    )
    server = {"pairingd_server", "pairingd_server.emulator", "pairingd._native", "fastapi"}
    assert not loaded & {other, "pydantic", *server}


def test_the_client_package_is_part_of_the_full_one_and_declares_what_it_imports():
    folder = ROOT / "clients/python"
    full, client = (
        tomllib.loads((at / "pyproject.toml").read_text())["project"] for at in (ROOT, folder)
    )
    assert client["version"] == VERSION
    for field in "version", "requires-python", "scripts":
        assert client[field] == full[field]
    assert set(client["dependencies"]) < set(full["dependencies"])
    imported = {name.split(".")[0] for names in python_imports(folder).values() for name in names}
    renamed = {"google": "protobuf", "grpc": "grpcio"}
    needed = {renamed.get(name, name) for name in imported - sys.stdlib_module_names - {"pairingd"}}
    assert needed == {re.match(r"[\w-]+", line)[0] for line in client["dependencies"]}
