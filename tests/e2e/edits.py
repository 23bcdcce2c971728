"""Small edits of recorded dumps. Each fails if it finds nothing to change."""

import re


def replaced(text, old, new, count=-1):
    assert old in text
    return text.replace(old, new, count)


def substituted(text, pattern, new, count=1):
    """`.` matches line ends too, and `new` is plain text."""
    edited, changes = re.subn(pattern, lambda match: new, text, count=count, flags=re.S)
    assert changes > 0
    return edited


def event(text, start):
    """The first whole NUnitTestEvent whose content begins with the pattern `start`."""
    return re.search(rf"<NUnitTestEvent>\n{start}.*?\n</NUnitTestEvent>\n", text, flags=re.S)[0]


def with_event(text, xml):
    """Adds an event after the engine's first, in a dump of adapter 6.1 or older."""
    first = event(text, "<start-run")
    return replaced(text, first, f"{first}<NUnitTestEvent>\n{xml}\n</NUnitTestEvent>\n")


def with_more_tests(text, count):
    """Adds passing tests that Explore did not find, to a dump of adapter 6.1 or older."""
    results = (f"<test-case id='9-{n}' name='T{n}' fullname='More.F{n % 97}.T{n}' runstate='Runnable' "
               "result='Passed' />" for n in range(count))
    text = with_event(text, "\n</NUnitTestEvent>\n<NUnitTestEvent>\n".join(results))
    closing = event(text, "<test-run").split("\n")[1]
    totals = re.sub(r"\b(testcasecount|total|passed)='(\d+)'", lambda m: f"{m[1]}='{int(m[2]) + count}'",
                    closing)
    return replaced(text, closing, totals)


def runsettings(**nunit):
    settings = "".join(f"    <{key}>{value}</{key}>\n" for key, value in nunit.items())
    return f"<RunSettings>\n  <NUnit>\n{settings}  </NUnit>\n</RunSettings>\n"
