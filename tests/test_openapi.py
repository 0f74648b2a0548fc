"""The committed interface files, against the running service.

The document is exact: the service refuses what it forbids, as a whole or in an item, and accepts
what it allows, unless a shared point is no point of its group, which a schema cannot tell.
"""

import json
import re
import subprocess
import sys

import jsonschema_rs
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import negative_data_rejection, positive_data_acceptance

from pairingd._tables import ERROR_CODES
from pairingd_server.requests.errors import ITEM_CODES
from support.service import ROOT, Service

DOCUMENT = json.loads((ROOT / "openapi" / "openapi.json").read_text())
OPERATIONS = {
    operation["operationId"]: (method, path, operation)
    for path, operations in DOCUMENT["paths"].items()
    for method, operation in operations.items()
}
EXAMPLES = [
    pytest.param(name, example["value"], id=title)
    for name, (_, _, operation) in OPERATIONS.items()
    if "requestBody" in operation
    for title, example in operation["requestBody"]["content"]["application/json"][
        "examples"
    ].items()
]
FIRST_EXAMPLES = dict(example.values for example in reversed(EXAMPLES))
# What each field is replaced by in turn: every type, and the edges of what some field accepts.
SUBSTITUTES = [
    *(None, True, 0, 7, 8, 16.0, 32, 33, -1, 0.5, 2**64, [], {}, [{}], [None], ["00"], [1, 2, 1]),
    *("", "00", " 0xAB ", "/w", "/x==", "zz z", "12"),
    *("BN_128", "bls12381", "bn254a", "ss163", "bn256", " CPU ", "reject", "base64", "sha3-256"),
    *("tate", "gnark", "mcl", "blst", "pop", "g1", "all"),
]


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("openapi")
    with Service(f"--card=unix:{folder}/absent") as service:
        settings = {"curve": "bls12-381", "group": "g1", "tag_bytes": 16}
        for name in ("index_add", "index_remove", "index_search"):
            service.http.put(f"/v1/indexes/{name}", json=settings).raise_for_status()
        yield service


def validator(part):
    schema = part["content"]["application/json"]["schema"]
    return jsonschema_rs.Draft202012Validator({**schema, "components": DOCUMENT["components"]})


def send(api, name, body):
    """An index route gets an index of its own."""
    method, path, _ = OPERATIONS[name]
    if name == "index_create":
        api.http.delete(path.format(name=name))
    return api.http.request(method, path.format(name=name), json=body)


def has_item_error(answer):
    return bool(answer.get("errors")) or any("error" in r for r in answer.get("results", []))


def error_code(answer):
    return answer["error"]["code"] if list(answer) == ["error"] else None


def is_bad_shared_point(answer):
    return error_code(answer) in ITEM_CODES


def is_unknown_place(response):
    """No schema can say which cursors and positions an index has given out."""
    return '"stale_cursor"' in response.text or "cursor must be one that" in response.text


