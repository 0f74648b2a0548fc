"""The clients that openapi-generator makes from the document, each against a running service."""

import json
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from pairingd_server.rest.examples import examples
from support.data import generators
from support.programs import program
from support.service import ROOT

pytestmark = pytest.mark.slow

CALLERS = ROOT / "tests" / "generated_clients"
# It holds Jackson too, which the Java client needs.
GENERATOR = files("openapi_generator_cli") / "openapi-generator.jar"
JAVA_ANNOTATIONS = Path("/usr/share/java/geronimo-annotation-1.3-spec.jar")


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout


def generate(folder, generator, caller, *options):
    command = [program("java"), "-XX:TieredStopAtLevel=1", "-jar", GENERATOR, "generate"]
    document = ROOT / "openapi" / "openapi.json"
    run(folder, *command, "-i", document, "-g", generator, "-o", folder, *options)
    shutil.copy(CALLERS / caller, folder)


def typescript(folder):
    generate(folder, "typescript-fetch", "call.ts")
    run(folder, program("tsc"), "--target", "es2022", "--module", "nodenext", "call.ts")
    return [program("node"), "call.js"]


def python(folder):
    generate(folder, "python", "call.py")
    return [sys.executable, "call.py"]


def java(folder):
    if not JAVA_ANNOTATIONS.exists():
        pytest.skip("libgeronimo-annotation-1.3-spec-java is not installed")
    generate(folder, "java", "Call.java", "--library=native", "-p", "openApiNullable=false")
    path = f"{GENERATOR}:{JAVA_ANNOTATIONS}:classes"
    sources = ["-sourcepath", "src/main/java", "Call.java"]
    run(folder, program("javac"), "-proc:none", "-cp", path, "-d", "classes", *sources)
    return [program("java"), "-cp", path, "Call"]


@pytest.mark.parametrize("build", [typescript, python, java])
def test_a_generated_client_makes_real_calls(service, tmp_path, build):
    points, value = generators("bn254")
    [groth16] = examples()["verify_groth16"].values()
    given = {**points, "key": groth16["verification_key"], "proof": groth16["proofs"][0]["proof"]}
    printed = run(tmp_path, *build(tmp_path), service.url, json.dumps(given))
    assert printed.split() == [value, value, value, "bad_encoding", "valid"]
