"""Writes every copy of what `openapi/pairingd.proto` and the service's settings declare.

With `--check` it writes nothing, and fails if a copy is stale.
"""

import json
import re
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pool, json_format, message_factory
from google.protobuf.descriptor_pb2 import FileDescriptorSet

ROOT = Path(__file__).resolve().parents[1]
CLIENT = ROOT / "clients/python/pairingd"
_NOTICE = "`make generate` writes this from openapi/pairingd.proto."

_PYTHON = '''"""The routes and the error codes. {notice}"""
# ruff: noqa: E501

from collections.abc import Mapping
from typing import Any, NamedTuple


class Route(NamedTuple):
    service: str
    rpc: str
    method: str
    path: str
    items: str
    """The request's field that lists its items."""
    answer: str
    """Each result's field that holds its answer."""
    fixed: int
    lists: list[str]
    per: int

    def weight(self, item: Mapping[str, Any]) -> int:
        """The pairs that an item counts as."""
        if not self.lists:
            return self.fixed
        return self.fixed + max(1, *(len(item.get(name, ())) for name in self.lists)) // self.per


class ErrorCode(NamedTuple):
    http: int
    grpc: str
    is_items: bool
    """Whether one item can fail with it."""


# fmt: off
ROUTES = {{
{routes}}}

ERROR_CODES = {{
{codes}}}
'''

_JAVASCRIPT_COLUMNS = ("method", "path", "items", "fixed", "lists", "per")
_JAVASCRIPT = """// The routes and the error codes. {notice}

/**
 * `path` is under /v1/, and `items` is the request's field that lists them.
 * `weight` in batches.js reads the last three.
 * @typedef {{{{method: string, path: string, items: string, fixed: number, lists: string[],
 *   per: number}}}} Route
 */

/** @satisfies {{Record<string, Route>}} */
// biome-ignore format: a row for each route
export const ROUTES = {{
{routes}}};

// biome-ignore format: one line
export const RETRYABLE = {retryable};
"""


