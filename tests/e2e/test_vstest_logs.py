"""The events that are read from VSTest's --diag logs, whole, damaged and as users save them."""

import codecs
import json
import re
import zipfile
from collections import Counter
from datetime import datetime, timedelta

import pytest

from edits import substituted
from harness import output_of, rows_of, run_of, testtape, without_places
from platform_runs import CASES, PLATFORM, host_logs, runner_log, summary_of, unpacked
from truth import lines_of

RECEIVED = "TestRequestSender.OnExecutionMessageReceived: Received message: "
IN_TRX = {"Skipped": "NotExecuted", "None": "NotExecuted"}


def events_of(*inputs, **options):
    rows = rows_of("SELECT * FROM events ORDER BY id", *inputs, **options)
    return [{**row, "data": json.loads(row["data"])} for row in rows]


def events_in(text):
    return events_of("-", stdin=text)


def of_kind(events, kind):
    return [event for event in events if event["kind"] == kind]


def facts(events, name, group="run"):
    return [fact["text"] for fact in of_kind(events, "Fact")
            if (fact["data"]["group"], fact["name"]) == (group, name)]


def unsent(events):
    return [end["name"] for end in of_kind(events, "TestFinished") if end["data"].get("label") == "unsent"]


def results(events):
    return Counter((end["name"], IN_TRX.get(end["text"], end["text"]))
                   for end in of_kind(events, "TestFinished") if end["data"].get("label") != "unsent")


def damage(events):
    return [(event["data"]["code"], event["data"]["text"]) for event in of_kind(events, "Diagnostic")]


def statements(events):
    """What a log says, without its line numbers and the records that are only kept."""
    return [(event["kind"], event["time"], event["data"]) for event in events
            if event["data"].get("topic") != "record"]


def reported(case):
    return Counter(map(tuple, lines_of(PLATFORM / case / "reported.txt")))


def log_of(case):
    return unpacked(runner_log(case))


def records_of(text):
    return re.split(r"(?m)^(?=TpTrace )", text)[1:]


def index_of(records, *words):
    return next(index for index, record in enumerate(records) if all(word in record for word in words))


@pytest.mark.parametrize("case", CASES)
def test_the_runner_logs_what_was_reported(case):
    events, summary = events_of(runner_log(case)), summary_of(case)
    assert results(events) == reported(case)
    assert damage(events) == []
    assert facts(events, "exit-code") == ([] if summary["mode"] == "design" else [str(summary["exit_code"])])
    assert {event["text"] for event in of_kind(events, "Selection")} == {summary["filter"]} - {None}
    assemblies = {event["text"].rsplit("/")[-1] for event in of_kind(events, "Subject")}
    assert assemblies == {f"{suite}.Tests.dll" for suite in summary["suites"]}


@pytest.mark.parametrize("case", CASES)
def test_the_hosts_log_what_was_reported(case):
    events = events_of(*host_logs(case))
    assert results(events) == reported(case)
    assert damage(events) == []
    assert set(facts(events, "runner-pid")) == set(facts(events_of(runner_log(case)), "runner-pid"))


@pytest.mark.parametrize("case, framework", [("no-match", "nunit"), ("old-host", "nunit"),
                                             ("crash-xunit", "xunit"), ("xunit3", "xunit"),
                                             ("mstest-rows", "mstest")])
def test_framework(case, framework):
    for log in [runner_log(case), *host_logs(case)]:
        assert set(facts(events_of(log), "framework")) == {framework}


def test_versions_and_effective_settings():
    events = events_of(PLATFORM / "limit-hidden-failure" / "diag")
    assert facts(events, "platform", "version") == facts(events, "host", "version") == ["18.7.0"]
    assert facts(events, "target-framework", "version") == ["net10.0"] * 2
    assert facts(events, "NUnit.AssemblySelectLimit", "setting") == ["3"] * 2
    assert facts(events, "settings") == ["effective"] * 2


def test_a_discovery_and_then_a_run_of_selected_tests():
    selected = lines_of(PLATFORM / "old-host" / "executed.txt")
    for logs in [runner_log("old-host")], host_logs("old-host"):
        events = events_of(*logs)
        assert facts(events, "request") == ["discovery", "tests"]
        assert len(of_kind(events, "TestFound")) == 14
        assert sorted(event["name"] for event in of_kind(events, "TestRequested")) == selected


