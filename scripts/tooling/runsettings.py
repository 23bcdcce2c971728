"""Writes runsettings files that turn the adapter's dumps on."""

from xml.etree import ElementTree

Section = dict[str, str | int | bool]
Settings = dict[str, Section]

FILE_NAME = "test.runsettings"
DUMPS_ON: Section = {"DumpXmlTestDiscovery": True, "DumpXmlTestResults": True}


def render(settings: Settings, dumps: bool = True) -> str:
    """The text of a runsettings file with NUnit's dumps and `settings`, which are keyed by section."""
    nunit = {"NUnit": DUMPS_ON | settings.get("NUnit", {})} if dumps else {}
    root = ElementTree.Element("RunSettings")
    for name, values in (settings | nunit).items():
        section = ElementTree.SubElement(root, name)
        for key, value in values.items():
            text = str(value)
            ElementTree.SubElement(section, key).text = text.lower() if isinstance(value, bool) else text
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
