#include "live/dotnet/build/build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "engine/support/files.hpp"
#include "engine/support/log.hpp"
#include "engine/support/slices.hpp"
#include "live/dotnet/projects.hpp"
#include "live/dotnet/run/output_folder.hpp"
#include "live/generations/generation.hpp"
#include "live/os/system.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

constexpr const char* binary_log = "build/inputs.binlog";

/// Any other, such as that for a log or a target, may ask for work that leaves nothing up to date.
bool only_sets_values(std::string_view word) {
    take_all(word, "-/");
    return is_one_of(upper_cased(before(word, ":")),
                     {"P", "PROPERTY", "M", "MAXCPUCOUNT", "NR", "NODEREUSE"});
}

std::set<std::string> outputs_of(const std::vector<std::string>& descriptions) {
    std::set<std::string> files;
    for (const std::string& text : descriptions) {
        const fs::path assembly = Description(text).path("TargetPath");
        files.insert(assembly.string());
        if (std::error_code ignored; !fs::exists(assembly, ignored)) continue;
        for (const fs::path& file : generations::built_files(plan_for(assembly)))
            files.insert((assembly.parent_path() / file).string());
    }
    return files;
}

}  // namespace

Build::Build(fs::path target, const DiscoverOptions& options, const Sdk& sdk, const TemporaryFolder& scratch)
    : target_(std::move(target)),
      project_(fs::absolute(target_).lexically_normal()),
      options_(&options),
      sdk_(&sdk),
      scratch_(scratch.path()) {}

std::vector<std::string> Build::carry_out(CommandLine command, const fs::path& found) {
    using enum BuildLedger::Need;
    open_ledger(command);
    const BuildLedger::Need need = ledger_ ? ledger_->need() : restore;
    if (ledger_ && need == nothing) {
        verbose("{} is up to date: none of its inputs has changed", target_.string());
        note_inputs(false);
        return ledger_->descriptions();
    }
    if (options_->progress)
        options_->progress((options_->no_build ? "reading " : "building ") + target_.string());
    if (need == compile) std::erase(command.arguments, "-restore");
    run(std::move(command), need == log);

    std::vector<std::string> descriptions;
    for (const auto& entry : fs::directory_iterator(found)) descriptions.push_back(contents_of(entry.path()));
    if (ledger_) ledger_->keep(descriptions, outputs_of(descriptions));
    return descriptions;
}

void Build::open_ledger(const CommandLine& command) {
    if (options_->state.empty() || !std::ranges::all_of(options_->switches, only_sets_values)) return;
    const std::string kind =
        fmt::format("{} {} {}", options_->configuration, options_->framework, options_->no_build);
    const std::string request = fmt::format("{} {}", sdk_->root().string(), command.arguments);
    ledger_.emplace(options_->state, project_, kind,
                    replaced(request, msbuild_literal(scratch_.string()), ""));
}

void Build::run(CommandLine command, bool is_logged) {
    const fs::path text_log = scratch_ / "build/log";
    const bool shows_log = !options_->verbosity.empty() && !options_->no_build && options_->warning;
    if (shows_log)
        command.arguments.push_back(
            fmt::format("-flp9:LogFile={};Verbosity={}", text_log.string(), options_->verbosity));
    if (is_logged)
        command.arguments.push_back(
            fmt::format("-bl:LogFile={};ProjectImports=None", (scratch_ / binary_log).string()));
    if (options_->keeps_server && !environment_if_set("DOTNET_CLI_USE_MSBUILD_SERVER"))
        command.variables["DOTNET_CLI_USE_MSBUILD_SERVER"] = "1";
    try {
        run_build(command, target_.string(), options_->build_limit,
                  options_->in_usual_place ? Child::Offspring::live_on : Child::Offspring::end);
    } catch (const Error&) {
        sdk_->require_version_for(project_.parent_path());
        note_inputs(is_logged);
        throw;
    }
    if (shows_log) std::ranges::for_each(lines_of(contents_of(text_log)), options_->warning);
    note_inputs(is_logged);
}

void Build::note_inputs(bool is_logged) {
    if (!ledger_) return;
    if (is_logged) ledger_->learn(BuildInputs::of(scratch_ / binary_log, project_, sdk_->root(), scratch_));
    if (options_->on_inputs) options_->on_inputs(ledger_->inputs().own);
}

}  // namespace testtape::dotnet
