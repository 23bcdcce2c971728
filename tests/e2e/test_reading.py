"""What a developer reads: failures as they happen, `show`, the latest tape, and what has changed."""

import json
import os
import pty
import re
import shlex
import shutil
import subprocess

import pytest

from harness import BINARY, output_of, testtape
from python_projects import lay_out, plain_environment  # noqa: F401

BAKERY = {
    "pytest.ini": "[pytest]\npythonpath = . tests\n",
    "oven.py": "import json\n\n\ndef heat(text):\n    return json.loads(text)\n",
    "tests/checks.py": "def ready(actual):\n    assert actual == 2, 'not ready:\\n  crust\\n\\n    crumb'\n",
    "tests/test_bread.py": """
        import pytest
        import oven
        from checks import ready

        def test_rises():
            assert oven.heat("1") == 1

        def test_proves():
            ready(3)

        def test_burns():
            print("The oven is on.")
            oven.heat("{")

        @pytest.mark.parametrize("kind", ['it\\'s "rye", $5', "wheat"])
        def test_slices(kind):
            assert kind == "wheat"

        @pytest.fixture
        def flour():
            raise OSError("There is none.")

        def test_mixes(flour):
            pass
        """,
}


def git(folder, *words):
    return subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words],
                          cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Bake")
    return git(folder, "rev-parse", "HEAD")


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def bakery(tmp_path):
    git(lay_out(tmp_path, BAKERY | {".gitignore": "__pycache__\n"}), "init", "-q")
    commit(tmp_path)
    return tmp_path


def json_of(*words, cwd):
    return json.loads(testtape(*words, "--json", cwd=cwd).stdout)


def test_a_failure_has_its_layout_the_users_lines_and_a_command_for_it_alone(bakery):
    text = testtape("run", "--", "-p", "no:cacheprovider", cwd=bakery).stdout
    assert ("  AssertionError: not ready:\n    crust\n\n      crumb\n\n"
            "  at tests/checks.py:2\n      assert actual == 2, ") in text
    assert '  at oven.py:5\n      return json.loads(text)\n  from tests/test_bread.py:13\n' in text
    (command,) = re.findall(r"rerun: (.*\$5.*)", text)
    assert command.endswith(" -- -p no:cacheprovider")
    assert "\n1 test: 0 passed, 1 failed" in testtape(*shlex.split(command)[1:], cwd=bakery).stdout


