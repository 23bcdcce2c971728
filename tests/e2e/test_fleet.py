"""`history push` and `history --server`, on a real ClickHouse. The local index is the oracle."""

import itertools
import json
import os
import shutil
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import clickhouse
from gateway import certify, gateway
from harness import BINARY, RUNS, output_of, testtape
from histories import HOUR, NEW_YEAR, ODD_TEXTS, Run, large_runs, random_runs, write_state
from python_projects import lay_out, plain_environment  # noqa: F401
from test_history import trx

LISTS = ["--slowest", "--flaky", "--newly-failing", "--errors"]
QUESTIONS = [[], ["--json"], [*LISTS, "--test", "", "--limit", 10**10, "--json"],
             ["--limit", 3, "--json"], [*LISTS, "--test", "T1", "--limit", 25], ["--test", "absent"]]
NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with clickhouse.started(tmp_path_factory.mktemp("clickhouse")) as running:
        running.execute("SYSTEM STOP MERGES")  # A merge would hide a row that was sent twice.
        yield running


@pytest.fixture(autouse=True)
def log_in(monkeypatch):
    def as_user(name):
        monkeypatch.setenv("CLICKHOUSE_USER", name)
        monkeypatch.setenv("CLICKHOUSE_PASSWORD", clickhouse.PASSWORDS[name])

    monkeypatch.setenv("no_proxy", "*")
    as_user("writer")
    return as_user


class Fleet:
    """A new database."""

    def __init__(self, server):
        self.server = server
        self.name = f"fleet-{next(NUMBERS)}"

    def flags(self, url=None):
        return ["--server", url or self.server.url, "--database", self.name]

    def push(self, *args, **options):
        return json.loads(output_of("history", "push", "--json", *self.flags(), *args, **options))

    def ask(self, *args):
        return json.loads(output_of("history", "--json", *self.flags(), *args))

    def count(self, table):
        """As stored, with any that repeat."""
        return self.server.rows(f"SELECT count() FROM `{self.name}`.{table}")[0][0]

    def agrees_with(self, *local, questions=QUESTIONS):
        for question in questions:
            answer = output_of("history", *self.flags(), *question, timeout=600)
            expected = output_of("history", *local, *question, timeout=600)
            # By line, since pytest takes many minutes to show how two long texts differ.
            for got, wanted in itertools.zip_longest(answer.splitlines(), expected.splitlines()):
                assert got == wanted, question


@pytest.fixture
def fleet(server):
    return Fleet(server)


@pytest.fixture
def state(tmp_path):
    return write_state(tmp_path / "state", [
        Run("a.tape", [(b"T1", "p", 10**7), (b"T2", "fp", 10**6), (b"T3", "p", -1)]),
        Run("b.tape", [(b"T1", "f", 3 * 10**7), (b"T2", "p", 10**6), (b"T3", "s", 5)], NEW_YEAR + HOUR)])


def refusal(*args):
    done = testtape("history", *args)
    assert (done.returncode, done.stdout) == (2, "")
    assert "secret" not in done.stderr
    return done.stderr


def test_a_push_sends_runs_results_and_findings_once(fleet, state):
    push = ["history", "push", "--state", state, *fleet.flags()]
    assert output_of(*push) == "pushed 2 runs with 5 results and 1 finding\n"
    assert output_of(*push) == "pushed 0 runs with 0 results and 0 findings; the server already had 2 runs\n"
    assert fleet.push(state / "tapes") == {"format": 1, "runs": 0, "results": 0, "findings": 0,
                                           "known_runs": 2}
    assert [fleet.count(table) for table in ("runs", "results")] == [2, 5]
    assert fleet.server.rows(f"SELECT code, severity, test FROM `{fleet.name}`.findings") == [
        ("flaky", "warning", "T2")]
    answer = fleet.ask()
    assert [(row["test"], row["average_seconds"]) for row in answer["slowest"]] == [("T1", 2), ("T2", 0.1)]
    assert [row["test"] for row in answer["flaky"] + answer["newly_failing"]] == ["T1", "T2", "T1"]
    fleet.agrees_with("--state", state)


