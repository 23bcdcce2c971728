"""The text that people read. Each file of golden/ is a command, what it prints, and its exit code.

To add one, write its first line. To write the rest, and after a change of wording, run these tests with
UPDATE_GOLDEN=1. Then read `git diff` as someone would who has never seen the source.
"""

import os
import re
import shlex
from pathlib import Path

import pytest

from harness import ROOT, testtape
from python_projects import lay_out, plain_environment  # noqa: F401

FILES = sorted(Path(__file__).with_name("golden").glob("*.txt"))
SUITE = {
    "pytest.ini": "[pytest]\ntestpaths = tests\n",
    "tests/test_cart.py": """
        import pytest

        def test_adds():
            assert 1 + 2 == 3

        def test_total():
            total = 5
            assert total == 6

        @pytest.mark.skip(reason="there are no coupons yet")
        def test_coupon():
            pass
        """,
    "tests/test_stock.py": """
        from pathlib import Path

        def test_recounts():
            is_repeat = Path("counted").exists()
            Path("counted").touch()
            assert is_repeat
        """,
    "crash/test_till.py": """
        import os

        def test_opens():
            os._exit(3)

        def test_closes():
            pass
        """,
}
CHANGING = {r"run-\d[\d-]+\.tape": "run-DATE.tape", r"\b\d+(\.\d+)? ?m?s\b": "TIME"}


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_the_text_is_as_it_was(file, tmp_path, monkeypatch):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    (lay_out(tmp_path, SUITE) / "corpora").symlink_to(ROOT / "corpora")
    kept = file.read_text(encoding="utf-8")
    command = kept.partition("\n")[0]
    arguments = shlex.split(command.removeprefix("$ testtape "))

    done = testtape(*arguments, cwd=tmp_path)
    # Each folder of the corpus has files of its own, which testtape says that it skips.
    remarks = "".join(f"[stderr] {line}".rstrip() + "\n" for line in done.stderr.splitlines()
                      if "case.toml" not in line)
    printed = (done.stdout + remarks).replace(str(tmp_path), "/shop")
    if arguments[0] == "run":
        for pattern, word in CHANGING.items():
            printed = re.sub(pattern, word, printed)
    text = f"{command}\n{printed}[exit code {done.returncode}]\n"

    if os.environ.get("UPDATE_GOLDEN"):
        file.write_text(text, encoding="utf-8")
    else:
        assert text == kept, "if the change is meant, run this test with UPDATE_GOLDEN=1"
