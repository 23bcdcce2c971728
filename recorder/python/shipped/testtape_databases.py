"""Gives each host its own test databases of Django, whichever runner or fixture makes them."""

from __future__ import annotations

import importlib
import os
import sys
from typing import Any

from testtape_pipe import HOST


def own_name(database: dict[str, Any]) -> str | None:
    """None for a database that is not made, or is in the host's own memory."""
    engine, test = database["ENGINE"], database["TEST"]
    name = str(test.get("NAME") or "")
    if test.get("MIRROR") or engine.endswith(("dummy", "oracle")):
        return None
    if not engine.endswith(("sqlite3", "spatialite")):
        return f"{name or 'test_' + str(database['NAME'])}_host{HOST}"
    if name in ("", ":memory:") or "mode=memory" in name:
        return None
    stem, extension = os.path.splitext(name)
    return f"{stem}_host{HOST}{extension}"


def keep_apart() -> None:
    """The first host has the project's own names."""
    if HOST == 1 or "django.conf" not in sys.modules:
        return
    utilities = importlib.import_module("django.test.utils")
    plan = utilities.get_unique_databases_and_mirrors  # The first step of setup_databases.

    def renaming(*arguments: Any, **named: Any) -> Any:
        setattr(utilities, "get_unique_databases_and_mirrors", plan)
        databases = [each.settings_dict for each in importlib.import_module("django.db").connections.all()]
        for database, name in [(database, own_name(database)) for database in databases]:
            if name:
                database["TEST"] = {**database["TEST"], "NAME": name}
        return plan(*arguments, **named)

    setattr(utilities, "get_unique_databases_and_mirrors", renaming)
