"""`record` around a mock of dotnet, and around commands that are no test runs."""

import json
import os
import pty
import random
import resource
import shlex
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from harness import BINARY, dump_of, errors_of, rows_of, run_of, runs_of, testtape, text_of
from redaction import leaked

VSTEST = ["dotnet", "vstest", "bin/Greenhouse.Tests.dll"]
DUMP = Path("bin/Dump/E_Greenhouse.Tests.dll.dump")
WITH_DUMP = ["--", "NUnit.DumpXmlTestResults=true"]


@pytest.fixture(autouse=True)
def work(tmp_path, write, monkeypatch):
    """The current folder. The test must leave TMPDIR empty."""
    mock = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("mock_dotnet.py"))])
    write("sdk/dotnet", f'#!/bin/sh\nexec {mock} "$@"\n').chmod(0o755)
    folder = write(f"work/{VSTEST[-1]}", "").parent.parent
    temporary = tmp_path / "R&D's tmp"
    temporary.mkdir()
    monkeypatch.setenv("PATH", f"{tmp_path / 'sdk'}:{os.environ['PATH']}")
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.chdir(folder)
    yield folder
    assert list(temporary.iterdir()) == []


@contextmanager
def recording(script, *options, command=VSTEST, tape="run.tape", variables={}, **popen):
    """The running recorder, in a process group of its own that ends with the block."""
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([BINARY, "record", "-o", tape, *options, "--", *command], text=True,
                          env=os.environ | {"MOCK_SCRIPT": script} | variables, start_new_session=True,
                          **streams | popen) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def record(script, *options, stdin="", **more):
    with recording(script, *options, **more) as process:
        out, err = process.communicate(stdin, timeout=60)
    return subprocess.CompletedProcess([], process.returncode, out, err)


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def events_of(tape="run.tape"):
    return json.dumps(rows_of("SELECT * FROM events", Path(tape).resolve()))


def started_in(tape="run.tape"):
    rows = rows_of("SELECT data FROM events WHERE kind = 'TestStarted' ORDER BY id", Path(tape).resolve())
    return [json.loads(row["data"])["full_name"] for row in rows]


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def dumping(case):
    return f"write_dump(Path({str(dump_of(case))!r}).read_text())\n"


def test_streams_arguments_and_exit_code_pass_through(work):
    words = ["a b", "", "--", "-o", "$HOME", "[x,y]", "--help"]
    script = "import sys; print(sys.argv[1:], input()); sys.stderr.write('oh\\n'); sys.exit(7)"
    done = record("", command=[sys.executable, "-c", script, *words], stdin="typed\n")
    assert (done.returncode, done.stdout) == (7, f"{words} typed\n")
    assert done.stderr.startswith("oh\ntesttape: nothing was captured")
    assert files_in(work) == ["bin", VSTEST[-1], "run.tape"]


def test_the_command_keeps_its_terminal_descriptors_and_signal_state():
    ours, theirs = pty.openpty()
    script = f"""import os, signal, sys
print(os.isatty(0), os.isatty({theirs}), sorted(os.listdir('/dev/fd')), signal.getsignal(signal.SIGHUP),
      signal.pthread_sigmask(signal.SIG_BLOCK, []))"""
    command = ["sh", "-c", 'trap "" HUP; exec "$@"', "-"]
    bare, recorded = (
        subprocess.run([*command, *before, sys.executable, "-c", script], stdin=theirs, pass_fds=[theirs],
                       capture_output=True, text=True).stdout
        for before in ([], [BINARY, "record", "--"]))
    os.close(ours)
    os.close(theirs)
    assert recorded == bare and bare.startswith("True True")
    assert len(list(Path().glob("run-*.tape"))) == 1


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_reaches_the_command_once(send, number):
    script = f"""import signal
signal.pthread_sigmask(signal.SIG_BLOCK, [{number:d}, signal.SIGUSR2])
print(flush=True)
got = [signal.sigwait([{number:d}])]
print(flush=True)
signal.sigwait([signal.SIGUSR2])
sys.exit(40 + len(signal.sigpending()))"""
    with recording(script) as process:
        process.stdout.readline()
        send(process.pid, number)
        process.stdout.readline()
        process.send_signal(signal.SIGUSR2)  # It is passed on after any second copy of the first.
        assert process.wait(60) == 40