def test_a_failure_keeps_its_message_and_its_line():
    (failure,) = [end for end in of_kind(events_of(runner_log("xunit3")), "TestFinished")
                  if end["text"] == "Failed"]
    assert failure["data"]["message"] == "The brake is worn."
    assert "Mill.cs:line 15" in failure["data"]["stack_trace"]
    line = log_of("xunit3").split("\n")[failure["line"] - 1]
    assert RECEIVED in line and "The brake is worn." in line


def test_the_runner_tells_a_crash_and_the_exit_code_of_the_host():
    events = events_of(runner_log("crash-nunit"))
    (reason,) = facts(events, "crashed")
    assert "The bridge gave way." in reason
    assert (facts(events, "verdict"), facts(events, "host-exit-code")) == (["aborted"], ["134"])
    (record,) = [event["text"] for event in of_kind(events, "Log") if "exitcode: 134" in event["text"]]
    assert "at Bridge.LoadTests.Bears" in record


def test_a_host_that_crashed_shows_the_results_that_it_never_sent():
    events = events_of(*host_logs("parallel"))
    assert unsent(events) == [f"Bridge.LoadTests.Bears({tons})" for tons in range(11, 20)]


def test_a_test_that_hangs_starts_and_never_ends():
    events = events_of(PLATFORM / "hang-blame" / "diag")
    assert sorted(facts(events, "process")) == ["collector", "host", "runner"]
    started = {event["name"] for event in of_kind(events, "TestStarted")}
    assert started - {name for name, _ in results(events)} == {"Slow.OakTests.Step2Grows"}
    warnings = [event["text"] for event in of_kind(events, "Log") if event["name"] == "warning"]
    assert any("inactivity time of 4 seconds" in text for text in warnings)


def crlf(text):
    return text.replace("\n", "\r\n")


