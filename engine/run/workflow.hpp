#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/contracts/error.hpp"

// Named tasks that depend on each other. What a task does is its caller's business.

namespace testtape::run {

struct Task {
    std::string name;
    std::vector<std::string> needs;
    bool always = false;  ///< It runs after its needs whatever became of them, as clean-up does.
    bool operator==(const Task&) const = default;
};

enum class Verdict : std::uint8_t { passed, failed, skipped };

/// `passed`, `failed` or `skipped`.
std::string_view name_of(Verdict verdict);

/// A repeated name, a need that names no task, or a cycle.
class BadWorkflow : public Error {
public:
    BadWorkflow(const std::string& message, std::size_t task) : Error(message), task_(task) {}

    /// The index of the task at fault.
    [[nodiscard]] std::size_t task() const { return task_; }

private:
    std::size_t task_;
};

/// Each task after its needs: the next is always the first one given that is ready. Throws BadWorkflow.
std::vector<Task> order_of(std::span<const Task> tasks);

/// In order: the chosen tasks, what they need, and the `always` tasks that depend on any of those, directly
/// or not. These last bring in no other task, and keep only the needs that are in the result. Throws Error
/// for an unknown name.
std::vector<Task> closure_of(std::span<const Task> tasks, std::span<const std::string> chosen);

/// Is given the reason as a clause, such as `migrate failed`.
using OnSkipped = std::function<void(const Task&, const std::string& why)>;

/// Performs the tasks in order, one at a time, and says whether all passed. Unless it is `always`, a task is
/// skipped if a need did not pass, after a cancel, and after an exception. The first exception is thrown
/// again at the end. `act` must not let an earlier cancel stop an `always` task.
bool perform(std::span<const Task> tasks, const std::function<Verdict(const Task&)>& act,
             const std::function<bool()>& cancelled, const OnSkipped& on_skipped);

}  // namespace testtape::run
