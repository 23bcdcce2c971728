"""What differs between Windows and the other systems, as in live/os/."""

from __future__ import annotations

import os
import sys
import time

# Tests replace such functions, also in every module that has imported them.
_CALLS = {"write": os.write}


def relative(path: str | os.PathLike[str], start: str | os.PathLike[str] = ".") -> str:
    """With slashes, as in pytest's ids. A path on another drive stays whole."""
    try:
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:
        return os.fspath(path).replace(os.sep, "/")


if sys.platform == "win32":
    import ctypes
    import msvcrt

    _APPEND_DATA, _SHARE_ALL, _EXISTING = 4, 7, 3

    def open_pipe(path: str) -> int:
        """It is a file there. Opened so, it gets each write whole, at its end."""
        create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
        handle = create(path, _APPEND_DATA, _SHARE_ALL, None, _EXISTING, 0, None)
        if handle == -1:
            raise ctypes.WinError(ctypes.get_last_error())
        return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)

    def write_whole(pipe: int, data: bytes) -> None:
        _CALLS["write"](pipe, data)

    def await_lock(file: int) -> None:
        while True:
            try:
                return msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
            except OSError:
                time.sleep(0.005)
else:
    import fcntl

    _LOCKS = {"lock": fcntl.flock}

    def open_pipe(path: str) -> int:
        pipe = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_NONBLOCK)
        os.set_blocking(pipe, True)
        return pipe

    def write_whole(pipe: int, data: bytes) -> None:
        _LOCKS["lock"](pipe, fcntl.LOCK_EX)  # Workers share the pipe.
        try:
            while data:
                data = data[_CALLS["write"](pipe, data):]
        finally:
            _LOCKS["lock"](pipe, fcntl.LOCK_UN)

    def await_lock(file: int) -> None:
        fcntl.flock(file, fcntl.LOCK_SH)
