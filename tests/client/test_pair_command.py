"""`pairingd pair`."""

import base64
import csv
import hashlib
import io
import json
import subprocess
from contextlib import suppress

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from pairingd import Curve
from pairingd._commands import main
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.pair_input import read_pairs
from support.clients import BLS, multiples
from support.data import generators
from support.go_between import GoBetween, Refusal
from support.service import PAIRINGD, environment, pairingd

G1S, Q, VALUES = multiples(12)
PAIRS = [{"g1": g1.hex(), "g2": Q.hex()} for g1 in G1S]
LINES = list(map(json.dumps, PAIRS))
EXPECTED = [{"gt": value.hex(), "device": "cpu"} for value in VALUES]


@pytest.fixture
def run(service, tmp_path):
    def run(content, *flags, curve=BLS, url=service.url, suffix=""):
        path = tmp_path / f"pairs{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        flags = ["--url", url, *(["--curve", curve] if curve else []), *flags]
        return CliRunner().invoke(main, ["pair", str(path), *flags], catch_exceptions=False)

    return run


def results(finished):
    return [json.loads(line) for line in finished.stdout.splitlines()]


FORMS = {
    "lines": "\n".join(LINES),
    "blank lines": "\n \n" + "\n\t\n\n".join(LINES) + "\n\n",
    "array": json.dumps(PAIRS),
    "indented array": json.dumps(PAIRS, indent=2),
    "array of lines": "[\n" + ",\n".join(LINES) + "\n]",
    "request": json.dumps({"pairs": [{"g1": g1.hex()} for g1 in G1S], "g2": Q.hex()}),
    "indented request": json.dumps({"curve": BLS, "pairs": PAIRS}, indent=4),
    "lines of lists": "\n".join(json.dumps([g1.hex(), Q.hex()]) for g1 in G1S),
    "array of lists": json.dumps([[g1.hex(), Q.hex()] for g1 in G1S]),
    "whole timeout": json.dumps({"pairs": PAIRS, "timeout_ms": 600000}),
    "objects on several lines": "".join(json.dumps(pair, indent=1) for pair in PAIRS),
    "joined arrays": json.dumps(PAIRS[:2]) + "\n\ufeff" + json.dumps(PAIRS[2:], indent=1),
    "lines with commas": ",\n".join(LINES),
    "csv": "g1,g2\n" + "".join(f"{g1.hex()},{Q.hex()}\n" for g1 in G1S),
    "csv with no header": "\n".join(f"{g1.hex()}, {Q.hex()}" for g1 in G1S),
    "csv with tabs": "G2\tG1\n" + "".join(f"{Q.hex()}\t{g1.hex()}\n" for g1 in G1S),
    "csv of a spreadsheet": 'sep=;\nMy pairs;;\n;;\n" G1 ";"g2";\n'
    + "".join(f'\'{g1.hex()};"=""{Q.hex()}""";\n;;\n' for g1 in G1S),
    "joined csv": "".join(f"\ufeffg1,g2\n{g1.hex()},{Q.hex()}\n" for g1 in G1S),
    "folded request": '{"curve": "bn254",\n "pairs": [\n' + ",\n".join(LINES) + "\n]}",
}


def suffix_of(form):
    return ".CSV" if "csv" in form else ".json"


@pytest.mark.parametrize("form", FORMS)
def test_each_form_as_each_system_saves_it(run, form):
    for encoding, newline in ("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"):
        finished = run(
            FORMS[form].replace("\n", newline).encode(encoding),
            "--batch-size=5",
            suffix=suffix_of(form),
        )
        assert (finished.exit_code, finished.stderr, results(finished)) == (0, "", EXPECTED)


def test_one_pair_or_a_list_of_none(run):
    as_list = json.dumps(list(PAIRS[0].values()), indent=1)
    for content, count in ("[]", 0), (json.dumps(PAIRS[0], indent=1), 1), (as_list, 1):
        finished = run(content)
        assert (finished.exit_code, results(finished)) == (0, EXPECTED[:count])
        assert ("no pairs" in finished.stderr) == (count == 0)


def test_an_id_comes_back_as_it_was_given(run):
    ids = ["=1+1", 'a "b",\nc', "007", "é"]
    table = io.StringIO()
    rows = [[id_, "x", g1.hex()] for id_, g1 in zip(ids, G1S, strict=False)]
    csv.writer(table).writerows([["ID", "note", "g1"], *rows, ["bad", "", "zz"]])
    lines = "\n".join(json.dumps({"id": id_, "g1": g1}) for id_, _, g1 in [*rows, [0, "", "zz"]])
    expected = [{"id": id_, **result} for id_, result in zip(ids, EXPECTED, strict=False)]
    for content, last in (table.getvalue(), "bad"), (lines, 0):
        finished = run(content, "--g2", Q.hex(), "--format", "csv" if last else "jsonl")
        assert results(finished)[:-1] == expected
        assert results(finished)[-1]["id"] == last
        assert ('ignoring the columns "note"' in finished.stderr) == (last == "bad")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (b"a,1.23457E+95", "rounded as a number by a spreadsheet"),
        (b"a,[1, 2]", "put quotes around coordinates"),
        (b'a,"[1, 2"', "g1 begins as JSON"),
        (b'"a"b,00', "stray quote"),
        (b'"a,00\nb,' + 96 * b"0" + b'\nc",00', "a quote takes in the rows"),
        (b"a", "cut short before its g1"),
        (b"caf\xe9,00", "CSV UTF-8"),
        (b"a,", "g1 is missing"),
    ],
)
def test_a_bad_row_says_why_and_the_next_goes_on(run, row, message):
    finished = run(
        b"id,g1\n%s\nb,%s\n" % (row, PAIRS[0]["g1"].encode()), "--g2", Q.hex(), suffix=".csv"
    )
    bad, good = results(finished)
    assert (finished.exit_code, bad["line"], good) == (1, 2, {"id": "b", **EXPECTED[0]})
    assert message in bad["error"]["message"]


