"""Packs a bundle as a .NET tool: a package that points to another for each platform, as SDK 10 reads them."""

import shutil
from pathlib import Path

from . import ToolingError, dotnet

PLATFORM = "linux-x64"

SPECIFICATION = """\
<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd">
  <metadata>
    <id>{name}</id>
    <version>{version}</version>
    <authors>testtape</authors>
    <description>A flight recorder for test runs.</description>
    <packageTypes><packageType name="{kind}" /></packageTypes>
  </metadata>
  <files><file src="tools/**" target="tools" /></files>
</package>
"""

POINTER = """\
<DotNetCliTool Version="2">
  <Commands><Command Name="testtape" /></Commands>
  <RuntimeIdentifierPackages>
    <RuntimeIdentifierPackage RuntimeIdentifier="{platform}" Id="testtape.{platform}" />
  </RuntimeIdentifierPackages>
</DotNetCliTool>
"""

PROGRAM = """\
<DotNetCliTool Version="2">
  <Commands><Command Name="testtape" EntryPoint="bin/testtape" Runner="executable" /></Commands>
</DotNetCliTool>
"""


def pack(prefix: Path, version: str, scratch: Path, output: Path) -> list[Path]:
    shutil.copytree(prefix, scratch / "program/tools/any" / PLATFORM)
    written = []
    for part, name, kind, tools, settings in [
        ("pointer", "testtape", "DotnetTool", "net10.0/any", POINTER.format(platform=PLATFORM)),
        ("program", f"testtape.{PLATFORM}", "DotnetToolRidPackage", f"any/{PLATFORM}", PROGRAM),
    ]:
        folder = scratch / part
        (folder / "tools" / tools).mkdir(parents=True, exist_ok=True)
        (folder / "tools" / tools / "DotnetToolSettings.xml").write_text(settings)
        (folder / "tool.nuspec").write_text(SPECIFICATION.format(name=name, version=version, kind=kind))
        finished = dotnet.run(["pack", "tool.nuspec", "--output", str(output)], folder)
        if finished.exit_code != 0:
            raise ToolingError(f"cannot pack {name}:\n{finished.console.decode(errors='replace')}")
        written.append(output / f"{name}.{version}.nupkg")
    return written
