"""Describes a project's code for live/impact/units.hpp: python testtape_units.py ROOT CACHE OUTPUT"""

from __future__ import annotations

import ast
import hashlib
import json
import os
import sys
from typing import Any, Iterator, NamedTuple

WIDE, OPAQUE, REMEMBERS = 1, 8, 16
FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef
SETTINGS = "pyproject.toml", "pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "setup.cfg"
PROCESSES = "processes"  # A part, whose one probe is hit when a test starts one.


class Function(NamedTuple):
    """One that is inside no other. Its probe comes after the module's and the definitions'."""

    name: str
    first_line: int
    last_line: int


def digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def line(name: str, content: str, traits: int = 0, probes: int = 0, needs: list[str] | None = None) -> str:
    names = (" ".join(each.split()) for each in [name, *(needs or [])])
    return "\t".join([digest(content.encode(errors="replace")), str(traits), str(probes), *names]) + "\n"


def part_of(path: str, source: bytes) -> str:
    return f"{digest(os.fsencode(path))} {digest(source)}"


def functions_in(node: ast.AST, owner: str = "") -> Iterator[tuple[Function, Any]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, FUNCTIONS):
            first = min(each.lineno for each in [child, *child.decorator_list])
            yield Function(owner + child.name, first, child.end_lineno or first), child
        elif not isinstance(child, ast.expr):
            yield from functions_in(child, owner + (f"{child.name}." if type(child) is ast.ClassDef else ""))


def is_of_tests(module: str) -> bool:
    return module.startswith("test_") or module.endswith("_test")


def stores_outside(node: ast.AST) -> bool:
    return isinstance(node, (ast.Global, ast.Nonlocal)) or (
        isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store))


def remembers(function: ast.AST) -> bool:
    """Whether it has a branch, and stores a value where that outlasts the call."""
    nodes = list(ast.walk(function))
    branches = any(isinstance(node, (ast.If, ast.IfExp, ast.Try, ast.BoolOp)) for node in nodes)
    return any((branches and stores_outside(node)) or getattr(node, "attr", "") == "setdefault"
               for node in nodes)


def only_defines(statement: ast.stmt) -> bool:
    if isinstance(statement, (ast.Assign, ast.AnnAssign)):
        return not any(isinstance(node, ast.Call) or stores_outside(node) for node in ast.walk(statement))
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)
    return isinstance(statement, (*FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom))


def tests_imported_by(tree: ast.AST) -> list[str]:
    names = [name for node in ast.walk(tree) if isinstance(node, (ast.Import, ast.ImportFrom))
             for name in [getattr(node, "module", None) or "", *(alias.name for alias in node.names)]]
    return [f"the definitions in {last}.py" for name in names if is_of_tests(last := name.rpartition(".")[2])]


def describe(path: str, source: bytes) -> str:
    """All that the import of a module does is one unit. What a test module only defines is another."""
    module = os.path.basename(path)[:-3]
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return line(f"the top level of {path}", digest(source), probes=2)
    imported, of_tests = tests_imported_by(tree), is_of_tests(module)
    own = f"the definitions in {module}.py" if of_tests else f"the top level of {path}"
    lines, tests = [], set()
    for (name, _, _), node in functions_in(tree):
        lines.append(line(f"{path}::{name}", ast.dump(node), REMEMBERS if remembers(node) else 0, 1, [own]))
        node.body = node.body[:1] if ast.get_docstring(node, clean=False) else []  # Decorators may read it.
        is_fixture = any("'fixture'" in ast.dump(decorator) for decorator in node.decorator_list)
        if of_tests and node.name.startswith("test") and not is_fixture:
            tests.add(node)
    for owner in ast.walk(tree):
        if isinstance(owner, (ast.Module, ast.ClassDef)):
            owner.body = [each for each in owner.body if each not in tests]
    acting = "".join(ast.dump(each) for each in tree.body if not (of_tests and only_defines(each)))
    return "".join([line(f"the top level of {path}", acting, WIDE if of_tests and acting else 0, probes=1),
                    line(own, ast.dump(tree), probes=1, needs=imported), *lines])


def is_foreign(folder: str) -> bool:
    name = os.path.basename(folder)
    return name.startswith(".") or name in ("__pycache__", "node_modules", "site-packages") or any(
        os.path.exists(os.path.join(folder, mark)) for mark in ("pyvenv.cfg", "conda-meta"))


def sources_below(root: str) -> Iterator[str]:
    for folder, inner, files in os.walk(root):
        inner[:] = sorted(name for name in inner if not is_foreign(os.path.join(folder, name)))
        for name in sorted(files):
            if name.endswith(".py"):
                yield os.path.relpath(os.path.join(folder, name), root).replace(os.sep, "/")


def contents(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


def packages() -> Iterator[str]:
    """Each by its version, and by the hashes of its modules that its installer has listed."""
    for folder in sys.path[1:]:
        for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
            if name.endswith((".dist-info", ".egg-info")):
                rows = contents(os.path.join(folder, name, "RECORD")).decode(errors="replace").splitlines()
                code = sorted(row for row in rows if row[:1] not in "._"
                              and row.partition(",")[0].endswith((".py", ".so", ".pyd", ".dll")))
                yield line(f"the package {name.partition('-')[0]}", name + "".join(code), WIDE)


def main(root: str, cache_file: str, output: str) -> None:
    try:
        cache = json.loads(contents(cache_file))
    except ValueError:
        cache = {}
    known, paths = {}, list(sources_below(root))
    version = f"{sys.version} {digest(contents(__file__))}"
    for path in paths:
        source = contents(os.path.join(root, path))
        part = part_of(path, source)
        key = digest(f"{version} {part}".encode())
        known[key] = cache.get(key) or f"#{part}\n{describe(path, source)}"
    modules = [path for path in paths if not is_of_tests(os.path.basename(path)[:-3])]
    with open(output, "w", encoding="utf-8", errors="replace") as file:
        file.writelines([
            *known.values(), f"#{PROCESSES}\n", line("the start of a process", "", OPAQUE, probes=1),
            *packages(),
            line("the version of Python", f"{sys.platform} {tuple(sys.version_info)}", WIDE),
            line("the list of the project's modules", "\n".join(modules), WIDE),
            *(line(name, digest(contents(os.path.join(root, name))), WIDE) for name in SETTINGS)])
    if known != cache:
        os.makedirs(os.path.dirname(cache_file), exist_ok=True)
        with open(draft := f"{cache_file}.{os.getpid()}", "w", encoding="ascii") as file:
            json.dump(known, file)
        os.replace(draft, cache_file)


if __name__ == "__main__":
    main(*sys.argv[1:])