@pytest.mark.parametrize("form", ["lines", "array", "indented request", "csv", "lines of lists"])
def test_a_file_that_was_cut_short_is_called_so(run, form):
    for lost in (3, 40, 401):
        finished = run(FORMS[form][:-lost], suffix=suffix_of(form))
        assert finished.exit_code != 0
        assert "cut short" in finished.stderr


PIECES = st.sampled_from([*'[]{}",;:\n\r\0', "g1", "g2", "id", "pairs", "1", "1e999", "ab" * 20])


@settings(max_examples=500)
@given(
    st.lists(PIECES | st.text(max_size=2)).map("".join),
    st.binary(max_size=2),
    st.sampled_from(["json", "csv"]),
)
def test_the_reader_takes_any_bytes(text, tail, file_format):
    with suppress(CannotFinishError):
        file = read_pairs(io.BufferedReader(io.BytesIO(text.encode() + tail)), file_format, ())
        lines = [place.line or 0 for place, _ in file.records]
        assert lines == sorted(lines)


@pytest.mark.parametrize("first", ["g1,g2", "{", "[1, 2]", "[log] start"])
def test_a_bad_first_line_does_not_pass_for_a_document(run, first):
    finished = run(f"{first}\n{LINES[0]}\n")
    assert (finished.exit_code, results(finished)[1:]) == (1, EXPECTED[:1])
    assert finished.stderr.startswith("line 1: ")


BAD_LINES = [
    (LINES[0][:-30], "bad_json", "cut short"),
    ("g1,g2", "bad_json", "not JSON at column 1"),
    ("[" * 100_000, "bad_json", "Nested too deeply"),
    ("7", "bad_request", "must be an object"),
    ('{"G1": "00"}', "bad_request", 'unknown field "G1"'),
    (json.dumps({G1S[0].hex(): 1}), "bad_request", "(not shown)"),
    (LINES[0][:-1] + ', "g1": "00"}', "bad_request", "a field twice"),
    ('{"g1": "zz"}', "bad_encoding", "g1 is not hexadecimal at position 0"),
    ('{"g1": null}', "bad_encoding", "g1 is null"),
    ('{"g1": "\\ud800"}', "bad_encoding", "g1 "),
    ('{"g1": {"\\ud800": 1}}', "bad_encoding", "g1 "),
    ('{"g1": {"x": NaN, "y": 1e999}}', "bad_encoding", "g1 "),
    ('{"g1": {"x": 1, "y": ' + "9" * 5000 + "}}", "bad_encoding", "g1 "),
    ('{"g1": ' + "[" * 500 + "]" * 500 + "}", "bad_encoding", "g1 "),
    ("{}", "missing_point", "g1 "),
]


def test_a_bad_line_is_reported_by_its_number_and_the_rest_go_on(run):
    content = "".join(f"{line}\n\n{LINES[1]}\n" for line, _, _ in BAD_LINES).encode() + b"\xff\n"
    finished = run(content, "--g2", Q.hex(), "--batch-size=7")
    assert finished.exit_code == 1
    assert results(finished)[1::2] == [EXPECTED[1]] * len(BAD_LINES)
    reports = zip(results(finished)[::2], finished.stderr.splitlines(), strict=True)
    expected = [*BAD_LINES, ("", "bad_json", "not JSON")]
    for place, ((result, line), (_, code, message)) in enumerate(
        zip(reports, expected, strict=True)
    ):
        assert (result["line"], result["error"]["code"]) == (3 * place + 1, code)
        assert message in result["error"]["message"]
        assert line == f"line {3 * place + 1}: {result['error']['message']}"
    assert G1S[0].hex()[:20] not in finished.output


def test_a_bad_item_of_a_document_is_reported_by_its_index(run):
    finished = run(json.dumps([PAIRS[0], "text", PAIRS[1]]))
    assert results(finished)[::2] == EXPECTED[:2]
    assert (finished.exit_code, results(finished)[1]["index"]) == (1, 1)
    assert finished.stderr.startswith("pairs[1]: a pair must be an object")


