"""The rules of docs/internals/design.md about what may depend on what."""

import graphlib
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from support.imports import python_imports, rust_imports
from support.service import ROOT

CRATES = sorted(path.parent for path in ROOT.glob("native/*/Cargo.toml"))


def cycle(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return None


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    "folder", ["clients/python", "service", "hw", "bench", "examples", "tests", "deploy/tests"]
)
def test_no_python_module_imports_one_that_imports_it(folder):
    assert cycle(python_imports(ROOT / folder)) is None


@pytest.mark.parametrize("crate", CRATES, ids=lambda crate: crate.name)
def test_no_rust_module_imports_one_that_imports_it(crate):
    assert cycle(rust_imports(crate / "src")) is None


@pytest.mark.parametrize("crate", CRATES, ids=lambda crate: crate.name)
def test_every_rust_file_is_declared_as_a_module(crate):
    roots = ("lib", "main")
    for path in (crate / "src").rglob("*.rs"):
        module = path.parent if path.stem == "mod" else path.with_suffix("")
        folder = module.parent
        parents = [folder / f"{name}.rs" for name in (*roots, "mod")] + [folder.with_suffix(".rs")]
        text = "".join(parent.read_text() for parent in parents if parent.exists())
        assert path.stem in roots or re.search(rf"\bmod {module.name};", text), path


def test_a_python_cycle_is_found_through_a_relative_import_in_a_function(tmp_path):
    files = {"p/a.py": "from p import b", "p/b.py": "def f():\n    from .a import x"}
    assert set(cycle(python_imports(write(tmp_path, files)))) == {"p.a", "p.b"}


def test_a_rust_cycle_is_found_through_a_re_export(tmp_path):
    files = {
        "lib.rs": "mod a; mod b; pub use a::A; pub use b::{inner::B};",
        "a.rs": "use crate::{B, std::fmt}; pub struct A(B);",
        "b/mod.rs": "pub mod inner;",
        "b/inner.rs": "pub struct B; // crate::a::A",
    }
    assert cycle(rust_imports(write(tmp_path, files))) is None
    write(tmp_path, {"b/inner.rs": "pub struct B(Box<super::super::A>);"})
    assert set(cycle(rust_imports(tmp_path))) == {"crate::a", "crate::b::inner"}


@pytest.mark.parametrize(("folder", "project"), [("service", "."), ("clients/python",) * 2])
def test_every_imported_package_is_declared(folder, project):
    def normal(name):
        return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")

    listed = tomllib.loads((ROOT / project / "pyproject.toml").read_text())["project"]
    declared, providers = set(map(normal, listed["dependencies"])), packages_distributions()
    imports = python_imports(ROOT / folder).values()
    tops = {name.split(".")[0] for names in imports for name in names} - sys.stdlib_module_names
    foreign = {top for top in tops if not top.startswith("pairingd")}
    assert "click" in foreign
    assert {top for top in foreign if declared.isdisjoint(map(normal, providers[top]))} == set()


def test_the_gateware_needs_nothing_from_the_service():
    imported = {
        name.split(".")[0] for names in python_imports(ROOT / "hw").values() for name in names
    }
    assert "builder" in imported
    assert "pairingd" not in imported


@pytest.mark.parametrize(("crate", "stranger"), [("pool", "wire"), ("wire", "pool")])
def test_only_the_binding_joins_the_pool_to_the_wire(crate, stranger):
    manifest = tomllib.loads((ROOT / "native" / crate / "Cargo.toml").read_text())
    assert f"pairingd-{stranger}" not in manifest["dependencies"]
