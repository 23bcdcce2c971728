"""Drives the interface of `report` and of the page in WebAssembly, in headless Chromium."""

import json
import sys
from contextlib import contextmanager
from functools import cache
from urllib.parse import parse_qsl, urlsplit

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from harness import ROOT, RUNS

sys.path.insert(0, str(ROOT / "scripts"))
from tooling import browser, web_tools  # noqa: E402

CORPORA = ROOT / "corpora"
FAULTY = RUNS / "6.3.1/B-limit"
FAILING = "Greenhouse.Climate.HeaterTests.StartsBeforeFrost"
SOLUTION = CORPORA / "consoles/mtp-solution.txt"
WIDE, NARROW = 1280, 375


@cache
def axe_source():
    return (web_tools.install_npm_packages() / "axe-core/axe.min.js").read_text(encoding="utf-8")


class Page:
    def __init__(self, chromium):
        self.chromium = chromium

    def load(self, address):
        self.chromium.get("about:blank")
        self.chromium.get_log("performance")
        self.chromium.get(address)

    def script(self, text, *arguments):
        return self.chromium.execute_script(text, *arguments)

    def until(self, condition):
        return WebDriverWait(self.chromium, 60, poll_frequency=0.05).until(lambda _: condition())

    def wait_for(self, selector):
        """Also for all that is filled in later."""
        is_there = "return document.querySelector(arguments[0]) && !document.querySelector('[aria-busy]')"
        self.until(lambda: self.script(is_there, selector))

    def one(self, selector):
        return self.chromium.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.script(
            "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)", selector)

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def click(self, selector, words=""):
        """The first that has these words."""
        self.script("return [...document.querySelectorAll(arguments[0])]"
                    ".find(node => node.textContent.includes(arguments[1]))", selector, words).click()
        self.wait_for("main")

    def view(self, name):
        self.click(f"#tab-{name}")

    def press(self, *keys):
        ActionChains(self.chromium).send_keys(*keys).perform()

    def search(self, text):
        self.press("/", text, Keys.ENTER)
        self.wait_for("#detail")

    def focused(self, attribute):
        return self.chromium.switch_to.active_element.get_attribute(attribute)

    def tab_to(self, selector):
        for _ in range(60):
            if self.script("return document.activeElement.matches(arguments[0])", selector):
                return
            self.press(Keys.TAB)
        raise AssertionError(f"Tab does not reach {selector}")

    def current_row(self):
        return self.text(f"#{self.one('[role=tree]').get_attribute('aria-activedescendant')} .label")

    def address(self):
        return dict(parse_qsl(urlsplit(self.chromium.current_url).fragment))

    def clipboard(self):
        return self.chromium.execute_async_script("navigator.clipboard.readText().then(arguments[0])")

    def emulate(self, scheme="light", width=WIDE, height=800):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def faults(self):
        """What axe-core holds for serious or critical, and a page that is wider than its window."""
        if not self.script("return !!window.axe"):
            self.script(axe_source())
        found = self.chromium.execute_async_script(
            "axe.run({resultTypes: ['violations'], preload: false}).then(arguments[0])")["violations"]
        faults = [(fault["id"], node["html"], node["failureSummary"]) for fault in found
                  for node in fault["nodes"] if fault["impact"] in ("serious", "critical")]
        return faults + ["too wide"] * self.script("return document.documentElement.scrollWidth > innerWidth")

    def requests(self):
        """Those that could leave the page."""
        events = (json.loads(entry["message"])["message"] for entry in self.chromium.get_log("performance"))
        addresses = {event["params"]["request"]["url"] for event in events
                     if event["method"] == "Network.requestWillBeSent"}
        return {address for address in addresses if not address.startswith(("data:", "blob:"))}


@contextmanager
def started(profile):
    with browser.start(profile) as chromium:
        chromium.set_script_timeout(120)
        chromium.execute_cdp_cmd("Browser.grantPermissions",
                                 {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]})
        yield chromium


@contextmanager
def watched(page):
    """No test may leave an error, or a breach of the page's policy, in the console."""
    page.emulate()
    yield page
    logged = page.chromium.get_log("browser")
    assert logged == [], logged
