"""For `manage.py test --testrunner=testtape_django.Runner`: the project's own runner, listing or choosing."""

from __future__ import annotations

import importlib
import os
from typing import Any

import testtape_pipe
from testtape_cases import cases_in, keep_only, send_tree, watch_patterns, watch_tags
from testtape_unittest import follow_runs

_pipe = testtape_pipe.Pipe()
_settings = importlib.import_module("django.conf").settings
_base = importlib.import_module("django.test.utils").get_runner(
    _settings, os.environ.pop("TESTTAPE_DJANGO_RUNNER", None))
testtape_pipe.withdraw()


def _shared_databases() -> list[str]:
    """The test databases that two hosts would both create and destroy."""
    names = []
    for database in _settings.DATABASES.values():
        engine = database.get("ENGINE", "dummy")
        name = str(database.get("TEST", {}).get("NAME") or "")
        if engine.endswith(("sqlite3", "spatialite")):
            if name and "memory" not in name:
                names.append(f"database {os.path.abspath(name)}")
        elif not engine.endswith("dummy"):
            names.append(f"database {name or 'test_' + str(database.get('NAME', ''))}")
    return names


def _build_suite(self: Any, *arguments: Any, **named: Any) -> Any:
    self.parallel = 1
    suite = _base.build_suite(self, *arguments, **named)
    if (ids := testtape_pipe.wanted_ids()) is not None:
        keep_only(ids, suite, _pipe)
    return suite


def _run_tests(self: Any, labels: Any, *arguments: Any, **named: Any) -> Any:
    if testtape_pipe.REQUEST != "discover":
        follow_runs(_pipe)
        return _base.run_tests(self, labels, *arguments, **named)
    watch_patterns()
    watch_tags(importlib.import_module("django.test.runner"))
    self.setup_test_environment()
    tests = list(cases_in(self.build_suite(labels)))
    send_tree(_pipe, tests, "django", only_listed=True, shared=_shared_databases(),
              scope=testtape_pipe.scope_of(labels))
    self.teardown_test_environment()
    _pipe.end()
    return 0


Runner = type("Runner", (_base,), {"build_suite": _build_suite, "run_tests": _run_tests})