def test_a_command_that_a_signal_ends_takes_the_recorder_with_it(work):
    with recording("start('Waits'); print(flush=True); time.sleep(600)") as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
        assert "1 test was running" in process.stderr.read()
    findings = {finding["code"]: finding["tests"] for finding in run_of(work / "run.tape")["findings"]}
    assert findings["events-paired"] == ["Waits"]


@pytest.mark.parametrize("program, code", [("no-such-program", 127), ("./bin", 126)])
def test_a_command_that_cannot_start_ends_as_in_a_shell(program, code):
    done = record("", command=[program])
    assert done.returncode == code and f"{program}: cannot be started" in done.stderr


@pytest.mark.parametrize("arguments, advice", [
    (["touch", "ran"], "put the command after --"),
    (["--"], "put the command after --"),
    (["-o", "old.tape", "--", "touch", "ran"], "--force"),
    (["-o", "bin", "--", "touch", "ran"], "must be a file"),
    (["-o", "-", "--", "touch", "ran"], "must be a file"),
    (["-o", "none/x.tape", "--", "touch", "ran"], "its folder does not exist"),
])
def test_wrong_usage_runs_nothing(work, arguments, advice):
    Path("old.tape").write_text("mine")
    done = testtape("record", *arguments, cwd=work)
    assert done.returncode == 2 and advice in done.stderr
    assert not Path("ran").exists() and Path("old.tape").read_text() == "mine"


def test_a_script_is_followed_into_each_of_its_runs(work):
    Path("run.tape").write_text("an older one")
    line = shlex.join(VSTEST)
    done = record("complete(**{os.environ['NAME']: 'passed'})", "--light", "--force",
                  command=["sh", "-c", f"NAME=First {line} && NAME=Second {line}"])
    assert done.returncode == 0 and "recorded 2 runs" in done.stderr
    assert sorted(test["name"] for run in runs_of(work / "run.tape") for test in run["tests"]) == [
        "First", "Second"]


@pytest.mark.parametrize("options, inline, added", [
    (["--light"], [], []),
    ([], [], WITH_DUMP),
    ([], ["--", "A.B=c"], WITH_DUMP[1:]),
    ([], WITH_DUMP, []),
])
def test_only_the_log_and_the_dump_are_asked_for(options, inline, added):
    got = json.loads(record("print(json.dumps(arguments))", *options, command=VSTEST + inline).stdout)
    assert got.pop(1).startswith("--diag:")
    got = [word for word in got if not word.endswith("/brief.runsettings")]
    assert got == VSTEST[1:] + inline + added


def test_a_log_of_the_users_is_followed_from_its_end_and_stays(work):
    command = [*VSTEST[:2], "--diag:log.txt", VSTEST[2]]
    subprocess.run(command, env=os.environ | {"MOCK_SCRIPT": "start('Old'); complete(Old='passed')"})
    done = record("print(json.dumps(arguments)); start('New'); complete(New='passed')", "--light",
                  command=command)
    assert json.loads(done.stdout) == command[1:]
    assert [test["name"] for test in run_of(work / "run.tape")["tests"]] == started_in() == ["New"]
    assert len(runs_of(work / "log.txt")) == 2


def test_a_log_is_followed_through_its_rotations():
    script = """for turn in range(4):
    start(f'Before{turn}')
    host.rotate()
    start(f'After{turn}')
    wait_for(f'seen{turn}')"""
    with recording(script, "--light") as process:
        wait_until(Path("run.tape").exists)
        for turn in range(4):
            wait_until(lambda: f"After{turn}" in started_in())
            Path(f"seen{turn}").touch()
        assert process.wait(60) == 0
    assert started_in() == [f"{side}{turn}" for turn in range(4) for side in ("Before", "After")]
    assert "log is lost" not in events_of()


