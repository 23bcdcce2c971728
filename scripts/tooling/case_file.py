"""Starts the case.toml of a recorded run. `testtape regress --update` adds what it expects."""

import json

from .cases import Case


def render(case: Case) -> str:
    values: dict[str, str | list[str] | None] = {
        "adapter": case.adapter,
        "framework": case.framework,
        "platform": "mtp" if case.on_mtp else None,
        "filter": case.filter,
    }
    # `regress --live` cannot repeat what the platform's cases set up.
    if not case.keeps_evidence:
        values["sources"] = [f"../../../suites/{name}" for name in ("BodyLog.cs", *case.suites)]
    # A JSON string or list of strings is one in TOML too.
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items() if value]
    return "".join(lines)
