"""Small changes to code, of the kind that a slip of the hand makes. None needs a build."""

import ast
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .bundle import output_of


@dataclass(frozen=True)
class Mutation:
    method: str
    what: str
    file: Path
    start: int
    end: int
    replacement: bytes

    def applied_to(self, content: bytes) -> bytes:
        return content[:self.start] + self.replacement + content[self.end:]


def in_assembly(file: Path) -> Iterator[Mutation]:
    for line in output_of("dotnet", "run", Path(__file__).with_name("il_sites.cs"), "--", file).splitlines():
        offset, value, rest = line.split(" ", 2)
        method, _, what = rest.rpartition(": ")
        yield Mutation(method, what, file, int(offset), int(offset) + 1, bytes([int(value)]))


def in_module(file: Path) -> Iterator[Mutation]:
    source = file.read_bytes()
    starts = [0]
    for line in source.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))

    def sites(node: ast.AST, owner: str) -> Iterator[Mutation]:
        target, form = node, b""
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            owner += f" {node.name}"
        elif isinstance(node, (ast.If, ast.IfExp)):
            target, form = node.test, b"(not (%b))"
        elif isinstance(node, ast.Return) and node.value and not isinstance(node.value, ast.Constant):
            target, form = node.value, b"[(%b), None][1]"
        elif isinstance(node, ast.Constant) and isinstance(node.value, int):
            form = b"(not %b)" if isinstance(node.value, bool) else b"(%b + 1)"
        if form and isinstance(target, ast.expr) and target.end_lineno and target.end_col_offset:
            start = starts[target.lineno - 1] + target.col_offset
            end = starts[target.end_lineno - 1] + target.end_col_offset
            yield Mutation(owner, f"{form.decode()} in line {target.lineno}", file, start, end,
                           form % source[start:end])
        for child in () if isinstance(node, ast.JoinedStr) else ast.iter_child_nodes(node):
            yield from sites(child, owner)

    return sites(ast.parse(source), file.name)


def seeded(code: Path, seed: int) -> Iterator[Mutation]:
    """Of an assembly, or of a folder of Python. Each is in another method, and all are equally likely."""
    by_method = defaultdict(list)
    modules = (file for file in code.rglob("*.py") if "tests" not in file.relative_to(code).parts)
    for file in [code] if code.is_file() else sorted(modules):
        for mutation in in_assembly(file) if file.suffix == ".dll" else in_module(file):
            by_method[mutation.method].append(mutation)
    dice = random.Random(seed)
    return (dice.choice(by_method[method]) for method in dice.sample(sorted(by_method), len(by_method)))