def test_rotations_that_went_unseen_are_told():
    script = """start('Seen')
input()
for turn in range(3):
    host.rotate()
    start(f'Turn{turn}')
print(flush=True)"""
    with recording(script, "--light") as process:
        wait_until(lambda: Path("run.tape").exists() and started_in())
        process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, process.pid, os.WSTOPPED)
        print(file=process.stdin, flush=True)
        process.stdout.readline()
        process.send_signal(signal.SIGCONT)
        assert process.wait(60) == 0
    assert started_in() == ["Seen", "Turn1", "Turn2"]
    assert "a part of the log is lost" in events_of()


@pytest.mark.parametrize("age", [3600, 0, -3600])
@pytest.mark.parametrize("fresh", [False, True])
def test_a_stale_dump_is_never_taken_and_is_put_back(write, age, fresh):
    stale = write(f"work/{DUMP}", "stale " + text_of("6.3.1/B-limit"))
    os.utime(stale, (time.time() - age,) * 2)
    before = stale.read_bytes(), stale.stat().st_mtime_ns
    record(dumping("3.17.0/B-name") if fresh else "")
    assert ("E_Greenhouse" in events_of()) == fresh and "EngineLog" not in events_of()
    assert (stale.read_bytes(), stale.stat().st_mtime_ns) == before


@pytest.mark.parametrize("inline", [[], WITH_DUMP])
def test_a_dump_stays_only_if_the_user_asked_for_it(inline):
    record(dumping("6.3.1/B-limit"), command=VSTEST + inline)
    assert "E_Greenhouse" in events_of()
    assert DUMP.exists() == DUMP.parent.exists() == bool(inline)


def test_a_dump_is_kept_as_far_as_it_was_written_before_its_wipe(work):
    with recording(dumping("6.3.1/B-limit") + "wait_for('seen'); write_dump('\\n</NUnitXml>')") as process:
        wait_until(lambda: Path("run.tape").exists() and "E_Greenhouse" in events_of())
        Path("seen").touch()
        process.wait(60)
    assert "no-widening" in [code for run in runs_of(work / "run.tape") for code in errors_of(run)]


@pytest.mark.parametrize("options, faulty, code, expected", [
    ([], True, 0, 0), (["--check"], True, 0, 1), (["--check"], True, 5, 5), (["--check"], False, 0, 0)])
def test_check_fails_only_a_green_command_with_an_error(options, faulty, code, expected):
    script = dumping("6.3.1/B-limit") if faulty else "complete(Works='passed')\n"
    done = record(f"{script}sys.exit({code})", *options)
    assert (done.returncode, done.stdout) == (expected, "")
    assert ("error[no-widening]" in done.stderr) == faulty


def test_no_variable_is_stored_that_does_not_choose_tests():
    command = ["env", "TOKEN=hush-1", *VSTEST, "--", "RunConfiguration.EnvironmentVariables.KEY=hush-2"]
    record("complete(Works='passed')", command=command,
           variables={"PASSWORD": "hush-3", "VSTestTestCaseFilter": "Name=Works"})
    assert "hush" not in events_of()
    assert all(text in events_of() for text in ["TOKEN=...", "Name=Works"])


def test_no_value_of_a_parameter_or_of_a_secret_option_is_stored(write):
    write("work/ci.runsettings", """<RunSettings><TestRunParameters>
        <Parameter name="Voucher" value="hush-in-a-file" /></TestRunParameters></RunSettings>""")
    line = shlex.join(["dotnet", "vstest", "--settings:ci.runsettings", "--api-key", "hush-as-an-option",
                       VSTEST[-1], "--", 'TestRunParameters.Parameter(name="Pin", value="hush-inline")'])
    script = "host.write(Path('ci.runsettings').read_text().split('value=')[1] + ' '.join(arguments))"
    write("work/tests.sh", line)
    for command in shlex.split(line), ["sh", "tests.sh"]:
        record(f"{script}; complete(Works='passed')", "--force", command=command)
        assert "Voucher" in events_of() and leaked(Path("run.tape").resolve(), ["hush"]) == []