class Proto:
    def __init__(self, folder: Path) -> None:
        """Compiles it, and leaves its Python modules in `folder`."""
        outputs = [f"--{kind}_out={folder}" for kind in ("python", "pyi")]
        outputs += [f"-o{folder}/set", "--include_imports", "--include_source_info"]
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-Iopenapi", "openapi/pairingd.proto"]
        subprocess.run([*protoc, *outputs], cwd=ROOT, check=True)
        self._pool: Any = descriptor_pool.DescriptorPool()
        for source in FileDescriptorSet.FromString((folder / "set").read_bytes()).file:
            self._pool.Add(source)
        self._file: Any = self._pool.FindFileByName(source.name)
        self._source = source

    def _option(self, owner: Any, name: str) -> Any:
        extension = self._file.extensions_by_name[name]
        if extension.message_type:
            message_factory.GetMessageClass(extension.message_type)
        options = message_factory.GetMessageClass(extension.containing_type)
        return options.FromString(owner.GetOptions().SerializeToString()).Extensions[extension]

    def _counted(self, message: Any) -> list[Any]:
        return [f for f in message.fields if self._option(f, "counted")] if message else []

    def routes(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for service in self._file.services_by_name.values():
            for rpc in service.methods:
                route, counted = self._option(rpc, "route"), self._counted(rpc.input_type)
                fixed, lists = route.weight.fixed, list(route.weight.lists)
                if not route.HasField("weight"):
                    inner = self._counted(counted[0].message_type) if counted else []
                    fixed, lists = int(not inner), [field.name for field in inner]
                results = rpc.output_type.fields_by_name.get("results")
                row = {
                    "service": service.full_name,
                    "rpc": rpc.name,
                    "method": route.method,
                    "path": route.path,
                    "items": counted[0].name if counted else "",
                    "answer": results.message_type.fields[0].name if results else "",
                }
                yield (
                    route.name,
                    row | {"fixed": fixed, "lists": lists, "per": route.weight.per or 1},
                )

    def codes(self) -> Iterator[tuple[str, dict[str, Any]]]:
        enum = self._file.enum_types_by_name["ErrorCode"]
        place = [each.name for each in self._source.enum_type].index(enum.name)
        comments = {
            tuple(x.path): x.leading_comments for x in self._source.source_code_info.location
        }
        for index, value in list(enumerate(enum.values))[1:]:
            row = {"item": False, "retry": False, "http": 422, "grpc": "INVALID_ARGUMENT"}
            row |= json_format.MessageToDict(self._option(value, "error"))
            # 5 and 2 are the numbers of `enum_type` and `value` in descriptor.proto.
            row["cause"] = " ".join(comments[5, place, 2, index].split())
            yield value.name.removeprefix("CODE_").lower(), row


def python_row(name: str, kind: str, *values: object) -> str:
    return f"    {name!r}: {kind}{values!r},\n".replace("'", '"')


def class_name(code: str) -> str:
    return code.title().replace("_", "") + "Error"


def exception_classes(codes: dict[str, Any]) -> Iterator[str]:
    for code, row in codes.items():
        bases = "PairingdError, ValueError" if code == "bad_request" else "PairingdError"
        cause = textwrap.fill(
            f'"""{row["cause"]}', 97, initial_indent=" " * 4, subsequent_indent=" " * 4
        )
        yield f"class {class_name(code)}({'ItemError' if row['item'] else bases}):"
        yield cause + ('\n    """' if "\n" in cause else '"""')
        yield f'\n    code = "{code}"' + "\n    retryable = True" * row["retry"] + "\n\n"


def table(*rows: list[object]) -> Iterator[str]:
    yield ""
    rule: list[object] = ["---"] * len(rows[0])
    for row in (rows[0], rule, *rows[1:]):
        yield f"| {' | '.join(map(str, row))} |".replace("|  |", "| |")
    yield ""


def error_tables(codes: dict[str, Any]) -> dict[str, Iterator[str]]:
    items: list[list[object]] = [["An item's code", "Meaning"]]
    whole: list[list[object]] = [["Code", "HTTP", "gRPC", "Retry?", "Cause"]]
    for code, row in codes.items():
        cause, retry = row["cause"].removesuffix("."), "Yes" if row["retry"] else "No"
        if row["item"]:
            items.append([f"`{code}`", cause])
        else:
            whole.append([f"`{code}`", row["http"], f"`{row['grpc']}`", retry, cause])
    return {"item errors": table(*items), "request errors": table(*whole)}


def flag_table() -> Iterator[str]:
    from pairingd_server.commands.serve import serve

    rows: list[list[object]] = [["Flag", "Default", "What it sets"]]
    flags: Any = serve.params
    for flag in flags:
        default = flag.to_info_dict()["default"]
        if isinstance(flag.show_default, str):
            default = flag.show_default
        elif isinstance(default, bool) or default is None:
            default = "on" if default else ""
        names = ", ".join(f"`{name}`" for name in flag.opts + flag.secondary_opts)
        rows.append(
            [
                names,
                f"{default:g}" if type(default) is float else default,
                flag.help.removesuffix("."),
            ]
        )
    return table(*rows)


def filled(path: Path, regions: dict[str, Iterator[str]]) -> tuple[Path, str]:
    """The file, with new lines between each region's two marks."""
    text = path.read_text()
    for name, lines in regions.items():
        marks = rf"(`make generate` writes the {name} here\.[^\n]*\n).*?([^\n]*End of the {name}\.)"
        found = re.search(marks, text, re.DOTALL) or sys.exit(f"{path} has no place for the {name}")
        text = (
            text[: found.end(1)] + "".join(f"{line}\n" for line in lines) + text[found.start(2) :]
        )
    return path, text


def formatted(path: Path, text: str) -> tuple[Path, str]:
    ruff = [sys.executable, "-m", "ruff", "format", f"--stdin-filename={path}"]
    return path, subprocess.check_output(ruff, input=text, text=True, cwd=ROOT)


def copies(folder: Path) -> Iterator[tuple[Path, str]]:
    """The later ones import the service, which needs the earlier ones."""
    proto = Proto(folder)
    routes, codes = dict(proto.routes()), dict(proto.codes())
    for module in folder.glob("pairingd_pb2.*"):
        yield CLIENT / "_proto" / module.name, module.read_text()
    python = _PYTHON.format(
        notice=_NOTICE,
        routes="".join(python_row(name, "Route", *row.values()) for name, row in routes.items()),
        codes="".join(
            python_row(code, "ErrorCode", row["http"], row["grpc"], row["item"])
            for code, row in codes.items()
        ),
    )
    yield CLIENT / "_tables.py", python
    yield formatted(*filled(CLIENT / "errors.py", {"service's errors": exception_classes(codes)}))
    rows = (
        f"  {name}: {json.dumps({key: row[key] for key in _JAVASCRIPT_COLUMNS})},\n"
        for name, full in routes.items()
        if (row := full | {"path": full["path"].removeprefix("/v1/")})["path"]
    )
    retryable = json.dumps([code for code, row in codes.items() if row["retry"]])
    javascript = _JAVASCRIPT.format(notice=_NOTICE, routes="".join(rows), retryable=retryable)
    yield ROOT / "clients/javascript/src/tables.js", javascript
    yield filled(ROOT / "docs/api.md", error_tables(codes))
    yield filled(ROOT / "docs/operating.md", {"flags": flag_table()})

    from pairingd_server.rest.app import Application

    document = json.dumps(Application(operated=True).openapi(), indent=2, ensure_ascii=False)
    yield ROOT / "openapi/openapi.json", document + "\n"


def main() -> None:
    stale = []
    with tempfile.TemporaryDirectory() as folder:
        for path, text in copies(Path(folder)):
            if path.exists() and path.read_text() == text:
                continue
            if "--check" in sys.argv:
                stale.append(str(path.relative_to(ROOT)))
            else:
                path.write_text(text)
    if stale:
        sys.exit(f"run `make generate`, since these are stale: {', '.join(stale)}")


if __name__ == "__main__":
    main()
