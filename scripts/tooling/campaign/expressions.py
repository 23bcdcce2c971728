"""What the two filter generators share: terms about real tests, nested with AND and OR."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from random import Random
from typing import TypeVar

from .tree import Test

Fact = TypeVar("Fact")


class ExpressionWriter(ABC):
    """The operands of an AND describe one test, so that most expressions select something."""

    AND: tuple[str, ...]
    OR: tuple[str, ...]

    def __init__(self, random: Random, tests: list[Test]) -> None:
        self.random = random
        self.tests = tests

    @abstractmethod
    def term(self, test: Test, negated: bool) -> str:
        """A condition that holds for `test`, or its negation."""

    def group(self, expression: str) -> str:
        return f"({expression})"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def any_test(self) -> Test:
        """Mostly one that would run. Explicit tests get a fixed share, since many rules are about them."""
        explicit = [test for test in self.tests if test.explicit]
        ordinary = [test for test in self.tests if test.ordinary]
        group = self.random.choices((ordinary, explicit, self.tests), (75, 15, 10))[0]
        return self.random.choice(group or self.tests)

    def telling(self, test: Test, facts: Callable[[Test], list[Fact]]) -> list[Fact]:
        """The test's facts, mostly without those that hold for every ordinary test."""
        if self.chance(0.1):
            return facts(test)
        others = [facts(other) for other in self.tests if other.ordinary]
        return [fact for fact in facts(test) if not all(fact in each for each in others)]

    def expression(self) -> str:
        depth = self.random.choices((0, 1, 2, 3), (36, 38, 21, 5))[0]
        return self._nested(self.any_test(), depth, conjunction=self.chance(0.4))

    def _nested(self, test: Test, depth: int, conjunction: bool, negation_chance: float = 0.15) -> str:
        if depth == 0:
            negated = self.chance(negation_chance)
            term = self.term(self.any_test() if negated else test, negated)
            return self.group(term) if self.chance(0.08) else term
        operands = []
        for position in range(self.random.choice((2, 2, 2, 3))):
            inner_depth = depth - 1 if position == 0 or self.chance(0.3) else 0
            subject = test if position == 0 or (conjunction and self.chance(0.93)) else self.any_test()
            inner_conjunction = conjunction if self.chance(0.15) else not conjunction
            operand = self._nested(subject, inner_depth, inner_conjunction, 0.35 if conjunction else 0.07)
            operands.append(self.group(operand) if inner_depth and self.chance(0.8) else operand)
        self.random.shuffle(operands)
        return self.random.choice(self.AND if conjunction else self.OR).join(operands)

    def ancestor(self, test: Test, attribute: str) -> str:
        """The name or full name of a suite above the test."""
        suites = self.telling(test, lambda each: list(each.lineage[1:-1])) or test.lineage[1:]
        return self.random.choice(suites).attrib[attribute]

    def word(self, test: Test) -> str:
        word = self.random.choice(self.telling(test, lambda each: each.words) or test.words)
        return word[: self.random.randint(4, 8)] if self.chance(0.2) else word

    def slice(self, text: str) -> str:
        start = self.random.randrange(max(1, len(text) - 3))
        return text[start:][: self.random.randint(4, 16)].strip() or text

    def recased(self, text: str, probability: float) -> str:
        return self.random.choice((text.lower(), text.upper())) if self.chance(probability) else text
