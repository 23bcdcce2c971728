#include "live/dotnet/record/seen_assemblies.hpp"

#include <algorithm>
#include <utility>

#include "engine/support/text.hpp"
#include "live/os/conventions.hpp"
#include "recorder/mtp/arguments.hpp"
#include "schemas/nunit.hpp"
#include "schemas/platform.hpp"
#include "schemas/vstest.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

/// An application may name its launcher.
fs::path assembly_named(const std::string& name) {
    std::error_code ignored;
    const fs::path assembly = os::assembly_behind(name);
    return (fs::is_regular_file(assembly, ignored) ? assembly : fs::path(name)).lexically_normal();
}

void take(const Fact& fact, SeenAssembly& seen) {
    if (fact.group == nunit::group::package && fact.name == "RandomSeed") seen.seed = fact.value;
    seen.is_narrowed |=
        is_one_of(fact.name, {"NUnit.Where", "NUnit.PreFilter", "RunConfiguration.TestCaseFilter"});
    if (fact.group != platform::group::run) return;
    if (fact.name == platform::fact::platform) seen.by_application = fact.value == "mtp";
    if (fact.name == platform::fact::command_line) seen.arguments = fact.value;
    if (fact.name == platform::fact::request && fact.value == "discovery") seen.only_listed = true;
}

}  // namespace

std::optional<std::string> SeenAssembly::option(std::string_view name) const {
    const auto options = mtp::options_in(arguments);
    const auto found = std::ranges::find(options, name, &mtp::Option::name);
    return found != options.end() ? std::optional<std::string>(found->value) : std::nullopt;
}

SourceId SeenAssemblies::add_source(const Source& source) {
    sink_->add_source(source);
    return Catalog::add_source(source);
}

SessionId SeenAssemblies::add_session(const Session& session) {
    sink_->add_session(session);
    return Catalog::add_session(session);
}

RunId SeenAssemblies::add_run(const Run& run) {
    sink_->add_run(run);
    return Catalog::add_run(run);
}

void SeenAssemblies::append(const Event& event) {
    sink_->append(event);
    if (event.place.run == 0) return;
    SeenAssembly& seen = runs_[event.place.run];
    const auto* finished = std::get_if<TestFinished>(&event.body);
    seen.has_tests |=
        (finished != nullptr && !finished->test.suite && !finished->test.full_name.ends_with(".dll")) ||
        (seen.only_listed && std::holds_alternative<TestFound>(event.body));
    const auto* selection = std::get_if<Selection>(&event.body);
    seen.is_narrowed |= std::holds_alternative<TestRequested>(event.body) ||
                        (selection != nullptr && selection->language == platform::filter_string);
    seen.has_tree |= std::holds_alternative<TestFound>(event.body) &&
                     session(event.place.session).provider == nunit::provider_id;
    if (const auto* fact = std::get_if<Fact>(&event.body)) {
        take(*fact, seen);
    } else if (const auto* subject = std::get_if<Subject>(&event.body)) {
        if (!seen.path.empty() || !fs::path(subject->name).is_absolute()) return;
        seen.path = new_.emplace_back(assembly_named(subject->name));
        seen.source = session(event.place.session).source;
    } else if (const auto* opaque = std::get_if<Opaque>(&event.body)) {
        if (opaque->payload.type == vstest::runsettings_payload) seen.settings = opaque->payload.data;
    } else if (const auto* step = std::get_if<Step>(&event.body)) {
        if (step->name != platform::run_step) return;
        seen.began = true;
        seen.ended = step->edge == Edge::end;
    } else if (std::holds_alternative<TestStarted>(event.body)) {
        ++seen.running;
    } else if (std::holds_alternative<TestFinished>(event.body)) {
        --seen.running;
    }
}

std::vector<SeenAssembly> SeenAssemblies::all() const {
    std::vector<SeenAssembly> all;
    for (const auto& [run, seen] : runs_) {
        if (!seen.path.empty()) all.push_back(seen);
    }
    return all;
}

std::vector<fs::path> SeenAssemblies::take_new() { return std::exchange(new_, {}); }

}  // namespace testtape::dotnet
