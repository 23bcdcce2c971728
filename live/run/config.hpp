#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/test.hpp"
#include "engine/run/workflow.hpp"

// testtape.toml. Every path in a Config is absolute.

namespace testtape {

/// `[run]`. What the file leaves out stays empty.
struct RunDefaults {
    std::vector<std::string> targets;
    std::optional<std::size_t> jobs;      ///< At least 1.
    std::optional<Ticks> timeout;         ///< For each test; above 0.
    std::optional<std::string> strategy;  ///< `full`, `assembly` or `smart`.
    std::optional<bool> continue_on_failure;
    std::optional<bool> capture_output;
    std::optional<std::size_t> retries;
    std::optional<bool> in_place;
    std::optional<std::size_t> min_memory_mb;
    std::optional<std::string> settings;  ///< A file.
    std::optional<std::string> configuration;
    std::optional<std::string> filter;
    std::string framework;  ///< No key of the file: that of a run which is to be repeated.
};

/// `[group.NAME]`: tests that share a resource, so that no two of them may overlap.
struct Group {
    std::string name;
    std::vector<std::string> categories;
    std::vector<Field> traits;
    std::vector<std::string> names;  ///< Parts of full names.
    bool alone = false;              ///< As in run::Bonds.

    /// Whether any one of the categories, traits and names fits. Case matters only in names.
    [[nodiscard]] bool holds(const Test& test) const;
};

/// `[step.NAME]`: a command, or a run of tests.
struct WorkflowStep {
    run::Task task;
    std::optional<Ticks> timeout;  ///< For the whole step.

    std::vector<std::string> command;  ///< Empty if `tests`. A program without a slash is for PATH to find.
    std::filesystem::path folder;      ///< The file's own, unless it names another.
    std::vector<Field> env;            ///< Added to ours.

    bool tests = false;
    std::vector<std::string> targets;
    std::optional<std::string> filter;
    std::vector<std::string> categories;
};

/// `[affected]`: what no probe can see.
struct Unseen {
    std::vector<std::string> always;  ///< Parts of the names of tests that run whatever has changed.
    std::vector<std::string> files;   ///< A change in or below one of these affects all tests.
};

struct Config {
    std::filesystem::path file;
    RunDefaults run;
    Unseen unseen;
    std::vector<Group> groups;        ///< In the file's order,
    std::vector<WorkflowStep> steps;  ///< as are these. They have no cycle and no unknown need.

    [[nodiscard]] std::vector<run::Task> tasks() const;

    /// Throws Error if there is none of that name.
    [[nodiscard]] const WorkflowStep& step(std::string_view name) const;
};

/// Throws Error, with the file and the line.
Config read_config(const std::filesystem::path& file);

/// The nearest testtape.toml in or above `folder`.
std::optional<std::filesystem::path> find_config(const std::filesystem::path& folder);

}  // namespace testtape
