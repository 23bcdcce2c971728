"""Generates the C# source of a suite. No set-up code fails, and no name changes between loads."""

import json
from dataclasses import dataclass
from random import Random

from . import vocabulary as words

MIN_TESTS, MAX_TESTS = 15, 50


@dataclass(frozen=True)
class Piece:
    """Some C# source, and the number of test cases in it."""

    source: str
    tests: int


@dataclass(frozen=True)
class Suite:
    assembly: str
    source: str


def literal(text: str) -> str:
    return json.dumps(text)  # JSON's escapes are all valid in C#


def joined(pieces: list[Piece]) -> Piece:
    return Piece("\n".join(piece.source for piece in pieces), sum(piece.tests for piece in pieces))


def generate(random: Random, set_up_chance: float, assembly_state: str) -> Suite:
    """`set_up_chance` is that of a SetUpFixture in a namespace. `assembly_state` is an attribute or empty."""
    while True:
        writer = _Writer(random)
        body = writer.namespaces(set_up_chance)
        if MIN_TESTS <= body.tests <= MAX_TESTS:
            break
    attributes = writer.labels(0.3) + ([assembly_state] if assembly_state else [])
    header = "".join(f"[assembly: {attribute}]\n" for attribute in attributes)
    return Suite(f"{writer.root}.Tests", f"using NUnit.Framework;\n{header}\n{body.source}\n")


