"""Gives each host its own test databases of Django, whichever runner or fixture makes them."""

from __future__ import annotations

import importlib
import os
import sys
from typing import Any

from testtape_pipe import HOST


def own_file(name: object) -> str:
    stem, extension = os.path.splitext(str(name))
    return f"{stem}_host{HOST}{extension}"


def own_names(connection: Any) -> dict[str, str]:
    """For the settings under TEST. None for a database that is not made, or is in the host's own memory."""
    database = connection.settings_dict
    test = database["TEST"]
    name = str(test.get("NAME") or "")
    if test.get("MIRROR") or database["ENGINE"].endswith("dummy"):
        return {}
    if connection.vendor == "sqlite":
        return {} if name in ("", ":memory:") or "mode=memory" in name else {"NAME": own_file(name)}
    if connection.vendor != "oracle":
        return {"NAME": f"{name or 'test_' + str(database['NAME'])}_host{HOST}"}
    user = f"test_{database['USER']}"  # Its test database is a user and two tablespaces.
    usual = {"USER": user} if test.get("CREATE_USER", True) else {}
    if usual and test.get("CREATE_DB", True):
        usual.update(TBLSPACE=user, TBLSPACE_TMP=f"{user}_temp")
    return {**{key: f"{test.get(key) or value}_host{HOST}" for key, value in usual.items()},
            **{key: own_file(test[key]) for key in ("DATAFILE", "DATAFILE_TMP") if test.get(key)}}


def keep_apart() -> None:
    """The first host has the project's own names."""
    if HOST == 1 or "django.conf" not in sys.modules:
        return
    utilities = importlib.import_module("django.test.utils")
    plan = utilities.get_unique_databases_and_mirrors  # The first step of setup_databases.

    def renaming(*arguments: Any, **named: Any) -> Any:
        setattr(utilities, "get_unique_databases_and_mirrors", plan)
        connections = importlib.import_module("django.db").connections.all()
        for database, names in [(each.settings_dict, own_names(each)) for each in connections]:
            database["TEST"] = {**database["TEST"], **names}
        return plan(*arguments, **named)

    setattr(utilities, "get_unique_databases_and_mirrors", renaming)