def copy_tables(source, target, engine):
    """Makes empty tables of another engine, as an administrator would."""
    server = target.server
    server.execute(f"CREATE DATABASE `{target.name}`")
    for table in "runs", "results", "findings":
        server.execute(f"CREATE TABLE `{target.name}`.{table} AS `{source.name}`.{table} "
                       f"ENGINE = {engine.format(table=table)} ORDER BY (started, run)")


def test_rows_that_repeat_count_once_on_tables_that_never_merge_them(server, fleet, state):
    fleet.push("--state", state)
    plain = Fleet(server)
    copy_tables(fleet, plain, "MergeTree()")
    for table in ["runs", "results", "findings"] * 2:
        server.execute(f"INSERT INTO `{plain.name}`.{table} SELECT * FROM `{fleet.name}`.{table}")
    assert (plain.count("runs"), plain.count("results")) == (4, 10)
    plain.agrees_with("--state", state)


@pytest.mark.full
def test_a_push_that_is_repeated_on_a_replica_that_lags_counts_once(tmp_path, state):
    with clickhouse.started_with_zookeeper(tmp_path) as server:
        model, first, second = Fleet(server), Fleet(server), Fleet(server)
        model.push("--state", state)
        for replica in first, second:
            copy_tables(model, replica, f"ReplicatedMergeTree('/tables/{{table}}', '{replica.name}')")
        earlier = tmp_path / "earlier"
        (earlier / "tapes").mkdir(parents=True)
        (earlier / "tapes/a.tape").write_bytes((state / "tapes/a.tape").read_bytes())
        server.execute("SYSTEM STOP FETCHES")
        first.push("--state", earlier)
        second.push("--state", state)
        first.push("--state", state)
        server.execute("SYSTEM START FETCHES")
        for replica in first, second:
            for table in "runs", "results":
                server.execute(f"SYSTEM SYNC REPLICA `{replica.name}`.{table}")
            assert replica.count("runs") == 4
            assert replica.push("--state", state)["known_runs"] == 2
            replica.agrees_with("--state", state)


def test_the_id_of_a_run_never_changes(fleet, state):
    """Or else the next version would push every run a second time."""
    fleet.push(state / "tapes/a.tape")
    assert fleet.server.rows(f"SELECT run FROM `{fleet.name}`.runs") == [(7703920354113400343,)]


@pytest.mark.parametrize("seed, count", [(1, 6), (2, 30), (3, 220),
                                         *(pytest.param(seed, 5 * seed, marks=pytest.mark.full)
                                           for seed in range(4, 60))])
def test_random_histories_get_the_answers_of_the_index(fleet, tmp_path, seed, count):
    write_state(tmp_path, random_runs(seed, count))
    fleet.push("--state", tmp_path)
    fleet.agrees_with("--state", tmp_path)


def test_real_runs_get_the_answers_of_the_index(fleet):
    assert fleet.push(RUNS / "6.3.1")["findings"] > 0
    fleet.agrees_with(RUNS / "6.3.1", questions=[[word for word in QUESTIONS[2] if word != "--errors"]])

    # Some of these folders hold equal runs, and each side names another of their files.
    def errors(*source):
        rows = json.loads(output_of("history", *source, "--errors", "--limit", 1000, "--json"))["errors"]
        return {(row["time"], row["code"], row["suite"]) for row in rows}

    assert set() < errors(*fleet.flags()) <= errors(RUNS / "6.3.1")


@pytest.mark.parametrize("mixed", [False, True])
def test_result_files_are_pushed_as_they_are(fleet, write, mixed):
    for day, outcome in (2, "Failed"), (1, "Passed"):
        folder = write(f"ci/{3 - day}.trx", trx(day, T1=(outcome, day))).parent
    write("ci/picture.png", b"\x89PNG")
    if mixed:
        write("ci/3.xml", '<testsuite name="s"><testcase classname="c" name="T1" time="1"/></testsuite>')
    assert fleet.push(folder)["runs"] == 2 + mixed
    assert fleet.push("-", stdin=trx(1, T1=("Passed", 1)))["known_runs"] == 1
    assert [row["test"] for row in fleet.ask()["newly_failing"]] == ["Tax.T1"]
    fleet.agrees_with(folder, questions=QUESTIONS[2:3])


