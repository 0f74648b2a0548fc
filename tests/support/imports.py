"""Which modules import which, read from Python and Rust sources."""

import ast
import re

_RUST_NOISE = re.compile(r"""//[^\n]*|'(?:\\.|[^\\'])'|r#".*?"\#|"(?:\\.|[^\\"])*\"""", re.DOTALL)
_RUST_USE = re.compile(r"(pub(?:\(\w+\))? )?\buse ([^;]+);")
_RUST_TESTS = re.compile(
    r"^#\[cfg\((?:all\()?test\b[^\n]*\nmod \w+ \{$.*?^\}$", re.DOTALL | re.MULTILINE
)


def python_imports(root):
    """For each module under `root`, the names that it imports, inside functions too."""
    files = {}
    for path in root.rglob("*.py"):
        parts = path.relative_to(root).with_suffix("").parts
        files[".".join(parts).removesuffix(".__init__")] = (path, parts[:-1])

    def imported(path, package):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                above = package[: len(package) - node.level + 1] if node.level else ()
                base = ".".join(filter(None, [*above, node.module]))
                for alias in node.names:
                    name = f"{base}.{alias.name}"
                    yield name if name in files or alias.name == "_native" else base

    return {module: set(imported(*place)) - {module} for module, place in files.items()}


def rust_imports(source):
    """For each module of the crate in `source`, those whose items it uses.

    A path is followed through re-exports to the module that defines the item. Declaring a module,
    or only re-exporting an item, is no use of it.
    """
    texts = {}
    for path in source.rglob("*.rs"):
        parts = path.relative_to(source).with_suffix("").parts
        if "tests" not in parts:
            module = parts[:-1] if parts[-1] in ("lib", "main", "mod") else parts
            texts[module] = _RUST_TESTS.sub("", _RUST_NOISE.sub("", path.read_text()))
    aliases = {module: {} for module in texts}
    paths = {}
    for module, text in texts.items():
        code = _RUST_USE.sub("", text)
        paths[module] = [path.split("::") for path in re.findall(r"\w+(?:::\w+)+", code)]
        for public, tree in _RUST_USE.findall(text):
            for name, path in _use_tree(tree):
                aliases[module][name] = path
                if not public or re.search(rf"\b{re.escape(name)}\b", code):
                    paths[module].append(path)

    def owner(module, path, seen=()):
        if path[0] not in ("crate", "super", "self") and (*module, path[0]) not in texts:
            return None
        for step, name in enumerate(path):
            if name in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[name]
            elif (*module, name) in texts:
                module = (*module, name)
            elif name in aliases[module] and (module, name) not in seen:
                return owner(
                    module, aliases[module][name] + path[step + 1 :], (*seen, (module, name))
                )
            else:
                break
        return module

    return {
        "::".join(("crate", *module)): {
            "::".join(("crate", *used))
            for used in (owner(module, path) for path in paths[module])
            if used not in (None, module)
        }
        for module in texts
    }


def _use_tree(tree):
    """Each name that a `use` declaration binds, with its path."""
    while "{" in tree:
        tree = re.sub(
            r"([\w:$]*)\{([^{}]*)\}",
            lambda group: ",".join(
                group[1] + item.strip() for item in group[2].split(",") if item.strip()
            ),
            tree,
        )
    for item in tree.split(","):
        path, _, alias = item.strip().partition(" as ")
        names = path.removeprefix("$").removesuffix("::self").split("::")
        yield alias or names[-1], names
