#include "engine/run/workflow.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <random>
#include <set>

namespace testtape::run {
namespace {

using TaskNames = std::vector<std::string>;

TaskNames task_names(const std::vector<Task>& tasks) {
    TaskNames names;
    for (const Task& task : tasks) names.push_back(task.name);
    return names;
}

std::vector<Task> database_workflow() {
    return {{"down", {"tests"}, true}, {"tests", {"migrate"}}, {"up"}, {"migrate", {"up"}}, {"lint"}};
}

/// Performs the database workflow, and notes what happens.
struct Rehearsal {
    std::string fails;
    std::string cancels;
    std::set<std::string> throws;
    TaskNames log;

    bool go() {
        bool cancelled = false;
        return perform(
            database_workflow(),
            [&](const Task& task) {
                log.push_back(task.name);
                cancelled = cancelled || task.name == cancels;
                if (throws.contains(task.name)) throw Error(task.name + " threw");
                return task.name == fails ? Verdict::failed : Verdict::passed;
            },
            [&] { return cancelled; },
            [&](const Task& task, const std::string& why) { log.push_back(task.name + ": " + why); });
    }
};

TEST_CASE("Tasks keep their order unless a need forbids it", "[workflow]") {
    CHECK(task_names(order_of(std::vector<Task>{{"c"}, {"a"}, {"b"}})) == TaskNames{"c", "a", "b"});
    CHECK(task_names(order_of(database_workflow())) == TaskNames{"up", "migrate", "tests", "down", "lint"});
    CHECK(order_of({}).empty());
}

TEST_CASE("No task comes before a need, in random workflows", "[workflow]") {
    const auto seed = GENERATE(range(0U, 50U));
    CAPTURE(seed);
    std::mt19937 random(seed);
    std::vector<Task> tasks;
    for (unsigned i = 0; i < 30; ++i) {
        Task& task = tasks.emplace_back(Task{std::to_string(i)});
        while (i > 0 && random() % 3 != 0) task.needs.push_back(std::to_string(random() % i));
    }
    std::ranges::shuffle(tasks, random);
    std::set<std::string> done;
    for (const Task& task : order_of(tasks)) {
        CHECK(std::ranges::all_of(task.needs, [&](const std::string& need) { return done.contains(need); }));
        CHECK(done.insert(task.name).second);
    }
    CHECK(done.size() == tasks.size());
}

TEST_CASE("A cycle, an unknown need and a repeated name are named", "[workflow]") {
    using Tasks = std::vector<Task>;
    CHECK_THROWS_WITH(order_of(Tasks{{"late", {"a"}}, {"a", {"ok", "b"}}, {"b", {"a"}}, {"ok"}}),
                      "the steps form a cycle: a needs b, which needs a");
    CHECK_THROWS_WITH(order_of(Tasks{{"a", {"a"}}}), "the steps form a cycle: a needs a");
    CHECK_THROWS_WITH(order_of(Tasks{{"a", {"z"}}}), "the step a needs z, and there is no such step");
    CHECK_THROWS_WITH(order_of(Tasks{{"a"}, {"a"}}), "there are two steps named a");
    CHECK_THROWS_WITH(closure_of(Tasks{{"a"}, {"b"}}, TaskNames{"z"}),
                      "there is no step z. The steps are a, b");
}

TEST_CASE("A chosen task brings its needs and its clean-up", "[workflow]") {
    const auto closure = [](const char* name) { return closure_of(database_workflow(), TaskNames{name}); };
    CHECK(task_names(closure("tests")) == TaskNames{"up", "migrate", "tests", "down"});
    CHECK(task_names(closure("lint")) == TaskNames{"lint"});
    CHECK(closure("up") == std::vector<Task>{{"up"}, {"down", {}, true}});
}

TEST_CASE("A failure skips what depends on it, but not the clean-up", "[workflow]") {
    CHECK(Rehearsal().go());
    Rehearsal rehearsal{.fails = "up"};
    CHECK_FALSE(rehearsal.go());
    CHECK(rehearsal.log ==
          TaskNames{"up", "migrate: up failed", "tests: migrate was skipped", "down", "lint"});
}

TEST_CASE("Only clean-up runs after a cancel", "[workflow]") {
    Rehearsal rehearsal{.cancels = "migrate"};
    CHECK_FALSE(rehearsal.go());
    CHECK(rehearsal.log ==
          TaskNames{"up", "migrate", "tests: the run was cancelled", "down", "lint: the run was cancelled"});
}

TEST_CASE("The first exception is thrown after the clean-up", "[workflow]") {
    Rehearsal rehearsal{.throws = {"tests", "down"}};
    CHECK_THROWS_WITH(rehearsal.go(), "tests threw");
    CHECK(rehearsal.log == TaskNames{"up", "migrate", "tests", "down", "lint: tests broke off"});
}

}  // namespace
}  // namespace testtape::run
