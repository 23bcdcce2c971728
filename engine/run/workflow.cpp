#include "engine/run/workflow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <queue>

#include "engine/support/text.hpp"

namespace testtape::run {
namespace {

/// Tasks by their indexes.
struct TaskGraph {
    using Edges = std::vector<std::vector<std::size_t>>;

    explicit TaskGraph(std::span<const Task> tasks) : needs(tasks.size()), dependents(tasks.size()) {
        for (std::size_t i = 0; i < tasks.size(); ++i) {
            if (!index.emplace(tasks[i].name, i).second)
                throw BadWorkflow(fmt::format("there are two steps named {}", tasks[i].name), i);
        }
        for (std::size_t i = 0; i < tasks.size(); ++i) {
            for (const std::string& need : tasks[i].needs) {
                const auto found = index.find(need);
                if (found == index.end()) {
                    throw BadWorkflow(
                        fmt::format("the step {} needs {}, and there is no such step", tasks[i].name, need),
                        i);
                }
                needs[i].push_back(found->second);
                dependents[found->second].push_back(i);
            }
        }
    }

    TextMap<std::size_t> index;
    Edges needs;
    Edges dependents;
};

/// Each task that still waits has a need that waits too, so following those must come round.
BadWorkflow task_cycle(std::span<const Task> tasks, const TaskGraph& graph,
                       const std::vector<std::size_t>& unmet) {
    const auto waits = [&](std::size_t task) { return unmet[task] > 0; };
    const auto next = [&](std::size_t task) { return *std::ranges::find_if(graph.needs[task], waits); };
    std::size_t start = 0;
    while (!waits(start)) ++start;
    for (std::vector<bool> seen(tasks.size()); !seen[start]; start = next(start)) seen[start] = true;
    std::string chain = tasks[start].name + " needs " + tasks[next(start)].name;
    for (std::size_t task = next(start); task != start; task = next(task))
        chain += ", which needs " + tasks[next(task)].name;
    return BadWorkflow("the steps form a cycle: " + chain, start);
}

std::vector<bool> tasks_reached(std::vector<bool> marked, const TaskGraph::Edges& edges) {
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < marked.size(); ++i) {
        if (marked[i]) open.push_back(i);
    }
    while (!open.empty()) {
        const std::size_t from = open.back();
        open.pop_back();
        for (const std::size_t to : edges[from]) {
            if (!marked[to]) open.push_back(to);
            marked[to] = true;
        }
    }
    return marked;
}

/// Empty if all passed.
std::string unmet_need(const Task& task, const TextMap<Verdict>& verdicts) {
    for (const std::string& need : task.needs) {
        const Verdict verdict = verdicts.at(need);
        if (verdict != Verdict::passed)
            return need + (verdict == Verdict::failed ? " failed" : " was skipped");
    }
    return {};
}

}  // namespace

std::string_view name_of(Verdict verdict) {
    if (verdict == Verdict::passed) return "passed";
    return verdict == Verdict::failed ? "failed" : "skipped";
}

std::vector<Task> order_of(std::span<const Task> tasks) {
    const TaskGraph graph(tasks);
    std::vector<std::size_t> unmet(tasks.size());
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
        unmet[i] = graph.needs[i].size();
        if (unmet[i] == 0) ready.push(i);
    }
    std::vector<Task> ordered;
    while (!ready.empty()) {
        const std::size_t task = ready.top();
        ready.pop();
        ordered.push_back(tasks[task]);
        for (const std::size_t dependent : graph.dependents[task]) {
            if (--unmet[dependent] == 0) ready.push(dependent);
        }
    }
    if (ordered.size() < tasks.size()) throw task_cycle(tasks, graph, unmet);
    return ordered;
}

std::vector<Task> closure_of(std::span<const Task> tasks, std::span<const std::string> chosen) {
    std::vector<Task> ordered = order_of(tasks);
    const TaskGraph graph(ordered);
    std::vector<bool> taken(ordered.size());
    for (const std::string& name : chosen) {
        const auto found = graph.index.find(name);
        if (found == graph.index.end()) {
            std::string known;
            for (const Task& task : tasks) known += (known.empty() ? ". The steps are " : ", ") + task.name;
            throw Error(fmt::format("there is no step {}{}", name, known));
        }
        taken[found->second] = true;
    }
    taken = tasks_reached(std::move(taken), graph.needs);
    const std::vector<bool> later = tasks_reached(taken, graph.dependents);
    std::vector<Task> closure;
    for (std::size_t i = 0; i < ordered.size(); ++i) {
        if (later[i] && ordered[i].always) taken[i] = true;
        if (!taken[i]) continue;
        std::erase_if(ordered[i].needs,
                      [&](const std::string& need) { return !taken[graph.index.at(need)]; });
        closure.push_back(std::move(ordered[i]));
    }
    return closure;
}

bool perform(std::span<const Task> tasks, const std::function<Verdict(const Task&)>& act,
             const std::function<bool()>& cancelled, const OnSkipped& on_skipped) {
    TextMap<Verdict> verdicts;
    std::exception_ptr thrown;
    std::string broken;
    const auto why_not = [&](const Task& task) -> std::string {
        if (task.always) return {};
        if (thrown) return broken + " broke off";
        return cancelled() ? "the run was cancelled" : unmet_need(task, verdicts);
    };
    bool all_passed = true;
    for (const Task& task : order_of(tasks)) {
        Verdict verdict = Verdict::skipped;
        try {
            const std::string why = why_not(task);
            if (why.empty()) {
                verdict = act(task);
            } else {
                on_skipped(task, why);
            }
        } catch (...) {
            verdict = Verdict::failed;
            if (!thrown) {
                thrown = std::current_exception();
                broken = task.name;
            }
        }
        verdicts.emplace(task.name, verdict);
        all_passed = all_passed && verdict == Verdict::passed;
    }
    if (thrown) std::rethrow_exception(thrown);
    return all_passed;
}

}  // namespace testtape::run
