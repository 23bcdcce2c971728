"""The examples of the manual that need the .NET SDK. examples.py says how they are marked."""

import pytest

from examples import marked, perform, stage_tapes

# Each command takes seconds, so CI runs those of the first page.
EXAMPLES = [pytest.param(example, marks=[] if example.page.name == "README.md" else [pytest.mark.full])
            for example in marked("sh live", "console live")]


@pytest.mark.parametrize("example", EXAMPLES, ids=str)
def test_an_example_runs_on_a_real_project(example, shop):
    stage_tapes(shop)
    perform(example, shop)
