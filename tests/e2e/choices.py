"""What `run --affected` chooses, and edits for it to choose by."""

import json

from harness import output_of, testtape


def chosen(folder, *arguments):
    """The reason for each test that would run, by its name."""
    plan = json.loads(output_of("run", "--affected", "--dry-run", "--json", *arguments, cwd=folder))
    return {test["name"]: test["chosen_because"] for suite in plan["suites"] for test in suite["tests"]
            if not test["left_out_because"]}


def affected(folder, *arguments):
    """The finished process, with the outcomes by name."""
    done = testtape("run", "--affected", "--json", *arguments, cwd=folder, timeout=300)
    assert done.stdout, done.stderr
    done.outcomes = {test["name"]: test["outcome"] for test in json.loads(done.stdout)["tests"]}
    return done


def edit(file, *pairs):
    text = file.read_text()
    for old, new in pairs:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    file.write_text(text)


def why(folder, test):
    """Of the latest run, on one line."""
    return " ".join(output_of("why", test, cwd=folder).split())
