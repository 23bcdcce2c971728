"""Generates expressions in the NUnit engine's selection language, for the `Where` setting."""

import re

from .expressions import ExpressionWriter
from .tree import Test

DAMAGE = (
    "({}", "{})", "{} and", "not {}", "!{}", "{} or cat", "{} or cat < 1", "{} And cat == Slow",
    "{} or name =~ /(/", "{} or id =~ 1", "{} or name == 'open", "{} or partition == 3/2", "{}, cat == Db",
)
BARE_WORD = re.compile(r"[^\s=!()&|'\"/][^\s=!()&|]*")


class WhereWriter(ExpressionWriter):
    AND = (" and ", " && ", " & ", " AND ", "&&")
    OR = (" or ", " || ", " | ", " OR ", "||")

    def where(self) -> str:
        text = self.expression()
        return self.random.choice(DAMAGE).format(text) if self.chance(0.04) else text

    def group(self, expression: str) -> str:
        if self.chance(0.04):
            return f"!(!({expression}))"
        return f"!({expression})" if self.chance(0.15) else f"({expression})"

    def term(self, test: Test, negated: bool) -> str:
        key, value = self._subject(test)
        if key not in ("id", "partition") and self.chance(0.3):
            operator, value = "!~" if negated else "=~", self._pattern(value)
        else:
            operator = "!=" if negated else self.random.choice(("==", "==", "="))
            value = self.recased(value, 0.03)
        blank = " " if self.chance(0.8) else ""
        return f"{self.recased(key, 0.02)}{blank}{operator}{blank}{self._quoted(value)}"

    def _subject(self, test: Test) -> tuple[str, str]:
        shards = self.random.randint(2, 4)
        subjects = [
            (12, ("test", test["fullname"])),
            (9, ("test", self.ancestor(test, "fullname"))),
            (7, ("name", test["name"])),
            (3, ("name", self.ancestor(test, "name"))),
            (12, ("class", test["classname"])),
            (9, ("method", test["methodname"])),
            (7, ("namespace", test["classname"].rpartition(".")[0] or "Missing")),
            (3, ("id", self.random.choice(test.lineage[:2]).attrib["id"])),
            (8, ("partition", f"{self.random.randint(1, shards)}/{shards}")),
            (1, ("cat", "Unused")),
        ]
        if categories := self.telling(test, lambda each: each.categories):
            subjects.append((28, ("cat", self.random.choice(categories))))
        if properties := self.telling(test, lambda each: each.properties):
            name, value = self.random.choice(properties)
            subjects.append((2 if value[0].isdigit() else 10, (name, value)))
        return self.random.choices([each for _, each in subjects], [weight for weight, _ in subjects])[0]

    def _pattern(self, value: str) -> str:
        def plain(text: str) -> str:
            return re.sub(r"[][\\.(){}*+?|^$]", r"\\\g<0>", text)

        head, tail = plain(value[:3]), plain(value[-4:])
        return self.random.choice((
            plain(self.slice(value)),
            f"^{plain(value)}$",
            f"{tail}$",
            f"^{head}.*{tail}",
            f"({tail}|{self.word(self.any_test())})$",
            f"(?i){plain(value[-6:].lower())}",
            f"^(?!Legacy).+{plain(value[-2:])}$",
            rf"\w{plain(value[-3:])}\b",
            self.random.choice((r"\d", r"\(.*\)$", r"^[A-O]", r"[st]{2}", r"\s", r"^\w+$", r"[^\x00-\x7F]")),
        ))

    def _quoted(self, value: str) -> str:
        if self.chance(0.7 if BARE_WORD.fullmatch(value) else 0.06):
            return value
        quote = self.random.choice("'\"/")
        return quote + value.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote
