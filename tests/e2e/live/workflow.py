"""Performs the steps of a job as GitHub Actions or Azure Pipelines would, as far as our examples need."""

import os
import re
import subprocess
from dataclasses import dataclass, field

WITH_A_FILE = re.compile(r"\$\{\{ (?:!cancelled|always)\(\) && hashFiles\('(.+)'\) != '' }}")


@dataclass
class Job:
    failed: list = field(default_factory=list)
    uploaded: list = field(default_factory=list)
    log: str = ""
    summary: str = ""


def perform_job(steps, workspace, temporary, variables):
    job = Job()
    paths, summary = temporary / "paths", temporary / "summary"
    paths.touch()
    summary.touch()
    runner = {"RUNNER_TEMP": temporary, "GITHUB_PATH": paths, "GITHUB_STEP_SUMMARY": summary,
              "GITHUB_WORKSPACE": workspace}
    for step in steps:
        needed = "if" in step and workspace / WITH_A_FILE.fullmatch(step["if"])[1]
        if not (needed.exists() if needed else not job.failed):
            continue
        if step.get("uses", "").startswith("actions/upload-artifact@"):
            job.uploaded.append(workspace / step["with"]["path"])
        elif "run" in step:
            path = ":".join([*paths.read_text().splitlines(), os.environ["PATH"]])
            done = subprocess.run(["bash", "-e", "-c", step["run"]], cwd=workspace, text=True,
                                  env=os.environ | variables | runner | {"PATH": path},
                                  stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            job.log += done.stdout
            if done.returncode != 0:
                job.failed.append(step["name"])
    job.summary = summary.read_text()
    return job


def as_github_steps(azure_steps):
    """The same steps for perform_job, which then also puts on PATH what a step asks Azure to."""
    for step in azure_steps:
        ours = {"if": "${{ always() && hashFiles('run.tape') != '' }}"} if "condition" in step else {}
        if path := step.get("publish") or step.get("inputs", {}).get("testResultsFiles"):
            yield ours | {"uses": "actions/upload-artifact@", "with": {"path": path}}
        elif script := step.get("script") or step.get("bash"):
            yield ours | {"name": step["displayName"], "run": f"""
                set -o pipefail; AGENT_TEMPDIRECTORY=$RUNNER_TEMP
                ({script}) | sed -n 's/^##vso.task.prependpath.//p' >>$GITHUB_PATH"""}
