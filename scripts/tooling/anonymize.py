"""Takes the recording machine out of a run's files."""

import re
import shutil
from pathlib import Path

BUILD_ROOT = b"/builds"

# A host or user name can be any short word, so it is replaced only in the attributes that hold it.
STAND_INS = {b"machine-name": b"build-host", b"user-domain": b"build-host", b"user": b"builder"}
IDENTITY_ATTRIBUTE = re.compile(rb"""(?<= )(%b)=('|"|&apos;|&quot;).*?\2""" % b"|".join(STAND_INS))

# The same for a TRX file and a log: what stands before and after the name.
NAMES_IN_EVIDENCE = [
    (re.compile(rb'( computerName="| agentName="|"ComputerName":")[^"]*(")'), b"build-host"),
    (re.compile(rb"(\nMachine name: ).*(\n)"), b"build-host"),
    (re.compile(rb'( runUser=")[^"]*(")'), b"builder"),
    (re.compile(rb'(<TestRun [^>]*? name=")[^" ]*( )'), b"builder@build-host"),
    (re.compile(rb'( runDeploymentRoot=")[^"]*?(_\d{4}-)'), b"builder_build-host"),
    (re.compile(rb'(<A href=")[^"/]*(/)'), b"build-host"),
]


def anonymize_evidence(content: bytes, build_root: Path) -> bytes:
    """For what the test platform writes, which also names the folders of the SDK and of the packages."""
    sdk = Path(shutil.which("dotnet") or "dotnet").resolve().parent
    content = anonymize(content, build_root).replace(bytes(build_root).lower(), BUILD_ROOT)
    for folder, name in ((sdk, b"/dotnet"), (Path.home() / ".nuget", b"/nuget")):
        content = content.replace(bytes(folder), BUILD_ROOT + name)
    for pattern, stand_in in NAMES_IN_EVIDENCE:
        content = pattern.sub(rb"\1%b\2" % stand_in, content)
    return content


def anonymize(content: bytes, build_root: Path) -> bytes:
    content = content.replace(bytes(build_root), BUILD_ROOT)
    return IDENTITY_ATTRIBUTE.sub(_with_stand_in, content)


def _with_stand_in(attribute: re.Match[bytes]) -> bytes:
    name, quote = attribute.groups()
    return name + b"=" + quote + STAND_INS[name] + quote
