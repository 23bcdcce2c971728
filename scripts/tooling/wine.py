"""Runs the Windows build under Wine, beside the .NET SDK and Python for Windows."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .bundle import output_of
from .toolchains import made_once, micromamba

SDK = "10.0.100"
QUIET = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=", "LC_ALL": "C.UTF-8"}
# Under Wine 8, also without testtape, MSBuild crashes with W^X, and MSTest's optimized code after a throw.
FOR_RUNTIME = {"DOTNET_gcServer": "0", "DOTNET_gcConcurrent": "0", "DOTNET_EnableWriteXorExecute": "0",
               "DOTNET_JITMinOpts": "1"}


def as_windows(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def prefix() -> Path:
    def make(folder: Path) -> None:
        variables = {**QUIET, "WINEPREFIX": str(folder)}
        output_of("env", *(f"{name}={value}" for name, value in variables.items()), "sh", "-c",
                  "wineboot --init && winecfg /v win10 && wineserver --wait")

    return made_once("wine", make)


def sdk() -> Path:
    def install(folder: Path) -> None:
        micromamba("create", folder, "--platform", "win-64", f"dotnet-sdk={SDK}")
        # VSTest does not find it under Wine.
        inside = folder / "dotnet/sdk" / SDK
        shutil.copy(inside / "DotnetTools/dotnet-format/Microsoft.Bcl.AsyncInterfaces.dll",
                    inside / "Extensions")

    return made_once(f"windows-sdk-{SDK}", install) / "dotnet"


def python() -> Path:
    """It has pytest."""
    def install(folder: Path) -> None:
        micromamba("create", folder, "--platform", "win-64", "python=3.11", "pytest")
        # On Linux, micromamba puts the packages where Python for Linux would look.
        shutil.copytree(folder / "lib/python3.11", folder / "Lib", dirs_exist_ok=True)
        shutil.rmtree(folder / "lib")

    return made_once("windows-python", install)


def variables() -> dict[str, str]:
    # Wine would take the assemblies of .NET for Mono's, if mscoree stayed off.
    return {**QUIET, "WINEDLLOVERRIDES": "mshtml=", "WINEPREFIX": str(prefix())}


def variables_with_tools() -> dict[str, str]:
    """A restore under Wine finds only the packages that one on this machine has left."""
    packages = Path(os.environ.get("NUGET_PACKAGES") or Path.home() / ".nuget/packages")
    return {**variables(), **FOR_RUNTIME, "WINEPATH": f"{as_windows(sdk())};{as_windows(python())}",
            "DOTNET_ROOT": as_windows(sdk()), "NUGET_PACKAGES": as_windows(packages), "DOTNET_NOLOGO": "1",
            "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_GENERATE_ASPNET_CERTIFICATE": "0",
            "MSBUILDDISABLENODEREUSE": "1", "UseSharedCompilation": "false"}


@contextmanager
def server() -> Iterator[None]:
    """Spares each program Wine's start. At the end it takes with it all that runs in our prefix."""
    def call(*command: str) -> None:
        subprocess.run(command, env=os.environ | variables(), stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL)

    call("wineserver", "--persistent")
    call("wineboot")  # Wine's own services would keep the pipes of the first program open.
    try:
        yield
    finally:
        call("wineserver", "--kill")


def script_for(program: Path) -> Path:
    """It can stand in for testtape, as in TESTTAPE."""
    script = program.with_suffix("")
    words = ["env", *(f"{name}={value}" for name, value in variables().items()), "wine", str(program)]
    script.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
    script.chmod(0o755)
    return script
