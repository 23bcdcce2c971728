"""A dump whose every name and value tries to get out of its place in C#, MSBuild, XML or a command."""

from xml.sax.saxutils import quoteattr

TEXTS = ['say "hi" \\', "*/ x /*", "// no\nbreak", "$(touch marked)", "@(Compile);%(x)", "../../up",
         "</script><b>", "]]> <!--", "{0}{m}", "```", "\u2028\u202e", '"); System.IO.File.Delete("x']


def attributes(**values):
    return " ".join(f"{name}={quoteattr(value)}" for name, value in values.items())


def marks(text):
    pairs = {"Category": text, "_SKIPREASON": text, "Key " + text: text}
    properties = "".join(f"<property {attributes(name=key, value=value)} />" for key, value in pairs.items())
    return f"<properties>{properties}</properties>"


def discovery_dump(assembly="../$(touch marked)/a;b<c>$(x).dll"):
    """Each text is in the name of a class, of a fixture, of a method and of a case."""
    fixtures = ""
    for number, text in enumerate(TEXTS):
        owner, fixture = f"Odd.C{number}{text}".replace("../", "_"), f"Odd.F{number}({text})"
        cases = "".join(
            f"<test-case {attributes(id=f'{number}-{kind}', name=name, fullname=f'{fixture}.{name}')} "
            f"{attributes(methodname=method, classname=owner, runstate=state)}>{marks(text)}</test-case>\n"
            for kind, (name, method, state) in enumerate(
                [(text, text, "Explicit"), (f"M({text})", "class", "Ignored")]))
        its = attributes(id=f"f{number}", name=fixture[4:], fullname=fixture, classname=owner,
                         runstate="Explicit")
        fixtures += f"<test-suite type='TestFixture' {its}>{marks(text)}\n{cases}</test-suite>\n"
    named = attributes(name="x.dll", fullname=assembly, runstate="Runnable",
                       testcasecount=str(2 * len(TEXTS)))
    return (f'<?xml version="1.0" encoding="utf-8"?>\n<NUnitXml>\n<test-run id="0" {named}>\n'
            f'<test-suite type="Assembly" id="a" {named}>\n<environment framework-version="4.6.1.0" />\n'
            f'<test-suite type="TestSuite" id="n" name="Odd" fullname="Odd" runstate="Runnable">\n{fixtures}'
            "</test-suite></test-suite></test-run>\n</NUnitXml>\n")
