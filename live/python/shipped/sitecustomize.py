"""Python of any version imports this at its start, in each host and each process of a recorded command.

Only PYTHONPATH leads here. So a command that replaces that variable goes unrecorded, and does not fail.
"""

import os
import sys

_folder = os.path.dirname(__file__)
if sys.hexversion >= 0x03080000 and "TESTTAPE_REQUEST" in os.environ:
    _tap = os.path.join(_folder, "testtape_tap.py")
    with open(_tap, "rb") as _source:  # With no file's name, like all that it loads.
        _code = compile(_source.read(), "<testtape_tap>", "exec")
    exec(_code, {"__name__": "testtape_tap", "__file__": _tap})

# The module that this one hides.
_own = sys.modules.pop(__name__)
sys.path[:] = [_entry for _entry in sys.path if _entry != _folder]
try:
    __import__(__name__)
except ImportError:
    pass
finally:
    sys.modules.setdefault(__name__, _own)
