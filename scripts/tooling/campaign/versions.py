"""The released adapters, and the frameworks that each can load."""

ADAPTERS = (
    "3.17.0", "4.0.0", "4.1.0", "4.2.1", "4.3.0", "4.3.1", "4.3.2", "4.4.2", "4.5.0",
    "4.6.0", "5.0.0", "5.1.0", "5.2.0", "6.0.0", "6.1.0", "6.2.0", "6.3.0", "6.3.1",
)
FRAMEWORKS = (
    "3.12.0", "3.13.1", "3.13.2", "3.13.3", "3.14.0",
    "4.0.1", "4.1.0", "4.2.2", "4.3.2", "4.4.0", "4.6.1", "5.0.0",
)

# Shares no factor with the number of adapters, so every round of builds meets each adapter once, and
# any three builds in a row are far apart.
STRIDE = 7


def number(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def loads_nunit_4(adapter: str) -> bool:
    """The engines of the other adapters take an assembly with NUnit 4 or 5 for one without tests."""
    return adapter == "4.3.2" or number(adapter) >= (4, 5)


def pairing(seed: int, build: int) -> tuple[str, str]:
    """The adapter and framework of a build. An adapter gets another framework in each round."""
    position = (seed - 2 - build * STRIDE) % len(ADAPTERS)
    adapter = ADAPTERS[position]
    loadable = [each for each in FRAMEWORKS if number(each) < (4,) or loads_nunit_4(adapter)]
    return adapter, loadable[(seed + position * 11 + build // len(ADAPTERS) * STRIDE) % len(loadable)]
