"""Packs a .NET tool: a package that points to another for each platform, as SDK 10 reads them."""

import shutil
from pathlib import Path

from . import REPOSITORY, ToolingError, dotnet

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
  <RuntimeIdentifierPackages>{packages}</RuntimeIdentifierPackages>
</DotNetCliTool>
"""
PLATFORM = '<RuntimeIdentifierPackage RuntimeIdentifier="{0}" Id="testtape.{0}" />'

PROGRAM = """\
<DotNetCliTool Version="2">
  <Commands><Command Name="testtape" EntryPoint="{entry}" Runner="{runner}" /></Commands>
</DotNetCliTool>
"""


def require(arguments: list[str], folder: Path) -> None:
    finished = dotnet.run(arguments, folder)
    if finished.exit_code != 0:
        raise ToolingError(f"dotnet {arguments[0]} failed:\n{finished.console.decode(errors='replace')}")


def pack_one(name: str, kind: str, tools: Path, settings: str, version: str, output: Path) -> Path:
    """`tools` is the folder tools/FRAMEWORK/PLATFORM."""
    folder = tools.parents[2]
    tools.mkdir(parents=True, exist_ok=True)
    (tools / "DotnetToolSettings.xml").write_text(settings)
    (folder / "tool.nuspec").write_text(SPECIFICATION.format(name=name, version=version, kind=kind))
    require(["pack", "tool.nuspec", "--output", str(output)], folder)
    return output / f"{name}.{version}.nupkg"


def pack(programs: dict[str, Path], version: str, scratch: Path, output: Path) -> list[Path]:
    """`programs` has the folder of each platform's files."""
    pointer = POINTER.format(packages="".join(map(PLATFORM.format, programs)))
    tools = scratch / "pointer/tools/net10.0/any"
    written = [pack_one("testtape", "DotnetTool", tools, pointer, version, output)]
    for platform, files in programs.items():
        by_launcher = platform.startswith("win")
        tools = scratch / platform / "tools" / ("net10.0" if by_launcher else "any") / platform
        shutil.copytree(files, tools)
        settings = PROGRAM.format(entry="bin/testtape", runner="executable")
        if by_launcher:
            require(["build", "--disable-build-servers", "--configuration", "Release", "--output", str(tools),
                     "--artifacts-path", str(scratch / "launcher")], REPOSITORY / "packaging/launcher")
            settings = PROGRAM.format(entry="Testtape.Launcher.dll", runner="dotnet")
        name = f"testtape.{platform}"
        written.append(pack_one(name, "DotnetToolRidPackage", tools, settings, version, output))
    return written
