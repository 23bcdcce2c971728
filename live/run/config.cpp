#include "live/run/config.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "engine/support/toml_file.hpp"

namespace testtape {
namespace {

namespace fs = std::filesystem;

class ConfigReader : TomlFile {
public:
    explicit ConfigReader(const fs::path& file)
        : TomlFile(file), config_{.file = fs::absolute(file).lexically_normal()} {}

    Config config() && {
        Keys keys(*this, root(), "the file");
        const toml::node* run = keys.find("run");
        const toml::node* groups = keys.find("group");
        const toml::node* steps = keys.find("step");
        const toml::node* unseen = keys.find("affected");
        keys.refuse_others();
        if (run != nullptr) take_run(*run);
        if (unseen != nullptr) take_unseen(*unseen);
        if (groups != nullptr) {
            for (const auto& [name, node] : entries(*groups)) take_group(name, *node);
        }
        if (steps != nullptr) take_steps(*steps);
        return std::move(config_);
    }

private:
    using Entry = std::pair<std::string, const toml::node*>;

    /// Remembers which keys of a table were asked for, so that it can refuse the rest.
    class Keys {
    public:
        Keys(const ConfigReader& reader, const toml::node& node, std::string title)
            : reader_(&reader), node_(&node), title_(std::move(title)) {}

        const toml::node* find(std::string_view key) {
            known_.push_back(key);
            return reader_->table(*node_).get(key);
        }

        template <class Target, class Read, class... Limits>
        void take(std::string_view key, Target& target, Read read, Limits... limits) {
            if (const toml::node* value = find(key)) target = (reader_->*read)(*value, limits...);
        }

        void refuse_others() const {
            for (const auto& [key, value] : reader_->entries(*node_)) {
                if (std::ranges::find(known_, key) != known_.end()) continue;
                throw reader_->wrong(
                    *value, fmt::format("{} has no key {}. It has {}", title_, key, fmt::join(known_, ", ")));
            }
        }

    private:
        const ConfigReader* reader_;
        const toml::node* node_;
        std::string title_;
        std::vector<std::string_view> known_;
    };

    /// In the file's order. The library sorts them by key.
    [[nodiscard]] std::vector<Entry> entries(const toml::node& node) const {
        std::vector<Entry> all;
        for (const auto& [key, value] : table(node)) {
            if (key.empty()) throw wrong(value, "a name must not be empty");
            all.emplace_back(key.str(), &value);
        }
        std::ranges::sort(all, std::less(), [](const Entry& entry) { return entry.second->source().begin; });
        return all;
    }

    [[nodiscard]] std::size_t number(const toml::node& node, std::int64_t least, std::int64_t most) const {
        const auto value = node.value_exact<std::int64_t>();
        if (!value || *value < least || *value > most)
            throw wrong(node, fmt::format("this must be a whole number from {} to {}", least, most));
        return static_cast<std::size_t>(*value);
    }

    [[nodiscard]] Ticks seconds(const toml::node& node) const {
        constexpr double year = 365 * 24 * 3600;
        const double value = node.is_number() ? node.value_or(0.0) : 0.0;
        const bool fits = value > 0 && value <= year;  // Not so for nan.
        if (!fits) throw wrong(node, "this must be a number of seconds above 0, and at most a year");
        return std::max(Ticks(1), std::chrono::round<Ticks>(std::chrono::duration<double>(value)));
    }

    [[nodiscard]] std::string text(const toml::node& node) const {
        std::string value = TomlFile::text(node);
        if (value.find('\0') != npos) throw wrong(node, "this must not hold a NUL character");
        return value;
    }

    [[nodiscard]] std::string word(const toml::node& node) const {
        std::string value = text(node);
        if (value.empty()) throw wrong(node, "this must not be empty");
        return value;
    }

    [[nodiscard]] std::string path(const toml::node& node) const {
        return (config_.file.parent_path() / word(node)).lexically_normal().string();
    }

    [[nodiscard]] std::string strategy(const toml::node& node) const {
        std::string value = text(node);
        if (value != "full" && value != "assembly" && value != "smart")
            throw wrong(node,
                        fmt::format("there is no strategy {}. There are full, assembly and smart", value));
        return value;
    }

    using ReadText = std::string (ConfigReader::*)(const toml::node&) const;

    [[nodiscard]] std::vector<std::string> list(const toml::node& node, ReadText read) const {
        if (!node.is_array()) throw wrong(node, R"(this must be a list of strings, such as ["a", "b"])");
        std::vector<std::string> all;
        for (const toml::node& item : *node.as_array()) all.push_back((this->*read)(item));
        return all;
    }

    [[nodiscard]] std::vector<std::string> command(const toml::node& node) const {
        std::vector<std::string> words = list(node, &ConfigReader::text);
        if (words.empty() || words.front().empty()) throw wrong(node, "a command must start with a program");
        if (fs::path(words.front()).has_parent_path()) words.front() = path(node.as_array()->front());
        return words;
    }

    [[nodiscard]] std::vector<Field> traits(const toml::node& node) const {
        std::vector<Field> all;
        for (const auto& [name, value] : entries(node)) {
            const auto values =
                value->is_array() ? list(*value, &ConfigReader::text) : std::vector{text(*value)};
            for (const std::string& one : values) all.push_back({name, one});
        }
        return all;
    }

    [[nodiscard]] std::vector<Field> variables(const toml::node& node) const {
        std::vector<Field> all;
        for (const auto& [name, value] : entries(node)) {
            if (name.find('=') != npos || name.find('\0') != npos)
                throw wrong(*value, "the name of a variable must hold neither = nor a NUL character");
            all.push_back({name, text(*value)});
        }
        return all;
    }

