"""Reads from the source what the frameworks do not keep."""

from __future__ import annotations

import ast
import functools
import itertools
import os
import re
import tokenize
import warnings
from collections import defaultdict
from typing import Iterator

CONDITIONAL = {"skipif", "skipIf", "skipUnless"}
DEFINITION = re.compile(r"^(?:class[ \t]+(\w+)|([ \t]*)(?:async[ \t]+)?def[ \t]+(\w+))", re.MULTILINE)
MOST_FILES = 2000  # An ignored folder may be huge.


def tests_under(path: str) -> Iterator[tuple[str, list[str]]]:
    """The file, class and name of each function that is named like a test. The file need not compile."""
    entries = ((folder, name) for folder, _, names in os.walk(path) for name in ["", *sorted(names)])
    files = [os.path.join(folder, name) for folder, name in itertools.islice(entries, MOST_FILES)
             if name.endswith("_test.py") or (name.startswith("test") and name.endswith(".py"))]
    for file in filter(os.path.isfile, files or [path]):
        try:
            with open(file, encoding="utf-8-sig", errors="replace") as source:
                text = source.read()
        except OSError:
            continue
        owner = ""
        for class_name, indent, function in DEFINITION.findall(text):
            owner = owner if indent else class_name
            if function.startswith("test") and (owner or not indent):
                yield file, [owner, function] if owner else [function]


def condition_of(file: str, reason: str, owners: tuple[str, ...]) -> str:
    """Such as `skipif(sys.platform != "win32")`; empty unless just one in the file can be meant.

    `owners` are the names of the test's function and class.
    """
    skips = _skips_in(file)
    decorating = set().union(*(skips.get((reason, owner), ()) for owner in owners if owner))
    found = decorating or skips.get((reason, ""), set())
    return next(iter(found)) if len(found) == 1 else ""


@functools.lru_cache(maxsize=None)
def _skips_in(file: str) -> dict[tuple[str, str], set[str]]:
    """By reason, and by the name of what is decorated. A skip that is kept in a variable has no such name."""
    try:
        with tokenize.open(file) as source:
            text = source.read()
        if not any(name in text for name in CONDITIONAL):
            return {}
        with warnings.catch_warnings():  # The user has had those of this file.
            warnings.simplefilter("ignore")
            nodes = list(ast.walk(ast.parse(text)))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return {}
    lines = text.encode().split(b"\n")
    decorated = {decorator: node.name for node in nodes
                 if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
                 for decorator in node.decorator_list}
    skips: dict[tuple[str, str], set[str]] = defaultdict(set)
    for call in nodes:
        if not isinstance(call, ast.Call) or not call.args:
            continue
        name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
        reasons = [word.value for word in call.keywords if word.arg == "reason"] or call.args[1:2]
        if name in CONDITIONAL and reasons and isinstance(reasons[0], ast.Constant):
            key = str(reasons[0].value), decorated.get(call, "")
            skips[key].add(f"{name}({_text_of(call.args[0], lines)})")
    return skips


def _text_of(node: ast.expr, lines: list[bytes]) -> str:
    own = lines[node.lineno - 1:node.end_lineno]
    own[-1] = own[-1][:node.end_col_offset]
    own[0] = own[0][node.col_offset:]
    return " ".join(line.decode().strip() for line in own)