FORMS = {
    "crlf": crlf,
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + crlf(text).encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "title": lambda text: "Here is my log:\n\n" + text,
    "fence": lambda text: f"It goes wrong.\n\n```\n{text}```\n\nThank you!\n",
    "words-below": lambda text: f"{text}\nThat is all.\n",
    "blank-lines": lambda text: "\n\n" + "\n".join(records_of(text)) + "\n\n",
    "indented": lambda text: "".join("    " + record for record in records_of(text)),
    "trailing-blanks": lambda text: "".join(record[:-1] + "  \n" for record in records_of(text)),
    "no-break-spaces": lambda text: re.sub(r"(?m)^TpTrace .*", lambda m: m[0].replace(" ", "\xa0"), text),
    "no-final-line-feed": lambda text: text.rstrip("\n"),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("log", [runner_log("parallel"), host_logs("crash-xunit")[0]], ids=["runner", "host"])
def test_a_log_reads_as_the_clean_one(log, form):
    text = unpacked(log)
    assert statements(events_in(FORMS[form](text))) == statements(events_in(text))


@pytest.mark.parametrize("form", FORMS)
def test_a_paste_that_ends_with_a_message_keeps_its_results(form):
    records = records_of(log_of("xunit3"))
    text = "".join(records[: index_of(records, RECEIVED, "TestExecution.Completed") + 1])
    events = events_in(FORMS[form](text))
    assert (results(events), damage(events)) == (reported("xunit3"), [])


@pytest.mark.parametrize("minutes", [-480, 330, 345])
def test_the_zone_is_learnt_from_the_results(minutes):
    def moved(found):
        clock = datetime.strptime(found[0], "%Y/%m/%d, %H:%M:%S") + timedelta(minutes=minutes)
        return f"{clock:%Y/%m/%d, %H:%M:%S}"

    text = log_of("xunit3")
    here, there = events_in(text), events_in(re.sub(r"\d{4}/\d\d/\d\d, \d\d:\d\d:\d\d", moved, text))
    assert [event["time"] for event in there] == [event["time"] for event in here]
    assert here[0]["time"] is not None and there[0]["clock"] != here[0]["clock"]


def test_without_a_result_there_is_only_the_local_time():
    events = events_of(runner_log("no-match"))
    assert {event["time"] for event in events} == {None}
    (start,) = facts(events, "local-start")
    assert start.replace("-", "/").replace("T", ", ") in log_of("no-match")


@pytest.mark.parametrize("log", [runner_log("parallel"), host_logs("mstest-rows")[0]], ids=["runner", "host"])
def test_a_log_cut_anywhere_says_no_more_than_the_whole(log):
    text = unpacked(log)
    whole = events_in(text)
    for end in range(500, len(text), len(text) // 25):
        events = events_in(text[:end])
        assert results(events) <= results(whole)
        for name in "crashed", "aborted", "host-exit-code":
            assert len(facts(events, name)) <= len(facts(whole, name))


def test_a_log_cut_inside_a_message_names_the_line():
    text = log_of("xunit3")
    cut = text[: text.index("The brake is worn.", text.index('"MessageType":"TestExecution.Completed"'))]
    events = events_in(cut)
    (diagnostic,) = of_kind(events, "Diagnostic")
    assert (diagnostic["data"]["code"], diagnostic["line"]) == ("cut", cut.count("\n") + 1)
    assert facts(events, "some-results") == ["true"]
    assert [step["text"] for step in of_kind(events, "Step")] == ["begin"]


def test_an_exit_code_that_is_cut_is_not_stated():
    text = log_of("crash-nunit")
    assert facts(events_in(text[: text.index("exitcode: 134") + len("exitcode: 1")]), "host-exit-code") == []


def parts_of(records, middle):
    """A rotation loses the start of the record that sets it off."""
    return "".join(records[:middle]), "".join(records[middle:]).split(": 0 : ", 1)[1]


def rotated(log, *words):
    """A log's two parts, as if it had been rotated after the first record that has the words."""
    records = records_of(unpacked(log))
    return parts_of(records, index_of(records, *words) + 1)


@pytest.mark.parametrize("log", [runner_log("parallel"), host_logs("crash-xunit")[0]], ids=["runner", "host"])
def test_a_log_rotated_anywhere_reads_as_the_whole(log, write):
    records = records_of(unpacked(log))
    whole = statements(events_of(log))
    for middle in [*range(1, len(records), len(records) // 8), index_of(records, '"NewTestResults":[{')]:
        earlier, later = parts_of(records, middle)
        assert statements(events_of(write("log.txt", later), write("log.bak.txt", earlier))) == whole


def test_a_run_that_rotates_the_log_of_an_earlier_one(write):
    logs = runner_log("no-match"), runner_log("xunit3")
    earlier, later = unpacked(logs[0]), parts_of(records_of(unpacked(logs[1])), 0)[1]
    paths = write("log.bak.txt", earlier), write("log.txt", later)
    events = events_of(*paths)
    for path, log in zip(paths, logs):
        own = [event for event in events if event["file"] == str(path)]
        assert statements(own) == statements(events_of(log))


def test_rotated_logs_are_joined_in_a_folder_and_in_an_archive(write, tmp_path):
    runner = rotated(runner_log("mstest-rows"), "Sending test run")
    host = rotated(host_logs("mstest-rows")[0], "RecordResult")
    with zipfile.ZipFile(tmp_path / "logs.zip", "w") as archive:
        for name, text in zip(["log.txt", "log.host.1.txt", "log.bak.txt", "log.host.1.bak.txt"],
                              [runner[1], host[1], runner[0], host[0]]):
            archive.write(write(f"old.bak.d/{name}", text), name)
    whole = without_places(run_of(PLATFORM / "mstest-rows" / "diag"))
    assert without_places(run_of(tmp_path / "old.bak.d")) == whole
    assert without_places(run_of(tmp_path / "logs.zip")) == whole


def test_parts_in_two_folders_stay_apart(write):
    earlier, later = rotated(runner_log("mstest-rows"), "Sending test run")
    paths = write("one/log.bak.txt", earlier), write("two/log.txt", later)
    assert {event["file"] for event in events_of(*paths)} == set(map(str, paths))


def test_a_part_is_never_replaced_by_the_output(write):
    earlier, later = rotated(runner_log("mstest-rows"), "Sending test run")
    paths = write("log.bak.txt", earlier), write("log.txt", later)
    for path in paths:
        assert "it is an input" in testtape("import", *paths, "-o", path, "--force").stderr
    assert [path.read_bytes().decode() for path in paths] == [earlier, later]


@pytest.mark.parametrize("log, words", [
    (runner_log("mstest-rows"), "Sending test run"),
    (host_logs("mstest-rows")[0], "RecordResult"),
], ids=["runner", "host"])
def test_the_later_part_alone_says_that_its_start_is_lost(log, words):
    events = events_in(rotated(log, words)[1])
    ((code, text),) = damage(events)
    assert code == "unreadable" and ".bak" in text
    assert facts(events, "some-results") == ["true"]
    assert (facts(events, "request"), facts(events, "settings")) == ([], [])
    assert results(events) == reported("mstest-rows")


def test_a_log_that_starts_inside_a_record():
    text = log_of("xunit3")
    events = events_in(text[text.index("<RunSettings>"):])
    assert results(events) == reported("xunit3")


def test_runs_that_were_appended_to_one_file_stay_apart_under_one_process_id():
    first, second = (re.sub(r"(?m)^(TpTrace \w+: 0 : )\d+", r"\g<1>7", log_of(case))
                     for case in ("limit-hidden-failure", "xunit3"))
    assert statements(events_in(first + second)) == statements(events_in(first) + events_in(second))


def test_two_runners_that_write_to_one_file():
    logs = [records_of(log_of(case)) for case in ("crash-xunit", "mstest-rows")]
    mixed = sorted((index / len(log), record) for log in logs for index, record in enumerate(log))
    events = events_in("".join(record for _, record in mixed))
    assert results(events) == reported("crash-xunit") + reported("mstest-rows")
    assert (sorted(facts(events, "exit-code")), damage(events)) == (["0", "1"], [])


def test_a_record_that_was_written_over_another_is_read():
    records = records_of(log_of("xunit3"))
    torn = records[index_of(records, RECEIVED, "TestSession.Message")][:-40]
    records.insert(index_of(records, RECEIVED, "TestExecution.Completed"), torn)
    events = events_in("".join(records))
    assert results(events) == reported("xunit3")
    assert [code for code, _ in damage(events)] == ["unreadable"]


@pytest.mark.parametrize("message", [
    "",
    "[" * 100_000,
    "[" * 50_000 + "]" * 50_000,
    '{"MessageType":"TestExecution.StatsChange","Payload":{"NewTestResults":7}}',
    '{"MessageType":"TestExecution.StatsChange","Payload":{"NewTestResults":[{"TestCase":{}}]}}',
], ids=["empty", "unclosed", "deep", "wrong-type", "no-name"])
def test_a_bad_message_costs_only_itself(message):
    text = substituted(log_of("xunit3"), re.escape(RECEIVED) + r"[^\n]*", RECEIVED + (message or '""'))
    events = events_in(text)
    assert results(events) == reported("xunit3")
    assert [code for code, _ in damage(events)] == ["unreadable"]


def test_a_log_below_the_verbose_level_says_why_it_has_no_tests():
    records = records_of(log_of("limit-hidden-failure"))
    events = events_in("".join(record for record in records if not record.startswith("TpTrace Verbose")))
    ((_, text),) = damage(events)
    assert "tracelevel=Verbose" in text
    assert facts(events, "some-results") == ["true"]
    assert [event["text"] for event in of_kind(events, "Selection")] == ["FullyQualifiedName~Watering"]


def test_no_environment_variable_is_stored(write, tmp_path):
    variables = "<EnvironmentVariables><TOKEN>hunter2</TOKEN></EnvironmentVariables>"
    logs = [runner_log("no-match"), *host_logs("no-match")]
    for number, log in enumerate(logs):
        text = substituted(unpacked(log), r"<RunConfiguration>|\\u003CRunConfiguration\\u003E",
                           f"<RunConfiguration>{variables}", count=0)
        write(f"diag/{number}.txt", text.replace("ROOT_PATH=", "ROOT_PATH=hunter2"))
    output_of("import", tmp_path / "diag", "-o", tmp_path / "x.tape")
    events = events_of(tmp_path / "x.tape")
    assert facts(events, "settings") == ["effective"] * 2
    assert [event for event in events if "hunter2" in json.dumps(event)] == []


@pytest.mark.parametrize("case", ["parallel", "hang-blame", "old-host", "no-match"])
def test_a_tape_holds_all_that_the_logs_say(case, tmp_path):
    logs, tape = PLATFORM / case / "diag", tmp_path / "x.tape"
    output_of("import", logs, "-o", tape)
    assert events_of(tape) == events_of(logs)
    assert output_of("explain", "--all", tape) == output_of("explain", "--all", logs)