    void take_run(const toml::node& node) {
        RunDefaults& run = config_.run;
        Keys keys(*this, node, "[run]");
        keys.take("targets", run.targets, &ConfigReader::list, &ConfigReader::path);
        keys.take("jobs", run.jobs, &ConfigReader::number, 1, 1024);
        keys.take("timeout", run.timeout, &ConfigReader::seconds);
        keys.take("strategy", run.strategy, &ConfigReader::strategy);
        keys.take("continue_on_failure", run.continue_on_failure, &ConfigReader::flag);
        keys.take("capture_output", run.capture_output, &ConfigReader::flag);
        keys.take("retries", run.retries, &ConfigReader::number, 0, 100);
        keys.take("in_place", run.in_place, &ConfigReader::flag);
        keys.take("min_memory_mb", run.min_memory_mb, &ConfigReader::number, 0, 1'000'000'000);
        keys.take("settings", run.settings, &ConfigReader::path);
        keys.take("configuration", run.configuration, &ConfigReader::word);
        keys.take("filter", run.filter, &ConfigReader::word);
        keys.refuse_others();
    }

    void take_unseen(const toml::node& node) {
        Keys keys(*this, node, "[affected]");
        keys.take("always", config_.unseen.always, &ConfigReader::list, &ConfigReader::word);
        keys.take("files", config_.unseen.files, &ConfigReader::list, &ConfigReader::path);
        keys.refuse_others();
    }

    void take_group(const std::string& name, const toml::node& node) {
        Group group{.name = name};
        Keys keys(*this, node, fmt::format("[group.{}]", name));
        keys.take("categories", group.categories, &ConfigReader::list, &ConfigReader::word);
        keys.take("traits", group.traits, &ConfigReader::traits);
        keys.take("names", group.names, &ConfigReader::list, &ConfigReader::word);
        keys.take("alone", group.alone, &ConfigReader::flag);
        keys.refuse_others();
        if (group.categories.empty() && group.traits.empty() && group.names.empty())
            throw wrong(node,
                        fmt::format("[group.{}] holds no test. Give it categories, traits or names", name));
        config_.groups.push_back(std::move(group));
    }

    void take_step(const std::string& name, const toml::node& node) {
        WorkflowStep step{.task = {.name = name}, .folder = config_.file.parent_path()};
        Keys keys(*this, node, fmt::format("[step.{}]", name));
        keys.take("needs", step.task.needs, &ConfigReader::list, &ConfigReader::word);
        keys.take("always", step.task.always, &ConfigReader::flag);
        keys.take("timeout", step.timeout, &ConfigReader::seconds);
        keys.take("command", step.command, &ConfigReader::command);
        keys.take("folder", step.folder, &ConfigReader::path);
        keys.take("env", step.env, &ConfigReader::variables);
        keys.take("tests", step.tests, &ConfigReader::flag);
        keys.take("targets", step.targets, &ConfigReader::list, &ConfigReader::path);
        keys.take("filter", step.filter, &ConfigReader::word);
        keys.take("categories", step.categories, &ConfigReader::list, &ConfigReader::word);
        keys.refuse_others();
        if (step.tests != step.command.empty())
            throw wrong(node, fmt::format("[step.{}] must have either a command or tests = true", name));
        const auto misplaced = step.tests ? std::vector<std::string_view>{"folder", "env"}
                                          : std::vector<std::string_view>{"targets", "filter", "categories"};
        for (const std::string_view key : misplaced) {
            if (const toml::node* value = table(node).get(key)) {
                throw wrong(*value, fmt::format("{} is only for a step with {}", key,
                                                step.tests ? "a command" : "tests = true"));
            }
        }
        config_.steps.push_back(std::move(step));
    }

    void take_steps(const toml::node& node) {
        const std::vector<Entry> steps = entries(node);
        for (const auto& [name, step] : steps) take_step(name, *step);
        try {
            run::order_of(config_.tasks());
        } catch (const run::BadWorkflow& error) {
            const toml::node& step = *steps.at(error.task()).second;
            const toml::node* needs = table(step).get("needs");
            throw wrong(needs != nullptr ? *needs : step, error.what());
        }
    }

    Config config_;
};

}  // namespace

bool Group::holds(const Test& test) const {
    const auto has = [&](std::string_view trait, std::string_view value) {
        return std::ranges::any_of(test.properties, [&](const Field& property) {
            return upper_cased(property.name) == upper_cased(trait) &&
                   upper_cased(property.value) == upper_cased(value);
        });
    };
    return std::ranges::any_of(categories, [&](const std::string& one) { return has("Category", one); }) ||
           std::ranges::any_of(traits, [&](const Field& trait) { return has(trait.name, trait.value); }) ||
           std::ranges::any_of(names,
                               [&](const std::string& part) { return contains(test.full_name, part); });
}

std::vector<run::Task> Config::tasks() const {
    std::vector<run::Task> all;
    all.reserve(steps.size());
    for (const WorkflowStep& one : steps) all.push_back(one.task);
    return all;
}

const WorkflowStep& Config::step(std::string_view name) const {
    const auto found =
        std::ranges::find_if(steps, [&](const WorkflowStep& one) { return one.task.name == name; });
    if (found == steps.end()) throw Error(fmt::format("{}: there is no step {}", file.string(), name));
    return *found;
}

Config read_config(const fs::path& file) {
    if (file.empty()) throw Error("the name of the configuration file is empty");
    return ConfigReader(file).config();
}

std::optional<fs::path> find_config(const fs::path& folder) {
    for (fs::path here = fs::weakly_canonical(fs::current_path() / folder);; here = here.parent_path()) {
        std::error_code ignored;
        if (fs::is_regular_file(here / "testtape.toml", ignored)) return here / "testtape.toml";
        if (!here.has_relative_path()) return std::nullopt;
    }
}

}  // namespace testtape
