"""Python of any version imports this at its start, in each process of a recorded command.

Only PYTHONPATH leads here. So a command that replaces that variable goes unrecorded, and does not fail.
"""

import os
import sys

if sys.hexversion >= 0x03080000 and os.environ.get("TESTTAPE_REQUEST") == "record":
    import testtape_tap

    testtape_tap.install()

# The module that this one hides.
_own, _folder = sys.modules.pop(__name__), os.path.dirname(__file__)
sys.path[:] = [_entry for _entry in sys.path if _entry != _folder]
try:
    __import__(__name__)
except ImportError:
    pass
finally:
    sys.modules.setdefault(__name__, _own)
    sys.path.append(_folder)
