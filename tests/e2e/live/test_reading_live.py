"""Failures of each .NET framework, as a developer reads them."""

import json
import shlex

import pytest

from harness import output_of, testtape
from kitchen import write_kitchen
from test_reading import commit, edit, git
from workshop import build

PLACES = {"Proves": ("{}/Check.cs:4", 6), "Rests": ("{}/Check.cs:4", 10), "Burns": ("Oven/Oven.cs:3", 14),
          "Crumbles": ("{}/Bread.cs:17", 17), "Slices": ("{}/Bread.cs:19", 19)}


@pytest.mark.parametrize("names", [("Nu", "Xu"), pytest.param(("Ms", "Xu3", "Tu"), marks=pytest.mark.full)])
def test_a_day_in_the_kitchen(names, tmp_path):
    git(write_kitchen(tmp_path, names), "init", "-q")
    commit(tmp_path)  # A build puts the commit into each assembly.
    build(tmp_path)
    text = testtape("run", "--no-build", cwd=tmp_path, timeout=600).stdout
    assert text.count("It fell apart:\n    crust\n\n      crumb\n") == len(names)
    tests = [test for test in json.loads(output_of("show", "--json", cwd=tmp_path))["tests"] if test["rerun"]]
    assert len(tests) == len(names) * len(PLACES)
    for test in tests:
        name, _, method = test["name"].partition("(")[0].strip().split(".")
        first, line = PLACES[method]
        assert "{file}:{line}".format(**test["location"]) == first.format(name)
        assert test["test_location"] == {"file": f"{name}/Bread.cs", "line": line}
        assert f"  rerun: {test['rerun']}\n" in text
        if method == "Slices":
            words = shlex.split(test["rerun"])[1:]
            again = testtape(*words, "--no-build", "--json", cwd=tmp_path, timeout=600)
            assert [each["name"] for each in json.loads(again.stdout)["tests"]] == [test["name"]]

    burns = "run", names[0], "--test", "Burns"
    testtape(*burns, "--no-build", cwd=tmp_path, timeout=600)
    edit(tmp_path / "Oven/Oven.cs", "> 300", "> 500")
    output_of(*burns, cwd=tmp_path, timeout=600)
    changes = testtape("diff", cwd=tmp_path).stdout
    assert "likely cause: the code\n" in changes
    assert "files that differ: Oven/Oven.cs; assemblies that differ: Oven.dll\n" in changes
