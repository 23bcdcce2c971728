"""Takes the recording machine out of a run's files."""

import re
from pathlib import Path

BUILD_ROOT = b"/builds"
HOST = b"build-host"

# A host name can be any short word, so it is replaced only in the attributes that hold it.
HOST_ATTRIBUTE = re.compile(rb"""\b((?:machine-name|user-domain)=('|"|&apos;|&quot;)).*?\2""")


def anonymize(content: bytes, build_root: Path) -> bytes:
    content = content.replace(bytes(build_root), BUILD_ROOT)
    return HOST_ATTRIBUTE.sub(rb"\1" + HOST + rb"\2", content)
