#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <queue>

#include "analyzers/export/json_items.hpp"
#include "analyzers/export/writers.hpp"

// The JSON of Chromium's trace events. A run is a process. The slices of one thread must nest, and tests only
// overlap, so each track has as many threads as it has tests at once.

namespace testtape::exports {
namespace {

/// Whole, since a fraction would be rounded, and could make a slice reach into the next.
std::int64_t trace_micros(Instant time) {
    return std::chrono::floor<std::chrono::microseconds>(time).time_since_epoch().count();
}

struct Slice {
    std::string_view name;
    std::string_view category;
    std::string track;
    Timing timing;
    std::function<Json()> arguments;
};

Json arguments_of(const Row& row, Status status, const Attempt& attempt) {
    Json arguments = marks_of(row);
    arguments["outcome"] = name_of(status);
    if (row.attempts > 1) arguments["attempts"] = row.attempts;
    put_text(arguments, "message", attempt.message);
    put_text(arguments, "stack_trace", attempt.stack_trace);
    return arguments;
}

void visit_steps(const std::vector<ChainStep>& steps, const std::function<void(const Slice&)>& take) {
    for (const ChainStep& step : steps) {
        if (const Timing timing = Timing::of(step.time, {}, step.duration); timing.start && timing.duration)
            take({step.name, "step", "steps", timing, [] { return Json::object(); }});
        visit_steps(step.steps, take);
    }
}

/// Always in the same order.
void visit_slices(const Suite& suite, const std::function<void(const Slice&)>& take) {
    for (const Finding& finding : suite.diagnosis().findings) {
        const auto end = suite.timing().end;
        take({finding.code, "finding", "findings", {end, end}, [&] {
                  return Json{{"severity", name_of(finding.severity)},
                              {"message", finding.message},
                              {"details", details_of(finding)}};
              }});
    }
    visit_steps(suite.diagnosis().run.steps, take);
    suite.for_each([&](const Row& row) {
        if (row.first_failure) {
            take({row.name, "retried", "earlier attempts", row.first_failure->timing,
                  [&] { return arguments_of(row, Status::failed, *row.first_failure); }});
        }
        std::string track = row.worker.empty() ? "tests" : fmt::format("worker {}", row.worker);
        if (row.unreported) track += ", never reported";
        take({row.name, "test", row.last.timing.start ? std::move(track) : "time unknown", row.last.timing,
              [&] { return arguments_of(row, row.status, row.last); }});
    });
}

struct Threads {
    std::vector<std::string> names;      ///< Numbered from 1.
    std::vector<std::size_t> of_slices;  ///< In the order of visit_slices.
};

Threads threads_of(const Suite& suite) {
    struct Interval {
        std::int64_t start = 0;
        std::int64_t end = 0;
        std::size_t slice = 0;
    };
    std::map<std::string, std::vector<Interval>> tracks;
    Threads threads;
    visit_slices(suite, [&](const Slice& slice) {
        tracks[slice.track].push_back({trace_micros(slice.timing.start.value_or(Instant())),
                                       trace_micros(slice.timing.end.value_or(Instant())),
                                       threads.of_slices.size()});
        threads.of_slices.push_back(0);
    });
    for (auto& [track, intervals] : tracks) {
        std::ranges::stable_sort(intervals, {}, &Interval::start);
        using Busy = std::pair<std::int64_t, std::size_t>;  // Until when, and which thread.
        std::priority_queue<Busy, std::vector<Busy>, std::greater<>> busy;
        for (const auto& [start, end, slice] : intervals) {
            if (!busy.empty() && busy.top().first <= start) {
                threads.of_slices[slice] = busy.top().second;
                busy.pop();
            } else {
                threads.names.push_back(track);
                threads.of_slices[slice] = threads.names.size();
            }
            busy.emplace(end, threads.of_slices[slice]);
        }
    }
    return threads;
}

Json naming_event(const char* kind, std::size_t process, std::size_t thread, std::string_view name) {
    return {{"ph", "M"}, {"name", kind}, {"pid", process}, {"tid", thread}, {"args", {{"name", name}}}};
}

/// What has no start is an instant at `origin`.
Json trace_event(const Slice& slice, Instant origin) {
    const auto& [start, end, duration] = slice.timing;
    Json event = Json::object();
    event["name"] = slice.name;
    event["cat"] = slice.category;
    event["ph"] = start && duration ? "X" : "i";
    event["ts"] = trace_micros(start.value_or(origin));
    if (start && duration) event["dur"] = trace_micros(*end) - trace_micros(*start);
    Json& arguments = event["args"] = slice.arguments();
    if (!start) arguments["timed"] = false;
    if (duration) arguments["seconds"] = to_seconds(*duration);
    return event;
}

}  // namespace

void write_perfetto(const Results& results, const Write& write) {
    write("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n");
    JsonItems events(write, ",\n");
    // Processes and threads are numbered together, as those of Linux are.
    std::size_t process = 1;
    for (const Suite& suite : results.suites) {
        const Threads threads = threads_of(suite);
        events.add(naming_event("process_name", process, process, suite.name()));
        for (std::size_t i = 0; i < threads.names.size(); ++i)
            events.add(naming_event("thread_name", process, process + i + 1, threads.names[i]));
        const Instant origin = suite.timing().start.value_or(results.timing.start.value_or(Instant()));
        auto thread = threads.of_slices.begin();
        visit_slices(suite, [&](const Slice& slice) {
            Json event = trace_event(slice, origin);
            event["pid"] = process;
            event["tid"] = process + *thread++;
            events.add(event);
        });
        process += threads.names.size() + 1;
    }
    write("\n]}\n");
}

}  // namespace testtape::exports