def test_annotations_and_json_point_at_the_test(bakery, monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    tests = [test for test in json_of("run", cwd=bakery)["tests"] if test["outcome"] == "failed"]
    assert [(test["location"]["file"], test["test_location"]["line"]) for test in tests] == [
        ("tests/checks.py", 9), ("oven.py", 13), ("tests/test_bread.py", 17), ("tests/test_bread.py", 23)]
    marks = re.findall("(.*),title", output_of("export", "--format", "github", cwd=bakery))
    assert marks == [f"::error file=tests/test_bread.py,line={line}" for line in (9, 13, 17, 23)]


def test_a_pipe_gets_failures_and_progress_while_a_test_still_runs(tmp_path):
    lay_out(tmp_path, {"pytest.ini": "", "test_a.py": """
        import os, time

        def test_fails():
            assert False

        def test_waits():
            while not os.path.exists("go"):
                time.sleep(0.05)
        """})
    with subprocess.Popen([BINARY, "run", "--timeout", "120"], cwd=tmp_path, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as running:
        failure = running.stdout.readline()
        progress = next(line for line in running.stderr if "test_waits" in line)
        (tmp_path / "go").touch()
        assert "2 tests: 1 passed, 1 failed" in running.communicate()[0]
    assert failure.startswith("FAILED test_a.py::test_fails")
    assert progress.endswith(" s: [1/2] 0 passed, 1 failed  test_a.py::test_waits\n")


def test_on_a_terminal_a_failure_takes_the_place_of_the_progress_line(bakery, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")
    ours, theirs = pty.openpty()
    with subprocess.Popen([BINARY, "run"], cwd=bakery, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with pytest.raises(OSError):  # The terminal has closed.
            while True:
                shown += os.read(ours, 4096)
    os.close(ours)
    lines = [line.rpartition("\x1b[K")[2] for line in shown.decode().split("\r\n")]
    assert b" passed, " in shown and sum(line.startswith("FAILED ") for line in lines) == 4
    assert [line for line in lines if "\x1b[?7l" in line and not line.startswith("\x1b[?7l\x1b[?7h")] == []


def test_show_finds_the_latest_result_of_a_short_name(bakery):
    assert "there is no tape" in testtape("show", cwd=bakery).stderr
    testtape("run", cwd=bakery)
    assert "6 tests: 2 passed, 4 failed" in output_of("show", cwd=bakery)
    testtape("run", "--test", "burns", cwd=bakery)
    assert "1 test: 1 passed" in output_of("run", "--test", "rises", cwd=bakery)
    text = output_of("show", "burns", cwd=bakery / "tests")
    assert "  at ../oven.py:5\n" in text and "decoder.py" in text and "      The oven is on.\n" in text
    assert f"rerun: (cd {bakery} && testtape run --test tests/test_bread.py::test_burns)" in text
    (test,) = json_of("show", "burns", cwd=bakery)["tests"]
    assert [result["outcome"] for result in test["history"]] == ["failed", "failed"]
    assert len(json_of("show", "slices", cwd=bakery)["tests"]) == 2
    for command, words in (["show", "test_"], "Give more"), (["run", "--test", "rizes"], "Did you mean"):
        done = testtape(*command, cwd=bakery)
        assert done.returncode == 2 and words in done.stderr
    edit(bakery / "oven.py", "import json\n", "import json\n\n")
    assert "  at oven.py:5\n  from" in output_of("show", "burns", cwd=bakery)


def test_the_latest_tape_is_the_default_but_for_check(bakery):
    testtape("run", "-o", "copy.tape", cwd=bakery)
    assert "only one tape" in testtape("diff", cwd=bakery).stderr
    assert "    AssertionError: not ready:\n      crust\n" in output_of("why", "proves", cwd=bakery)
    testtape("record", "--", "python3", "-m", "pytest", "-k", "rises", cwd=bakery)
    assert '-k "rises"' in output_of("explain", cwd=bakery)
    output_of("report", "-o", "page.html", cwd=bakery)
    assert testtape("check", cwd=bakery).returncode == 2


def test_a_copy_shows_its_own_files_whatever_its_bytecode_names(bakery, tmp_path_factory, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    testtape("run", cwd=bakery)
    copy = shutil.copytree(bakery, tmp_path_factory.mktemp("copy") / "bakery")
    assert "  from tests/test_bread.py:13\n" in testtape("run", "--test", "burns", cwd=copy).stdout


def causes_in(folder):
    (run,) = json_of("diff", cwd=folder)["runs"]
    return [cause["name"] for cause in run["causes"]], run["code"]["files"]


def test_diff_leads_with_what_changed(bakery):
    testtape("run", cwd=bakery)
    edit(bakery / "oven.py", "loads(text)", "loads(text) + 1")
    testtape("run", "--filter", "rises or burns", cwd=bakery)
    assert causes_in(bakery) == (["the code", "filter"], ["oven.py"])
    text = testtape("diff", cwd=bakery).stdout
    assert "test_rises   passed -> failed\n      AssertionError: assert 2 == 1\n" in text
    assert "4 tests were left out of B by its filter" in text and "not reported" not in text

    testtape("run", "--failed", cwd=bakery)
    assert [row["test"] for row in json_of("history", "--newly-failing", cwd=bakery)["newly_failing"]] == [
        "tests/test_bread.py::test_rises"]

    # To commit a change is no change of the code.
    (bakery / "tests/checks.py").write_text("def ready(actual):\n    pass\n")
    head = commit(bakery)
    testtape("run", "--failed", cwd=bakery)
    assert causes_in(bakery) == (["the code"], ["tests/checks.py"])

    facts = "SELECT * FROM events"
    assert head in output_of("sql", "--json", facts, cwd=bakery)
    output_of("redact", "--keep-names", "-o", "public.tape", cwd=bakery)
    kept = output_of("sql", "--json", facts, "public.tape", cwd=bakery)
    assert [word for word in (head, "testtape run", "pluggy", str(bakery)) if word in kept] == []


def test_diff_names_a_package_and_blames_no_text_that_no_test_reads(bakery):
    lay_out(bakery, {".gitignore": "__pycache__\n*.dist-info\n", "yeast-1.0.dist-info/METADATA": "",
                     "tests/test_yeast.py": "import os\ndef test():\n    assert os.environ['FRESH']\n"})
    commit(bakery)

    def run_with(fresh):
        subprocess.run([BINARY, "run", "--test", "yeast"], cwd=bakery, env=os.environ | {"FRESH": fresh})

    run_with("1")
    (bakery / "README.md").write_text("Bread")
    run_with("")
    assert causes_in(bakery) == ([], ["README.md"])
    (bakery / "yeast-1.0.dist-info").rename(bakery / "yeast-2.0.dist-info")
    run_with("1")
    assert "likely cause: the yeast version\n  A  1.0\n  B  2.0\n" in testtape("diff", cwd=bakery).stdout


def test_two_excerpts_with_no_result_in_common_are_not_alike(write):
    a, b = (write(f"{name}.txt", f"  Failed Shop.{name} [1 ms]\n  Error Message:\n   No.\n") for name in "AB")
    done = testtape("diff", a, b)
    assert done.returncode == 1 and "undetermined" in done.stdout
    assert "no difference in the part that both show" in output_of("diff", a, a)


def test_run_leaves_out_a_finding_that_another_explains(tmp_path):
    text = testtape("run", cwd=lay_out(tmp_path, {"pytest.ini": "", "test_a.py": "import absent\n"})).stdout
    assert "error[suite-loads]" in text and "tests-ran" not in text
