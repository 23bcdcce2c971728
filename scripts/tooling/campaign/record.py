"""The first phase: carries out the seed's runs that are not yet recorded."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from random import Random

from .. import dotnet
from . import builds, design_mode, execution, request, testing_platform, tree
from .store import Run, Store


class Session:
    """A live runner and the builds of one seed. Run `n` uses build `n` modulo the number of builds."""

    def __init__(self, client: design_mode.Client, store: Store, seed: int, build_count: int) -> None:
        self.executor = execution.Executor(client, store.folder)
        self._client = client
        self._store = store
        self._seed = seed
        self._build_count = build_count

    def plan(self, run_id: int) -> tuple[builds.Build, request.Request]:
        index = run_id % self._build_count
        build = builds.prepare(self._seed, index, self._store.folder / "builds", self._client)
        random, tests = Random(f"{self._seed}/run/{run_id}"), tree.read(build.tree)
        # The platform learns of no test case in an explicit or ignored assembly, and `--select-from`
        # cannot name one with a line break, which NUnit 3 leaves in a fixture's arguments.
        selectable = build.test_cases(self._client) and not any("\n" in test["fullname"] for test in tests)
        while True:
            asked = request.generate(random, tests)
            if selectable or not asked.selects:
                return build, asked

    def record(self, run_id: int) -> Run:
        build, asked = self.plan(run_id)
        observed = self.executor.execute(build, asked)
        selects_all = len(observed.selected or []) == len(tree.read(build.tree))
        run = Run(
            id=run_id,
            adapter=build.adapter,
            framework=build.framework,
            tree=str(build.tree.relative_to(self._store.folder)),
            scenario=request.scenario(asked, build.adapter, selects_all),
            via="command-line" if asked.command_line else "client",
            settings=asked.settings,
            filter=asked.filter,
            selected=observed.selected,
            name_parts=asked.name_parts,
            executed=observed.executed,
            reported=[name for name, _ in observed.results],
            outcomes=[outcome for _, outcome in observed.results],
            other_results=observed.other_results,
            error=observed.error,
            dump=None if observed.dump is None else self._store.keep_dump(run_id, observed.dump),
        )
        self._store.append(run)
        return run


@contextmanager
def session(store: Store, seed: int, build_count: int) -> Iterator[Session]:
    dotnet.require_sdk()
    with store.recording(), design_mode.connect(store.folder, execution.variables(store.folder)) as client:
        yield Session(client, store, seed, build_count)


@contextmanager
def _mtp_session(store: Store, seed: int, build_count: int) -> Iterator[testing_platform.Session]:
    dotnet.require_sdk()
    with store.recording():
        yield testing_platform.Session(store, seed, build_count)


def record(store: Store, seed: int, build_count: int, wanted: range, mtp: bool) -> None:
    def missing() -> list[int]:
        return sorted(set(wanted) - {run.id for run in store.runs()})

    if not missing():
        return
    with ExitStack() as stack:
        live: Session | testing_platform.Session
        if mtp:
            live = stack.enter_context(_mtp_session(store, seed, build_count))
        else:
            live = stack.enter_context(session(store, seed, build_count))
        for run_id in missing():  # asked again, now that no other recorder can add a run
            start = time.monotonic()
            run = live.record(run_id)
            print(
                f"run {run.id:<5}{run.scenario:<9}adapter {run.adapter:<7}NUnit {run.framework:<7}"
                f"{len(run.executed):>3} executed {time.monotonic() - start:5.1f} s",
                file=sys.stderr,
            )