def variations(value, schema):
    """The value with one field, at any depth, left out or replaced, or with one more."""
    if "$ref" in schema:
        schema = DOCUMENT["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    if isinstance(value, list) and value and "items" in schema:
        yield from ([each, *value[1:]] for each in variations(value[0], schema["items"]))
    if isinstance(value, dict) and "properties" in schema:
        yield {**value, "unknown": 1}
        for name, inner in schema["properties"].items():
            yield from ({**value, name: each} for each in SUBSTITUTES)
            if name in value:
                yield {key: each for key, each in value.items() if key != name}
                yield from ({**value, name: each} for each in variations(value[name], inner))


def test_the_document_is_not_stale(service):
    assert service.http.get("/openapi.json").json() == DOCUMENT, "run `make generate`"
    assert "swagger" in service.http.get("/docs").text


def test_no_generated_copy_is_stale():
    check = [sys.executable, ROOT / "scripts/generate.py", "--check"]
    done = subprocess.run(check, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(("name", "body"), EXAMPLES)
def test_examples_work_when_pasted(api, name, body):
    operation = OPERATIONS[name][2]
    answer = send(api, name, body).json()
    validator(operation["requestBody"]).validate(body)
    validator(operation["responses"]["200"]).validate(answer)
    assert not has_item_error(answer)
    if name == "search":
        assert answer["matches"] == [1]
    elif name.startswith("verify"):
        assert answer["results"][0]["ok"]


@pytest.mark.parametrize(("name", "example"), FIRST_EXAMPLES.items(), ids=FIRST_EXAMPLES)
def test_the_reader_accepts_just_what_the_document_allows(api, name, example):
    part = OPERATIONS[name][2]["requestBody"]
    allows = validator(part).is_valid
    disagreements, verdicts = [], set()
    for body in variations(example, part["content"]["application/json"]["schema"]):
        response = send(api, name, body)
        answer, is_allowed = response.json(), allows(body)
        verdicts.add(is_allowed)
        if is_allowed:
            # An index's curve is not in the request, so no schema can say which formats it has.
            misfits_index = "index" in name and "point_format on bls12-381" in response.text
            agrees = response.status_code in (200, 504) or is_bad_shared_point(answer)
            agrees |= misfits_index or is_unknown_place(response)
        else:
            agrees = response.status_code == 422 or has_item_error(answer)
        if not agrees:
            change = {key: each for key, each in body.items() if example.get(key, ...) != each}
            disagreements.append((is_allowed, str(change)[-150:], str(answer)[:150]))
    assert not disagreements, "\n".join(map(str, disagreements[:12]))
    assert verdicts == {True, False}


@pytest.mark.parametrize("name", OPERATIONS)
def test_schemathesis_finds_nothing(api, name):
    """Every check is on. `no_device` and `deadline_exceeded` are right answers, though 5xx."""
    method, path, described = OPERATIONS[name]
    has_pattern = any("pattern" in each["schema"] for each in described.get("parameters", ()))
    operation = schemathesis.openapi.from_dict(DOCUMENT)[path][method]
    for mode in schemathesis.GenerationMode:
        can_be_wrong = operation.body or operation.query or has_pattern
        if mode.is_negative and not can_be_wrong:
            continue

        @seed(1)
        @settings(
            max_examples=6,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(mode))
        def conforms(case):
            response = case.call(base_url=api.url)
            is_json = "json" in response.headers["content-type"][0]
            answer, exempt = response.json() if is_json else {}, []
            if has_item_error(answer):
                exempt.append(negative_data_rejection)
            # No schema can say that a key's `nPublic` must be the length of its `IC`, less one.
            if is_bad_shared_point(answer) or "but its IC has points for" in response.text:
                exempt.append(positive_data_acceptance)
            # Nor which text is an archive's fingerprint, since that depends on `encoding`.
            misspelt = re.search(r"must have \d+ bytes|hexadecimal|base64", response.text)
            if name.startswith("archive_") and misspelt:
                exempt.append(positive_data_acceptance)
            if is_unknown_place(response):
                exempt.append(positive_data_acceptance)
            if error_code(answer) in ("no_device", "deadline_exceeded"):
                exempt += [not_a_server_error, positive_data_acceptance]
            case.validate_response(response, excluded_checks=exempt)

        conforms()


def test_every_code_that_rust_or_the_service_raises_is_in_the_table():
    def named(pattern, *globs):
        sources = (path for glob in globs for path in ROOT.glob(glob))
        return {code for path in sources for code in re.findall(pattern, path.read_text())}

    assert named(r'\w+ = "(\w+)",', "native/encoding/src/error.rs") == set(ITEM_CODES)
    found = named(r'(?:Request|Store)Error\(\s*"(\w+)"', "service/pairingd_server/*/*.py")
    found |= named(r'::new\(\s*"(\w+)",', "native/pool/src/request.rs", "native/wire/src/error.rs")
    assert {"bad_json", "no_device", "forbidden"} <= found <= ERROR_CODES.keys()
