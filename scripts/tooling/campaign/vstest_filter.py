"""Generates `--filter` strings."""

import re

from .expressions import ExpressionWriter
from .tree import Test

# Conditions that do not come from the tree: unknown keys, absent values, and parts of the assembly's path.
STRAYS = (
    ("TestCategory", "=", "Unused"), ("TestCategory", "=", "None"), ("Owner", "=", "None"),
    ("Colour", "=", "Red"), ("Priority", "=", "1"), ("Explicit", "=", "true"),
    ("FullyQualifiedName", "~", "Missing"), ("FullyQualifiedName", "~", "/bin/"), ("Name", "~", ".dll"),
)
# Each spoils a filter for VSTest, for the adapter, or for both.
DAMAGE = (
    "({}", "{})", "{}&", "|{}", "{}&()", "!({})", "{}&&Name~a", "({})(Name~a)", "{}|Name=", "{}|Name==a",
    "{}|Name=a\\,b", "{}|Name~a\\", "{}|Name=a b", "{}|Name~a\\=b", "{}|Name=a\\(1\\)b", "{}|a\\(1\\)",
    "{}|(Name~a\\()",
)
WORD_END = re.compile(r"[\s=~!()&|]")


def escape(value: str) -> str:
    return re.sub(r"[\\()&|=!~]", r"\\\g<0>", value)


def may_loop(text: str) -> bool:
    """Whether a bracket after a word stays open, which makes the adapter read on until memory runs out."""
    depth, quoted, skip = 0, False, False
    for previous, character in zip(" " + text, text):
        if skip:
            skip = False
        elif quoted:
            skip, quoted = character == "\\", character != '"'
        elif depth:
            depth += (character == "(") - (character == ")")
            quoted = character == '"'
        elif character == "(" and not WORD_END.match(previous):
            depth = 1
    return depth > 0


class FilterWriter(ExpressionWriter):
    AND = ("&", "&", " & ")
    OR = ("|", "|", " | ")

    def filter(self) -> str:
        while True:
            text = self.expression()
            if self.chance(0.04):
                text = self.random.choice(DAMAGE).format(text)
            if not may_loop(text) or self.chance(0.1):
                return text

    def term(self, test: Test, negated: bool) -> str:
        if not negated and self.chance(0.08):
            return self.recased(self.word(test), 0.1)
        key, operator, value = self._condition(test)
        if " " in value and self.chance(0.6):  # mostly a parse error, which needs few runs
            key, operator, value = self._condition(test)
        blank = " " if self.chance(0.08) else ""
        value = self.recased(value if self.chance(0.02) else escape(value), 0.05)
        return f"{self.recased(key, 0.03)}{blank}{'!' if negated else ''}{operator}{blank}{value}"

    def _condition(self, test: Test) -> tuple[str, str, str]:
        conditions = [
            (14.0, ("FullyQualifiedName", "=", test["fullname"])),
            (5, ("FullyQualifiedName", "=", self.ancestor(test, "fullname"))),
            (16, ("FullyQualifiedName", "~", self.word(test))),
            (5, ("FullyQualifiedName", "~", self.ancestor(test, "fullname"))),
            (3, ("FullyQualifiedName", "~", self.slice(test["fullname"]))),
            (8, ("Name", "=", test["name"])),
            (3, ("Name", "=", self.ancestor(test, "name"))),
            (6, ("Name", "~", self.word(test))),
            (2, ("Name", "~", self.slice(test["name"]))),
            (1, ("ClassName", "=", test["classname"])),
            (3, self.random.choice(STRAYS)),
        ]
        if categories := self.telling(test, lambda each: each.categories):
            category = self.random.choice(categories)
            conditions += [
                (30, ("TestCategory", "=", category)),
                (6, ("TestCategory", "~", category[:4].strip())),
                (6, ("Category", self.random.choice("==~"), category)),
            ]
        if properties := self.telling(test, lambda each: each.properties):
            name, value = self.random.choice(properties)
            conditions.append((3 if value[0].isdigit() else 14, (name, self.random.choice("==~"), value)))
        return self.random.choices([each for _, each in conditions], [weight for weight, _ in conditions])[0]
