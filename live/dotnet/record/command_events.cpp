#include "live/dotnet/record/command_events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <span>
#include <utility>

#include "engine/support/text.hpp"
#include "live/dotnet/record/workspace.hpp"
#include "live/os/system.hpp"
#include "recorder/secrets/arguments.hpp"
#include "schemas/platform.hpp"

namespace testtape::dotnet {
namespace {

/// They choose tests, settings or the exit code.
constexpr std::array telling_variables = {"VSTestTestCaseFilter", "VSTestSetting", "RunSettingsFilePath",
                                          "TESTINGPLATFORM_VSTESTBRIDGE_RUNSETTINGS_FILE",
                                          "TESTINGPLATFORM_EXITCODE_IGNORE"};

/// Where the name and the value of a variable are in a word.
struct Assignment {
    std::size_t name = 0;
    std::size_t value = 0;
};

std::optional<Assignment> assignment_at(std::string_view word, std::size_t start) {
    const auto sign = word.find('=', start);
    if (sign == std::string_view::npos || sign == start) return std::nullopt;
    const auto in_a_name = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == ':' || c == '.';
    };
    if (!std::ranges::all_of(word.substr(start, sign - start), in_a_name)) return std::nullopt;
    return Assignment{start, sign + 1};
}

std::optional<Assignment> assignment_in(const CommandLine& command, std::size_t index) {
    const auto& words = command.arguments;
    const std::string_view word = words[index];
    for (const std::string_view option : {"-e", "--environment", "/e"}) {
        if (index > 0 && equal_ignoring_case(words[index - 1], option)) return assignment_at(word, 0);
        if (word.size() > option.size() && equal_ignoring_case(word.substr(0, option.size()), option) &&
            contains(":=", word.substr(option.size(), 1))) {
            return assignment_at(word, option.size() + 1);
        }
    }
    constexpr std::string_view setting = "RunConfiguration.EnvironmentVariables.";
    if (word.starts_with(setting)) return assignment_at(word, setting.size());

    const auto is_for_env = [](const std::string& one) { return one.starts_with('-') || contains(one, "="); };
    const bool of_env =
        command.program.filename() == "env" && std::ranges::all_of(std::span(words).first(index), is_for_env);
    return of_env ? assignment_at(word, 0) : std::nullopt;
}

}  // namespace

CommandEvents::CommandEvents(const CommandLine& command, EventSink& sink) : sink_(&sink) {
    const SourceId source =
        sink.add_source({.name = "(command)", .kind = std::string(platform::kind::command)});
    place_ = {.session = sink.add_session({source, std::string(platform::provider_id)}), .time = now()};

    std::vector<std::string> words = secrets::note_command(command);
    for (std::size_t i = 0; i < words.size(); ++i) {
        state(platform::group::argument, std::to_string(i), words[i]);
        words[i] = shell_quoted(words[i]);
    }
    state(platform::group::run, platform::fact::command_line, fmt::to_string(fmt::join(words, " ")));
    std::error_code ignored;
    state(platform::group::run, platform::fact::folder, std::filesystem::current_path(ignored).string());
    for (const char* name : telling_variables) {
        if (std::string value = environment(name); !value.empty())
            state(platform::group::environment, name, std::move(value));
    }
    sink.append({place_, Step{.name = std::string(platform::run_step), .edge = Edge::begin}});
}

void CommandEvents::state_sdk(const std::string& version) {
    if (version.empty() || std::exchange(sdk_, version) == version) return;
    state(platform::group::version, platform::version::sdk, version);
}

void CommandEvents::state_origin(std::vector<Field> facts) {
    for (auto& [name, value] : facts) {
        if (!value.empty()) state(platform::group::run, name, std::move(value));
    }
}

void CommandEvents::state_build_error(std::string error) {
    if (!error.empty()) state(platform::group::run, platform::fact::build_failed, std::move(error));
}

void CommandEvents::end(const Ending& ending, Instant time) {
    place_.time = time;

    if (ending.stopped_by != 0) {
        sink_->append(
            {place_, Cancellation{std::string(platform::topic::information),
                                  fmt::format("the command was sent signal {}", ending.stopped_by)}});
    }
    state(platform::group::run, platform::fact::exit_code, std::to_string(ending.exit_code));
    if (ending.signal != 0)
        state(platform::group::run, platform::fact::signal, std::to_string(ending.signal));
    sink_->append({place_, Step{.name = std::string(platform::run_step), .edge = Edge::end}});
}

void CommandEvents::state(std::string_view group, std::string_view name, std::string value) {
    sink_->append({place_, Fact{std::string(group), std::string(name), std::move(value)}});
}

Variables variables_set_by(const CommandLine& command) {
    Variables variables;
    for (std::size_t i = 0; i < command.arguments.size(); ++i) {
        const std::string& word = command.arguments[i];
        if (const auto set = assignment_in(command, i))
            variables[word.substr(set->name, set->value - set->name - 1)] = word.substr(set->value);
    }
    return variables;
}

}  // namespace testtape::dotnet
