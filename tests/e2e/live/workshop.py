"""A solution with the same tests for NUnit, xUnit and MSTest, on either platform."""

import os
import subprocess
from pathlib import Path

FRAMEWORKS = ("NUnit", "Xunit", "MSTest")

PACKAGES = {
    "NUnit": {"NUnit": "4.6.1", "NUnit3TestAdapter": "6.3.1"},
    "Xunit": {"xunit": "2.9.3", "xunit.runner.visualstudio": "3.1.5"},
    "MSTest": {"MSTest.TestAdapter": "4.5.3", "MSTest.TestFramework": "4.5.3"},
}
APPLICATION = """<OutputType>Exe</OutputType><EnableNUnitRunner>true</EnableNUnitRunner>
    <EnableMSTestRunner>true</EnableMSTestRunner>
    <UseMicrosoftTestingPlatformRunner>true</UseMicrosoftTestingPlatformRunner>"""
# NUnit would skip an assembly that is marked as one for Windows.
TWO_TARGETS = """<TargetFrameworks>net10.0;net10.0-windows</TargetFrameworks>
    <GenerateTargetPlatformAttribute>false</GenerateTargetPlatformAttribute>
    <GenerateSupportedOSPlatformAttribute>false</GenerateSupportedOSPlatformAttribute>"""
ATTRIBUTES = {
    "NUnit": ("", "NUnit.Framework.Test"),
    "Xunit": ("", "Xunit.Fact"),
    "MSTest": ("[Microsoft.VisualStudio.TestTools.UnitTesting.TestClass]",
               "Microsoft.VisualStudio.TestTools.UnitTesting.TestMethod"),
}
TOOLS = ("Drill", "File", "Plane", "Saw", "Vice")

# TROUBLE strikes the third test to start. The pause lets a platform's logger catch up.
BODY = """
using System;
using System.IO;
using System.Threading;
static class Body {
    static int count;
    public static void Ran(string name) {
        var folder = Environment.GetEnvironmentVariable("BODY_LOG");
        var line = name + Environment.GetEnvironmentVariable("FROM_SETTINGS") + "\\n";
        File.AppendAllText(Path.Combine(folder, $"{Environment.ProcessId}.txt"), line);
        var trouble = ++count == 3 ? Environment.GetEnvironmentVariable("TROUBLE") : null;
        if (trouble != null) Thread.Sleep(trouble == "hang" ? Timeout.Infinite : 500);
        if (trouble == "crash") Environment.FailFast("The bench gave way.");
        if (name.EndsWith("Saw")) throw new InvalidOperationException("It is blunt.");
    }
}
"""


def names_of(*frameworks):
    return sorted(f"With{framework}.Tools.{tool}" for framework in frameworks for tool in TOOLS)


def tests_for(framework):
    on_class, on_method = ATTRIBUTES[framework]
    methods = "".join(f'[{on_method}] public void {tool}() => Body.Ran("With{framework}.Tools.{tool}");\n'
                      for tool in TOOLS)
    return f"namespace With{framework} {{ {on_class} public class Tools {{\n{methods} }} }}\n"


def write_project(folder, packages, source, properties):
    references = "".join(f'<PackageReference Include="{name}" Version="{version}" />'
                         for name, version in {"Microsoft.NET.Test.Sdk": "18.7.0", **packages}.items())
    folder.mkdir(parents=True)
    (folder / "Code.cs").write_text(BODY + source)
    (folder / f"{folder.name}.csproj").write_text(f"""<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup>{properties}<NuGetAudit>false</NuGetAudit><RunAnalyzers>false</RunAnalyzers>
        <SatelliteResourceLanguages>en</SatelliteResourceLanguages></PropertyGroup>
      <ItemGroup>{references}</ItemGroup></Project>""")


def build(folder):
    subprocess.run(["dotnet", "build", "--disable-build-servers", "-m:1"], cwd=folder, check=True,
                   env=os.environ | {"DOTNET_CLI_TELEMETRY_OPTOUT": "1"})
    return folder


def write_solution(folder, mtp):
    """On VSTest, the NUnit project has two target frameworks."""
    for framework in FRAMEWORKS:
        packages, properties = PACKAGES[framework], "<TargetFramework>net10.0</TargetFramework>"
        if mtp:
            properties += APPLICATION
            packages = {"xunit.v3": "3.2.2"} if framework == "Xunit" else packages
        elif framework == "NUnit":
            properties = TWO_TARGETS
        write_project(folder / f"With{framework}", packages, tests_for(framework), properties)
    entries = "".join(f'<Project Path="With{name}/With{name}.csproj" />' for name in FRAMEWORKS)
    (folder / "All.slnx").write_text(f"<Solution>{entries}</Solution>")
    if mtp:
        (folder / "global.json").write_text('{"test": {"runner": "Microsoft.Testing.Platform"}}')
    return folder


def assembly_of(framework):
    return Path(f"With{framework}/bin/Debug/net10.0/With{framework}.dll")
