"""Starts a headless Chromium that makes no request of its own."""

import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from . import ToolingError

FLAGS = (
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--window-size=1280,900",
    # The tests type faster than people, and each key rewrites the address. Chromium allows 20 a second.
    "--disable-ipc-flooding-protection",
)


def find(program: str, package: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise ToolingError(f"{program} is not on PATH. Install the Debian package {package}")
    return path


def start(profile: Path) -> webdriver.Chrome:
    """`profile` is an empty folder. The caller quits the browser."""
    options = webdriver.ChromeOptions()
    options.binary_location = find("chromium", "chromium")
    for flag in (*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(flag)  # type: ignore[no-untyped-call]
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(find("chromedriver", "chromium-driver")), options=options)
