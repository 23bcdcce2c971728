import os
import signal

import pytest

pytest.register_assert_rewrite("harness", "edits", "truth")


def pytest_configure(config):
    config.addinivalue_line("markers", "full: too long for CI; scripts/test --full runs it")
    config.addinivalue_line("markers",
                            "slow: left out by scripts/test --quick, and under the sanitizers")


def pytest_sessionstart():
    from harness import BINARY

    if not BINARY.is_file():
        raise pytest.UsageError(f"there is no binary at {BINARY}. Build it, or name one in TESTTAPE")
    # Under nohup or in a background job these are ignored, and testtape rightly leaves them so.
    for number in signal.SIGINT, signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    # A pytest that a test starts would take itself for one of our workers.
    for name in [name for name in os.environ if name.startswith("PYTEST_XDIST_")]:
        del os.environ[name]
    # The SDK's short-lived processes would spend nearly half of their time optimizing their own code.
    os.environ.setdefault("DOTNET_TieredPGO", "0")
    os.environ.setdefault("DOTNET_TC_CallCountThreshold", "FFFF")


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a file in the test's own folder, and gives its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