def test_the_next_command_removes_what_a_killed_recorder_left(work):
    temporary = Path(os.environ["TMPDIR"])
    with recording(dumping("6.3.1/B-limit") + "print(flush=True); input()") as process:
        process.stdout.readline()
        process.kill()
        process.wait()
        (folder,) = temporary.iterdir()
        assert [path.stat().st_mode & 0o077 for path in (folder, DUMP.parent, Path("run.tape"))] == [0] * 3
        testtape("explain", work / "run.tape")
        assert folder.exists() and DUMP.exists(), "the command still needs them"
        print(file=process.stdin, flush=True)
        process.stdout.read()
    wait_until(lambda: testtape("explain", work / "run.tape") and not folder.exists())
    assert files_in(work) == ["bin", VSTEST[-1], "run.tape"]


def test_a_second_recording_does_without_the_dump_of_the_first(work):
    first = dumping("6.3.1/B-limit") + "print(flush=True); input()"
    with recording(first, tape="first.tape") as process:
        process.stdout.readline()
        done = record("print(json.dumps(arguments)); complete(Second='passed')")
        process.communicate("\n", timeout=60)
    assert WITH_DUMP[1] not in json.loads(done.stdout)
    run = run_of(work / "run.tape")
    assert ([test["name"] for test in run["tests"]], errors_of(run)) == (["Second"], [])
    assert "E_Greenhouse" in events_of("first.tape") and "E_Greenhouse" not in events_of()
    assert not DUMP.parent.exists()


def test_a_command_that_starts_no_runner_leaves_a_tape_with_its_exit_code(work):
    assert record("", command=["sh", "-c", "exit 3"]).returncode == 3
    assert rows_of("SELECT text FROM events WHERE name = 'exit-code'", work / "run.tape") == [{"text": "3"}]
    assert testtape("check", work / "run.tape").returncode == 1


@pytest.mark.parametrize("room", [0, 40_000])
def test_a_tape_without_room_is_a_warning_and_the_run_goes_on(work, room):
    script = """for number in range(3000):
    start(os.urandom(20).hex())
print('went on')
sys.exit(3)"""
    limit = (room, resource.RLIM_INFINITY)
    done = record(script, "--light", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
                  variables={"MOCK_SCRIPT": script if room else script[script.index("print"):]})
    assert (done.returncode, done.stdout) == (3, "went on\n")
    assert "warning" in done.stderr and "run.tape: cannot be written" in done.stderr
    assert files_in(work) == ["bin", VSTEST[-1], *["run.tape"] * bool(room)]
    assert not room or "(command)" in events_of()


def test_without_a_temporary_folder_the_command_runs_as_it_is():
    done = record("print(json.dumps(arguments)); sys.exit(3)", variables={"TMPDIR": "missing"})
    assert (done.returncode, json.loads(done.stdout)) == (3, VSTEST[1:])
    assert "warning: the command runs unrecorded" in done.stderr


def test_a_killed_recorder_leaves_a_tape_at_most_a_second_behind(tmp_path):
    script = """print(flush=True)
for number in range(3000):
    start(f'Test{number}')
    print(time.monotonic(), flush=True)
    time.sleep(0.02)"""

    def kill_at(seed):
        tape = f"{seed}.tape"
        with recording(script, *["--light"] * (seed % 2), tape=tape,
                       variables={"TMPDIR": str(tmp_path)}) as process:
            process.stdout.readline()
            time.sleep(random.Random(seed).uniform(0, 2.5))
            committed = Path(tape).read_bytes()
            killed = time.monotonic()
            process.kill()
            process.wait()
            logged = []
            while not logged or logged[-1] < killed:  # The command outlives the recorder.
                logged.append(float(process.stdout.readline()))
        return tape, committed, sum(moment < killed - 1 for moment in logged)

    with ThreadPoolExecutor(5) as pool:
        kills = list(pool.map(kill_at, range(50)))
    for tape, committed, due in kills:
        names = started_in(tape)
        assert Path(tape).read_bytes().startswith(committed), tape
        assert names == [f"Test{number}" for number in range(len(names))] and len(names) >= due, tape
    assert sum(due > 0 for _, _, due in kills) > 20