def test_text_stays_text(fleet, tmp_path):
    write_state(tmp_path,
                [Run(f"{i}'\t\\.tape", [(name, "fp", 5) for name in ODD_TEXTS], NEW_YEAR + i, *[text] * 3)
                 for i, text in enumerate(ODD_TEXTS)])
    fleet.push("--state", tmp_path)
    stored = fleet.server.rows(f"SELECT DISTINCT hex(test) FROM `{fleet.name}`.results")
    assert {bytes.fromhex(digits) for digits, in stored} == set(ODD_TEXTS)
    narrowed = [["--json", "--test", os.fsdecode(text)] for text in ODD_TEXTS if b"\0" not in text]
    fleet.agrees_with("--state", tmp_path, questions=[QUESTIONS[2], [*LISTS, "--limit", 999], *narrowed])


def test_checkouts_at_other_paths_are_one_history(fleet, tmp_path):
    write_state(tmp_path / "a", [Run("1.tape", [(b"T1", "p", 1)], suite=b"/home/a/shop/bin/Shop.dll")])
    write_state(tmp_path / "b", [Run("1.tape", [(b"T1", "f", 1)], NEW_YEAR + 1, b"D:\\w\\1\\bin\\Shop.dll")])
    for machine in "ba":
        fleet.push("--state", tmp_path / machine)
    assert [(row["suite"], row["test"]) for row in fleet.ask()["newly_failing"]] == [("Shop.dll", "T1")]


def test_a_suite_that_is_named_after_its_checkout_can_be_given_one_name(fleet, tmp_path):
    for name, verdict in ("shop", True), ("job-17", False):
        folder = lay_out(tmp_path / name, {"pytest.ini": "", "test_a.py": f"def test(): assert {verdict}"})
        testtape("run", ".", cwd=folder)
        assert fleet.push("--suite", f"{name}=shop", cwd=folder)["runs"] == 1
    assert fleet.push("--suite", "job-17=shop", cwd=folder)["known_runs"] == 1
    failing = fleet.ask()["newly_failing"]
    assert [(row["suite"], row["test"]) for row in failing] == [("shop", "test_a.py::test")]
    assert "no run has a suite named job-18" in testtape("history", "push", "--suite", "job-18=shop",
                                                         *fleet.flags(), cwd=folder).stderr


def test_a_tape_that_has_grown_replaces_its_beginning(fleet, tmp_path):
    stages = [[(b"T1", "f", 1)], [(b"T1", "fp", 1)], [(b"T1", "fp", 1), (b"T2", "p", 2)]]
    for tests in stages:
        write_state(tmp_path, [Run("live.tape", tests, ended=tests is stages[-1])])
        assert fleet.push("--state", tmp_path, "--rebuild")["runs"] == 1
        fleet.agrees_with("--state", tmp_path, questions=QUESTIONS[2:3])