class _Writer:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.root = random.choice(words.ROOTS)
        self.categories = 2 * random.sample(words.PLAIN_CATEGORIES, 4)
        self.categories += random.sample(words.ODD_CATEGORIES, 2)
        self.explicit_chance = random.choice((0.0, 0.06, 0.1, 0.1, 0.16))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def labels(self, probability: float) -> list[str]:
        labels: list[str] = []
        while self.chance(probability) and len(labels) < 3:
            labels.append(f"Category({literal(self.random.choice(self.categories))})")
        while self.chance(probability * 0.7) and len(labels) < 4:
            labels.append(f"Property({self.property()})")
        return labels

    def property(self) -> str:
        key = self.random.choice(list(words.PROPERTIES))
        return f'"{key}", {self.random.choice(words.PROPERTIES[key])}'

    def attributes(self, *given: str, state_weight: float = 1.0) -> str:
        attributes = [*given, *self.labels(0.35)]
        if self.chance(self.explicit_chance * state_weight):
            attributes.append("Explicit")
        if self.chance(0.04 * state_weight):
            attributes.append('Ignore("later")')
        self.random.shuffle(attributes)
        return "".join(f"[{attribute}] " for attribute in attributes)

    def row(self, attribute: str, arguments: str, rename_chance: float = 0.0) -> str:
        """A TestCase or TestFixture attribute."""
        parts = [arguments]
        if self.chance(rename_chance):
            parts.append(f"TestName = {self.custom_name()}")
        if self.chance(0.15):
            parts.append(f"Category = {literal(self.random.choice(self.categories))}")
        if self.chance(self.explicit_chance):
            parts.append("Explicit = true")
        elif self.chance(0.04):
            parts.append('Ignore = "later"')
        return f"{attribute}({', '.join(parts)})"

    def custom_name(self) -> str:
        return literal(self.random.choice(words.ODD_NAMES if self.chance(0.5) else words.PLAIN_NAMES))

    def string(self) -> str:
        return literal(self.random.choice(words.ODD_STRINGS if self.chance(0.65) else words.PLAIN_STRINGS))

    def argument(self) -> str:
        return self.string() if self.chance(0.65) else self.random.choice(words.OTHER_ARGUMENTS)

    def namespaces(self, set_up_chance: float) -> Piece:
        first, second, third = self.random.sample(words.AREAS, 3)
        root = self.root
        others = [root, f"{root}.{second}", f"{root}.{first}.{third}", f"{root}.{second}.{first}", third, ""]
        classes = self.random.sample(words.CLASSES, len(words.CLASSES))
        pieces = []
        for namespace in [f"{root}.{first}", *self.random.sample(others, self.random.randint(1, 4))]:
            members = [self.fixture(classes.pop()) for _ in range(self.random.choice((1, 1, 2, 2, 3)))]
            for name in ("Premises", "Wiring"):
                if not self.chance(set_up_chance * (1 if name == "Premises" else 0.5)):
                    break
                attributes = self.attributes("SetUpFixture", state_weight=0.6)
                members.append(Piece(f"{attributes}public class {name} {{ }}", 0))
            body = joined(members)
            source = f"namespace {namespace} {{\n{body.source}\n}}" if namespace else body.source
            pieces.append(Piece(source, body.tests))
        return joined(pieces)

    def fixture(self, name: str) -> Piece:
        kinds = {
            self.plain_fixture: 8,
            self.parameterized_fixture: 3,
            self.generic_fixture: 2,
            self.inherited_fixtures: 2,
            self.nested_fixtures: 2,
            self.odd_fixture: 1,
        }
        return self.random.choices(list(kinds), list(kinds.values()))[0](name)

    def declare(self, head: str, rows: list[str], body: Piece) -> Piece:
        source = f"{self.attributes(*rows)}public {head} {{\n{body.source}\n}}"
        return Piece(source, body.tests * max(1, len(rows)))

    def plain_fixture(self, name: str) -> Piece:
        return self.declare(f"class {name}", ["TestFixture"] if self.chance(0.5) else [], self.methods(2, 5))

    def parameterized_fixture(self, name: str) -> Piece:
        rows = [self.row("TestFixture", self.string(), 0.08) for _ in range(self.random.randint(1, 2))]
        body = joined([Piece(f"  public {name}(string value) {{ }}", 0), self.methods(1, 2)])
        return self.declare(f"class {name}", rows, body)

    def generic_fixture(self, name: str) -> Piece:
        types = ("int", "string", "System.Collections.Generic.List<int>", "int[]")
        chosen = self.random.sample(types, self.random.randint(1, 2))
        body = self.methods(1, 2)
        if self.chance(0.3):
            rows = ", ".join(f"new TestFixtureData(typeof({each}))" for each in chosen)
            source = f"public static class {name}Types {{ public static object[] All = {{ {rows} }}; }}"
            attribute = f'TestFixtureSource(typeof({name}Types), "All")'
            fixture = self.declare(f"class {name}<T>", [attribute], body)
            return Piece(f"{source}\n{fixture.source}", body.tests * len(chosen))
        attributes = [self.row("TestFixture", f"typeof({each})") for each in chosen]
        return self.declare(f"class {name}<T>", attributes, body)

    def inherited_fixtures(self, name: str) -> Piece:
        abstract = self.chance(0.6)
        inherited = self.methods(1, 2, prefix="Base")
        base = self.declare(f"{'abstract ' if abstract else ''}class {name}Base", [], inherited)
        heirs = [
            self.declare(f"class {heir} : {name}Base", [], self.methods(0, 2))
            for heir in (name, f"{name}Too")[: self.random.randint(1, 2)]
        ]
        everything = joined([base, *heirs])
        return Piece(everything.source, everything.tests + inherited.tests * (len(heirs) - abstract))

    def nested_fixtures(self, name: str) -> Piece:
        inner = self.parameterized_fixture("Inner") if self.chance(0.3) else self.plain_fixture("Inner")
        return self.declare(f"class {name}", [], joined([self.methods(0, 2), inner]))

    def odd_fixture(self, name: str) -> Piece:
        """A fixture with no test, or one that NUnit cannot construct."""
        if self.chance(0.4):
            return self.declare(f"class {name}", ["TestFixture"], Piece("", 0))
        body = joined([Piece(f"  public {name}(int missing) {{ }}", 0), self.methods(1, 2)])
        return self.declare(f"class {name}", [], body)

    def methods(self, least: int, most: int, prefix: str = "") -> Piece:
        kinds = {
            self.plain_test: 10,
            self.inline_cases: 5,
            self.source_cases: 2,
            self.combinations: 1,
            self.theory: 1,
            self.generic_method: 0.7,
            self.not_runnable: 0.8,
        }
        names = self.random.sample(words.METHODS, self.random.randint(least, most))
        writers = self.random.choices(list(kinds), list(kinds.values()), k=len(names))
        return joined([write(prefix + name) for write, name in zip(writers, names)])

    def method(self, signature: str, attributes: list[str], tests: int) -> Piece:
        ending = self.random.choices(("", "Assert.Fail(); ", "Assert.Inconclusive(); "), (30, 2, 1))[0]
        body = f"{{ BodyLog.Enter(); {ending}}}"
        return Piece(f"  {self.attributes(*attributes)}public void {signature} {body}", tests)

    def plain_test(self, name: str) -> Piece:
        return self.method(f"{name}()", ["Test"], 1)

    def inline_cases(self, name: str) -> Piece:
        parameters = ["object a", "object b"][: self.random.choice((1, 1, 2))]
        rows = [
            self.row("TestCase", ", ".join(self.argument() for _ in parameters), 0.2)
            for _ in range(self.random.randint(1, 3))
        ]
        return self.method(f"{name}({', '.join(parameters)})", rows, len(rows))

    def source_cases(self, name: str) -> Piece:
        rows = [self.source_row() for _ in range(self.random.randint(2, 3))]
        source = Piece(f"  public static object[] {name}Rows = {{ {', '.join(rows)} }};", 0)
        method = self.method(f"{name}(object a)", [f'TestCaseSource("{name}Rows")'], len(rows))
        return joined([source, method])

    def source_row(self) -> str:
        calls = {
            f".SetName({self.custom_name()})": 0.4,
            f".SetCategory({literal(self.random.choice(self.categories))})": 0.25,
            f".SetProperty({self.property()})": 0.25,
            ".Explicit()": self.explicit_chance,
            '.Ignore("later")': 0.04,
        }
        chain = "".join(call for call, probability in calls.items() if self.chance(probability))
        return f"new TestCaseData((object){self.argument()}){chain}"

    def combinations(self, name: str) -> Piece:
        parameters = f"[Values(1, 2)] int a, [Values({self.string()})] string b"
        return self.method(f"{name}({parameters})", ["Test"], 2)

    def theory(self, name: str) -> Piece:
        return self.method(f"{name}(bool a)", ["Theory"], 2)

    def generic_method(self, name: str) -> Piece:
        rows = [self.row("TestCase", "1"), self.row("TestCase", self.string())]
        return self.method(f"{name}<T>(T a)", rows, 2)

    def not_runnable(self, name: str) -> Piece:
        if self.chance(0.5):
            return self.method(f"{name}(int a)", ["Test"], 1)
        return self.method(f"{name}(int a)", ["TestCase(1)", "TestCase(1, 2)"], 2)