def test_a_line_that_was_cut_anywhere_spoils_no_other():
    line = '{"id": 7, "g1": {"x": [1, "2"], "y": [3, 4]}}'
    for length in range(1, len(line)):
        text = f"{line}\n{line[:length]}\n{line}\n{line[:length]}\n{line}\n"
        file = read_pairs(io.BufferedReader(io.BytesIO(text.encode())), "json", ())
        assert [record.id for _, record in file.records] == [7, None, 7, None, 7]


def test_extra_fields_are_named_and_can_be_left_out(run):
    content = json.dumps(PAIRS[0] | {"note": 1, "negate": True})
    assert 'unknown fields "note", "negate"' in run(content).stderr
    assert results(run(content, "--ignore-field=note", "--ignore-field=negate")) == EXPECTED[:1]


def test_a_request_may_have_messages_scalars_and_a_hash(run):
    curve, pairs = Curve(BLS), [{"g1_message": b"word".hex(), "scalar": "5"}]
    value = curve.pair(curve.g1.multiply(curve.g1.hash(b"word", "D"), 5), Q)
    finished = run(json.dumps({"pairs": pairs, "g2": Q.hex(), "dst": "D", "hash": "sha256"}))
    assert results(finished) == [{"tag": hashlib.sha256(value).hexdigest(), "device": "cpu"}]


def test_a_later_request_with_other_options_stops_the_run(run):
    finished = run("\n".join([*LINES[:2], json.dumps({"pairs": PAIRS, "gt_format": "gnark"})]))
    assert (finished.exit_code, results(finished)) == (2, EXPECTED[:2])
    assert "line 3 has options of its own" in finished.stderr


def test_base64_and_coordinates(run):
    g1, g2, gt = (base64.b64encode(data).decode() for data in (G1S[0], Q, VALUES[0]))
    assert results(run(json.dumps({"g1": g1}), "--g2", g2, "--encoding=base64"))[0]["gt"] == gt
    pair, gt = generators("bn254")
    line = json.dumps({**pair, "g1": {"x": 1, "y": "2"}})
    assert results(run(line, curve="bn254"))[0]["gt"] == gt
    shared = run(f"g2\n{pair['g2']}\n", "--g1", '{"x": 1, "y": "2"}', curve="bn254", suffix=".csv")
    assert results(shared)[0]["gt"] == gt


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (LINES[0], {"curve": None}, "Give --curve"),
        (LINES[0], {"curve": "p256"}, "curve must be one of"),
        (LINES[0], {"url": "grpc://127.0.0.1:1"}, "give the REST URL"),
        (LINES[0], {"url": "127.0.0.1"}, "must start with http://"),
        ('[\n{"g1": "00"}\n{"g1": "00"}]', {}, "not JSON at line 3, column 1"),
        ('{"pairs": [{}], "colour": 1}', {}, 'unknown field "colour"'),
        ("", {}, "the file is empty"),
        (" \r\n", {}, "the file is empty"),
        ("id,g1,g2\n", {"suffix": ".csv"}, "a header, and no pairs"),
        ("g1,G1\n00,00", {"suffix": ".csv"}, "two columns called g1"),
        ("p,q\n00,00", {"suffix": ".csv"}, "no header row"),
        ("g1,g2\n00,00", {}, "for CSV, give --format csv"),
        ('{"gt_format": "gnark" "pairs": [\n{},\n{}]}', {}, "not JSON at line 1, column 23"),
        ('{"pairs": [], "pairs": [{}]}', {}, "a field twice"),
        ('{"pairs": 3}', {}, "must be an array of pairs"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_stops_the_whole_run(run, content, settings, message):
    finished = run(content, **settings)
    assert (finished.exit_code, finished.stdout) == (2, "")
    assert message in finished.stderr


def test_a_failure_keeps_the_results_before_it_and_says_where_to_resume(run, service):
    def answer(request, honest):
        if request["pairs"][0] == PAIRS[8]:
            raise Refusal("internal")
        return honest()

    with GoBetween(service, answer) as between:
        finished = run("\n\n".join(LINES), "--batch-size=4", url=between.url)
    assert (finished.exit_code, results(finished)) == (2, EXPECTED[:8])
    assert "stopped at line 17: refused" in finished.stderr


def test_standard_input_with_a_progress_bar(service):
    variables = environment(PAIRINGD_URL=service.url)
    finished = pairingd("pair", "--curve", BLS, "--progress", input=FORMS["lines"], env=variables)
    assert (finished.returncode, results(finished)) == (0, EXPECTED)
    assert "12 pairs" in finished.stderr


def test_the_bar_knows_the_length_of_a_file(run):
    assert "12/12" in run(FORMS["blank lines"], "--progress").stderr


def test_results_come_before_the_input_ends(service):
    command = [*PAIRINGD, "pair", "--url", service.url, "--curve", BLS, "--batch-size=2"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment(), text=True, **pipes) as process:
        process.stdin.write("\n".join(LINES * 3) + "\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline()) == EXPECTED[0]
        # The reader then goes away, as `head` does.
        process.stdout.close()
        process.stdin.close()
        assert process.stderr.read() == ""