def test_a_push_does_not_read_again_the_tapes_that_the_server_has(fleet, state):
    fleet.push("--state", state)
    tape = state / "tapes/a.tape"
    stat = tape.stat()
    tape.write_bytes(b"x" * stat.st_size)
    os.utime(tape, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert testtape("history", "push", "--state", state, *fleet.flags()).stderr == ""
    assert "a.tape" in testtape("history", "push", "--state", state, *Fleet(fleet.server).flags()).stderr


def broken_at(number, fault, server):
    """Passes on the requests before one. That is lost, unanswered, or cut after some bytes of its body."""
    seen = itertools.count()

    def answer(path, body, authorization):
        if next(seen) != number:
            return server.post(path, body, authorization)
        if fault == "unanswered":
            server.post(path, body, authorization)
        elif fault != "lost" and "INSERT" in path:
            server.post_part(path, body, fault, authorization)

    return answer


@pytest.mark.parametrize("fault", ["lost", "unanswered", 44, 60])  # The first result has 44 bytes.
def test_a_push_may_break_off_at_any_request(server, state, fault):
    whole = output_of("history", "--state", state, *QUESTIONS[2])
    for number in itertools.count():
        fleet = Fleet(server)
        with gateway(broken_at(number, fault, server)) as url:
            done = testtape("history", "push", "--state", state, *fleet.flags(url))
        if done.returncode == 0:
            break
        meanwhile = output_of("history", *fleet.flags(), *QUESTIONS[2])
        assert meanwhile == whole or json.loads(meanwhile)["runs"] == 0
        fleet.push("--state", state)
        assert (fleet.count("runs"), fleet.count("results")) == (2, 5)
        assert output_of("history", *fleet.flags(), *QUESTIONS[2]) == whole
    assert number > 10


def test_a_run_whose_results_were_not_stored_does_not_count(fleet, state):
    def forgetful(path, *request):
        return (200, b"") if "results" in path else fleet.server.post(path, *request)

    with gateway(forgetful) as url:
        assert "it shows 0 of the 3 results" in refusal("push", "--state", state, *fleet.flags(url))
    assert fleet.ask()["runs"] == 0


def test_machines_may_push_the_same_runs_at_once(fleet, tmp_path):
    machines = [write_state(tmp_path / name, random_runs(7, 30)) for name in "abc"]
    in_step = threading.Barrier(len(machines), timeout=60)

    def together(path, body, authorization):
        if "INSERT" in path:
            in_step.wait()
        return fleet.server.post(path, body, authorization)

    with gateway(together) as url, ThreadPoolExecutor(len(machines)) as pool:
        list(pool.map(lambda state: output_of("history", "push", "--state", state, *fleet.flags(url)),
                      machines))
    assert fleet.count("runs") == 3 * 30
    fleet.agrees_with("--state", machines[0])


def peak_megabytes(*args, folder):
    command = ["time", "-f", "%M", "-o", folder / "peak", BINARY, *args]
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return int((folder / "peak").read_text()) * 1024 / 1e6


@pytest.mark.parametrize("count, tests", [(3, 60_000), pytest.param(400, 2500, marks=pytest.mark.full),
                                          pytest.param(5, 200_000, marks=pytest.mark.full)])
def test_a_large_push_that_is_killed_and_repeated_leaves_each_result_once(fleet, tmp_path, count, tests):
    tapes = write_state(tmp_path, large_runs(count, tests)) / "tapes"
    for fatal in 1, 3:
        inserts = itertools.count(1)

        def killing(path, body, authorization):
            response = fleet.server.post(path, body, authorization)
            if "results" not in path or next(inserts) < fatal:
                return response
            push.kill()

        with gateway(killing) as url:
            push = subprocess.Popen([BINARY, "history", "push", "--state", tmp_path, *fleet.flags(url)])
            assert push.wait() < 0
        counted = fleet.ask("--slowest")["runs"]
        assert counted * tests < fleet.count("results") and counted < count
        if counted:
            fleet.agrees_with(*sorted(tapes.iterdir())[:counted], questions=QUESTIONS[1:2])

    peaks = [peak_megabytes("history", "push", "--state", tmp_path, *fleet.flags(), folder=tmp_path),
             peak_megabytes("history", *fleet.flags(), folder=tmp_path)]
    print(f"push and query: {peaks[0]:.0f} and {peaks[1]:.0f} MB")
    assert max(peaks) < 300
    distinct = fleet.server.rows(f"SELECT uniqExact(run, test) FROM `{fleet.name}`.results")[0][0]
    assert (fleet.count("runs"), fleet.count("results"), distinct) == (count, count * tests, count * tests)
    fleet.agrees_with("--state", tmp_path, questions=[[*LISTS, "--test", "", "--limit", 5000, "--json"]])


def test_a_reader_can_ask_and_cannot_push(fleet, state, log_in):
    fleet.push(state / "tapes/a.tape")
    log_in("reader")
    fleet.agrees_with(state / "tapes/a.tape", questions=[[*LISTS, "--json"]])
    assert "readonly mode" in refusal("push", "--state", state, *fleet.flags())


def test_a_server_without_history_answers_as_an_empty_folder_does(fleet, tmp_path, log_in):
    log_in("reader")
    fleet.agrees_with("--state", tmp_path)
    assert "Use testtape history push" in testtape("history", *fleet.flags()).stderr


def test_a_wrong_password_is_named_and_not_shown(fleet, monkeypatch):
    monkeypatch.setenv("CLICKHOUSE_PASSWORD", "wrong-secret")
    assert "check CLICKHOUSE_USER and CLICKHOUSE_PASSWORD" in refusal(*fleet.flags())


def test_https_is_verified(fleet, state, tmp_path):
    authority, stranger = certify(tmp_path / "ours.pem"), certify(tmp_path / "theirs.pem")
    paths = []

    def below_a_path(path, *request):
        paths.append(path)
        return fleet.server.post(path.removeprefix("/clickhouse"), *request)

    with gateway(below_a_path, certify(tmp_path / "other.pem", authority, "127.0.0.2")) as url:
        assert "subject name" in refusal(*fleet.flags(url), "--ca-file", authority)
    with gateway(below_a_path, certify(tmp_path / "server.pem", authority, "127.0.0.1")) as url:
        flags = fleet.flags(url + "/clickhouse/")
        assert "use --ca-file" in refusal(*flags)
        assert "certificate" in refusal(*flags, "--ca-file", stranger)
        assert "missing.pem" in refusal(*flags, "--ca-file", "missing.pem")
        assert paths == []
        output_of("history", "push", "--state", state, *flags, "--ca-file", authority)
        assert output_of("history", *flags, "--ca-file", authority) == output_of("history", "--state", state)


def test_a_redirect_is_not_followed():
    reached = []
    with gateway(lambda *request: reached.append(request)) as elsewhere:
        with gateway(lambda *_: (307, b"", ("Location", elsewhere))) as url:
            assert "a redirect, which is not followed" in refusal("--server", url)
    assert reached == []


@pytest.mark.parametrize("response, message", [
    ((200, b"<html>\nSign in\n</html>\n"), "the answer is not ClickHouse's"),
    ((200, b""), "the answer is not ClickHouse's"),
    ((200, b"n\nUInt64\n1\nCode: 241. DB::Exception: late\n"), "the answer is not ClickHouse's"),
    ((200, b"name\nString\n", ("Content-Length", 99)), "87 bytes"),
    ((502, b"Authorization: Basic secret"), "HTTP 502\n"),
    ((500, b"Code: 241. DB::Exception: Memory limit\x1b\nStack trace"),
     "HTTP 500: Code: 241. Memory limit\\"),
    ((500, b"Code: 1. " + clickhouse.PASSWORDS["writer"].encode()), "Code: 1. ***"),
    (None, "Empty reply"),
])
def test_what_a_server_gets_wrong_is_told(response, message):
    with gateway(lambda *_: response) as url:
        told = refusal("--server", url)
    assert told.startswith(f"testtape: {url}: ") and message in told


def test_a_server_that_is_silent_or_down():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert "connect" in refusal("--server", url)
        silent.listen()
        assert "raise --timeout" in refusal("--server", url, "--timeout", 1)


@pytest.mark.parametrize("args, message", [
    ("--server http://me:secret@HOST", "Set CLICKHOUSE_USER"),
    ("--server http://HOST/?password=secret", "Set CLICKHOUSE_USER"),
    ("--server me:secret@HOST", "Set CLICKHOUSE_USER"),
    ("--server HOST", "https://"),
    ("--server ftp://HOST", "https://"),
    ("--server http://HOST --ca-file a.pem", "only for a URL that starts with https"),
    ("--server http://HOST --database a`b", "only letters"),
    ("--server http://HOST --timeout 0", "--timeout 0"),
    ("--server http://HOST a.tape", "use history push"),
    ("--server http://HOST --suite a=b", "only for history push"),
    ("push --server http://HOST --suite a", "OLD=NEW"),
    ("push --server http://HOST --flaky", "leave out the word push"),
    ("push --server http://HOST missing.tape", "missing.tape"),
    ("push", "--server URL"),
    ("--database a", "--server URL"),
])
def test_wrong_usage_sends_nothing(args, message):
    reached = []
    with gateway(lambda *request: reached.append(request)) as url:
        assert message in refusal(*args.replace("HOST", url.removeprefix("http://")).split())
    assert reached == []


def test_a_folder_named_push_is_still_an_input(state, tmp_path):
    shutil.copytree(state / "tapes", tmp_path / "push")
    assert output_of("history", "push", cwd=tmp_path).startswith("2 runs\n")
