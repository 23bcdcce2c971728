"""Takes the recording machine out of a run's files."""

import re
from pathlib import Path

BUILD_ROOT = b"/builds"

# A host or user name can be any short word, so it is replaced only in the attributes that hold it.
STAND_INS = {b"machine-name": b"build-host", b"user-domain": b"build-host", b"user": b"builder"}
IDENTITY_ATTRIBUTE = re.compile(rb"""(?<= )(%b)=('|"|&apos;|&quot;).*?\2""" % b"|".join(STAND_INS))


def anonymize(content: bytes, build_root: Path) -> bytes:
    content = content.replace(bytes(build_root), BUILD_ROOT)
    return IDENTITY_ATTRIBUTE.sub(_with_stand_in, content)


def _with_stand_in(attribute: re.Match[bytes]) -> bytes:
    name, quote = attribute.groups()
    return name + b"=" + quote + STAND_INS[name] + quote
