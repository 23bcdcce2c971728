#include "cli/question.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyzers/run/analyzer.hpp"
#include "analyzers/test_story.hpp"
#include "cli/console.hpp"
#include "cli/providers.hpp"
#include "engine/support/relay.hpp"
#include "engine/support/text.hpp"
#include "recorder/input/lines.hpp"
#include "recorder/intake.hpp"

namespace testtape::cli {
namespace {

nunit::Settings settings_in(const std::string& file) {
    nunit::Casebook casebook;
    Intake(formats(), casebook).read(file);
    if (casebook.settings().size() != 1) throw Error(fmt::format("{}: it is not one runsettings file", file));
    std::vector<std::string> notices;
    static_cast<void>(casebook.bind(notices));
    for (const std::string& notice : notices) tell(notice);
    const nunit::Settings& settings = *casebook.settings().front();
    for (const std::string_view path : {nunit::setting::where, nunit::setting::filter_string}) {
        const Stated* filter = settings.values.find(path);
        try {
            if (filter != nullptr) nunit::setting_named(fmt::format("{}={}", path, filter->text));
        } catch (const Error& error) {
            throw Error(fmt::format("{}: line {}: {}", file, filter->line, error.what()));
        }
    }
    return settings;
}

/// A selection can be of several assemblies, and the platform gives each its own tests.
std::vector<nunit::Changes> shared_out(const nunit::Changes& changes,
                                       const std::vector<nunit::Dossier>& dossiers) {
    std::vector<nunit::Changes> shares(dossiers.size(), changes);
    if (!changes.selected || dossiers.size() < 2) return shares;
    TextMap<std::vector<std::size_t>> owners;
    for (std::size_t i = 0; i < dossiers.size(); ++i) {
        shares[i].selected->clear();
        for (const auto& node :
             (dossiers[i].listing != nullptr ? dossiers[i].listing : dossiers[i].trace)->tree.nodes()) {
            if (auto& own = owners[node.full_name]; own.empty() || own.back() != i) own.push_back(i);
        }
    }
    for (const std::string& name : *changes.selected) {
        const auto own = owners.find(name);
        for (const std::size_t i : own != owners.end() ? own->second : std::vector<std::size_t>{0})
            shares[i].selected->push_back(name);
    }
    return shares;
}

}  // namespace

void Question::declare(Arguments& arguments, bool with_request) {
    if (with_request) {
        arguments.option("--filter", filter_, "Predict a run with this filter, as for dotnet test");
        arguments.option("--select-from", select_from_,
                         "Predict a run of the tests in this file, one full name a line");
    }
    arguments.option("--adapter", adapter_, "The version of NUnit3TestAdapter");
    arguments.option("--framework", framework_, "The version of NUnit");
    arguments.option("--test-sdk", test_sdk_,
                     "The version of Microsoft.NET.Test.Sdk; before 18.8 unless given");
    arguments.option("--platform", platform_, "The test platform; vstest unless given");
    arguments.suggest("--platform", {"vstest", "mtp"});
    arguments.option("--settings", settings_, "A runsettings file, in place of the run's");
    arguments.repeated("--set", values_, "A setting, as in NUnit.ExplicitMode=None; may be repeated");
    inputs_.declare_target_options(arguments);
}

nunit::Changes Question::changes() const {
    nunit::Changes changes;
    if (filter_) changes.filter = nunit::filter_named(*filter_);
    if (adapter_) changes.adapter = nunit::adapter_named(*adapter_);
    if (adapter_ && changes.adapter->version != nunit::version_named(*adapter_)) {
        tell(fmt::format("adapter {} is not known, and is taken to behave as {}", *adapter_,
                         changes.adapter->version.text()));
    }
    if (framework_) changes.framework = nunit::version_named(*framework_);
    if (test_sdk_) changes.test_sdk = nunit::version_named(*test_sdk_);
    if (platform_) changes.testing_platform = nunit::is_testing_platform(*platform_);
    if (settings_) changes.settings = settings_in(*settings_);
    for (const std::string& value : values_) {
        const std::string& path = changes.values.emplace_back(nunit::setting_named(value)).name;
        if (nunit::known_setting(path).empty())
            tell(fmt::format("the model has no setting {}, and takes the tests as they are in the input",
                             path));
    }
    if (select_from_) changes.selected = read_lines(*select_from_);
    if (select_from_ && changes.selected->empty())
        throw Error(fmt::format("{}: it names no test", *select_from_));
    if (filter_ && select_from_ && changes.testing_platform != true) {
        throw Error("VSTest gives no filter to a run of selected tests. Give --filter or --select-from");
    }
    return changes;
}

std::vector<nunit::Study> Question::studies(const nunit::Changes& changes) { return read(changes, false); }

std::vector<nunit::Study> Question::studies_if_any(const nunit::Changes& changes) {
    return read(changes, !changes.any());
}

Report Question::own_runs() const {
    Report report;
    run::add_runs(ledger_, report);
    return report;
}

std::vector<nunit::Study> Question::read(const nunit::Changes& changes, bool own_runs_suffice) {
    inputs_.use_for_discovery(settings_.value_or(""), changes.values);
    Relay both(*casebook_, [&](const Event& event) { ledger_->take(event, *casebook_); });
    inputs_.read_into(both);
    std::vector<std::string> notices;
    const auto& dossiers = casebook_->bind(notices).dumps();
    if (dossiers.empty() && (!own_runs_suffice || ledger_->suites().empty())) {
        throw Error(
            "there is no tree of NUnit tests in the inputs, and only the NUnit adapter is modelled. For "
            "NUnit, add "
            "a dump or name the project");
    }
    const auto shares = shared_out(changes, dossiers);
    std::vector<nunit::Study> all;
    for (std::size_t i = 0; i < dossiers.size(); ++i) {
        if (!shares[i].selected || !shares[i].selected->empty())
            all.push_back(nunit::study(dossiers[i], shares[i], notices));
    }
    for (const std::string& notice : notices) tell(notice);
    return all;
}

std::vector<std::string_view> tests_meant(std::string_view query, const std::vector<std::string_view>& names,
                                          std::size_t most) {
    auto meant = names_meant(query, names);
    if (meant.empty()) {
        const auto near = names_near(query, names);
        throw Error(
            fmt::format("no test has {} in its name{}", query,
                        near.empty() ? "" : fmt::format(". Did you mean {}?", fmt::join(near, " or "))));
    }
    if (meant.size() <= most) return meant;
    const std::size_t count = meant.size();
    meant.resize(std::min<std::size_t>(count, 4));
    throw Error(fmt::format("{} is in {} names, such as {}. Give more of the name", query, grouped(count),
                            fmt::join(meant, " and ")));
}

}  // namespace testtape::cli
