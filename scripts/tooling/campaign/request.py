"""Generates what a run asks for: a filter or a selection, and settings."""

from dataclasses import dataclass, field
from random import Random

from .tree import Test
from .versions import number
from .vstest_filter import FilterWriter
from .where_filter import WhereWriter

DESIGN_MODE = "RunConfiguration.DesignMode"
SETTINGS_FILTER = "RunConfiguration.TestCaseFilter"
PARENT_NAMES = "NUnit.UseParentFQNForParametrizedTests"
WHERE = "NUnit.Where"

KINDS = {"A": 1.5, "B": 40, "B-ms": 4, "B-legacy": 8, "W": 21, "C": 1.5, "D": 14, "T": 8, "S": 2}
COMMAND_LINE_CHANCE = 0.1


@dataclass
class Request:
    settings: dict[str, str] = field(default_factory=dict)
    filter: str | None = None
    # A selection is either of these: tests of the tree, or the words of a `/Tests:` switch.
    picked: list[Test] | None = None
    name_parts: list[str] | None = None
    command_line: bool = False

    @property
    def selects(self) -> bool:
        return self.picked is not None or self.name_parts is not None


def generate(random: Random, tests: list[Test]) -> Request:
    return _Writer(random, tests).write()


def scenario(request: Request, adapter: str, selects_all: bool) -> str:
    settings = request.settings
    design_mode = settings.get(DESIGN_MODE) == "true"
    if request.selects:
        return "T" if not design_mode else "C" if selects_all else "D"
    if request.filter is None and SETTINGS_FILTER not in settings:
        return "W" if WHERE in settings else "S" if design_mode else "A"
    if design_mode:
        return "S"
    if number(adapter) >= (4,) and settings.get("NUnit.DiscoveryMethod") == "Legacy":
        return "B-legacy"
    return "B-ms" if number(adapter) >= (4,) and settings.get("NUnit.UseNUnitFilter") == "false" else "B"


class _Writer:
    def __init__(self, random: Random, tests: list[Test]) -> None:
        self.random = random
        self.tests = tests
        self.filters = FilterWriter(random, tests)
        self.request = Request()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def maybe(self, probability: float, key: str, *values: str) -> None:
        if self.chance(probability):
            self.request.settings[key] = self.random.choice(values)

    def write(self) -> Request:
        kind = self.random.choices(list(KINDS), list(KINDS.values()))[0]
        request, settings = self.request, self.request.settings
        if kind == "W" or (kind != "A" and self.chance(0.3 if kind in ("S", "B-ms") else 0.05)):
            settings[WHERE] = WhereWriter(self.random, self.tests).where()
        if kind in ("C", "D", "T"):
            settings[DESIGN_MODE] = "false" if kind == "T" else "true"
        elif kind == "S" or (kind == "W" and self.chance(0.2)):
            settings[DESIGN_MODE] = "true"
        request.command_line = settings.get(DESIGN_MODE) != "true" and self.chance(COMMAND_LINE_CHANCE)
        if kind.startswith("B"):
            self.add_filter()
        elif kind == "S" and self.chance(0.75):
            request.filter = self.filters.filter()
        elif kind == "T" and request.command_line:
            request.name_parts = [self.name_part() for _ in range(self.random.randint(1, 3))]
        elif kind in ("C", "D", "T"):
            request.picked = self.tests if kind == "C" else self.selection()
        self.add_settings(kind)
        return request

    def add_filter(self) -> None:
        if self.chance(0.05):
            # The command line's own argument processing reads this setting and joins it with --filter.
            self.request.command_line = True
            self.request.settings[SETTINGS_FILTER] = self.filters.filter()
            if self.chance(0.5):
                self.request.filter = self.filters.term(self.filters.any_test(), negated=self.chance(0.6))
        else:
            self.request.filter = self.filters.filter()

    def name_part(self) -> str:
        return self.filters.recased(self.filters.any_test()["methodname"], 0.3)

    def selection(self) -> list[Test]:
        test = self.filters.any_test()
        suite = self.random.choice(test.lineage[1:4])
        explicit = [each for each in self.tests if each.explicit] or [test]
        return self.random.choice((
            [test],
            [each for each in self.tests if suite in each.lineage],
            self.random.sample(self.tests, self.random.randint(2, 6)),
            self.random.sample(self.tests, self.random.randint(2, len(self.tests) - 1)),
            self.random.sample(explicit, self.random.randint(1, len(explicit))),
        ))

    def add_settings(self, kind: str) -> None:
        picked = self.request.picked
        limits = (len(picked) - 1, len(picked), 5) if picked else (0, 1, 2, 3, 5, 8, 12, 20)
        selects = self.request.selects
        self.maybe(0.14, "NUnit.AssemblySelectLimit", *map(str, limits))
        self.maybe(0.27, "NUnit.ExplicitMode", "Strict", "Relaxed", "Relaxed", "None", "None", "None", "none")
        self.maybe(0.25 if selects else 0.03, "NUnit.PreFilter", "true")
        self.maybe(0.08, "NUnit.SkipExecutionWhenNoTests", "true")
        self.maybe(0.15 if selects else 0.05, PARENT_NAMES, "true")
        self.maybe(0.15 if kind.startswith("B-") else 0.05, "NUnit.DisplayName", "FullName", "FullNameSep")
        legacy = {"B-legacy": 1, "B": 0, "B-ms": 0}.get(kind, 0.12)
        self.maybe(legacy, "NUnit.DiscoveryMethod", "Legacy")
        self.maybe({"B-ms": 1, "B": 0}.get(kind, 0.06), "NUnit.UseNUnitFilter", "false")
