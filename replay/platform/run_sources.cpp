#include "replay/platform/run_sources.hpp"

#include <algorithm>

#include "engine/support/text.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

SourcedFact first_of(const RunSources& sources, const auto& statement_of) {
    for (const Record* record : sources.records) {
        if (const Stated* stated = statement_of(*record)) return {record, stated};
    }
    return {};
}

}  // namespace

SourcedFact RunSources::fact(std::string_view name) const {
    // What the command itself did counts before what a runner inside it says.
    const Stated* of_command = command != nullptr ? command->fact(name) : nullptr;
    if (of_command != nullptr && name == fact::exit_code) return {command, of_command};
    const SourcedFact said = first_of(*this, [&](const Record& record) { return record.fact(name); });
    return said ? said : SourcedFact{command, of_command};
}

SourcedFact RunSources::own_fact(std::string_view name) const {
    return first_of(*this, [&](const Record& record) { return own_fact_of(record, name); });
}

SourcedFact RunSources::version(std::string_view name) const {
    if (const SourcedFact own =
            first_of(*this, [&](const Record& record) { return own_fact_of(record, group::version, name); }))
        return own;
    // The assemblies of one command can have different adapters and frameworks.
    if (name != version::sdk && name != version::platform) return {};
    const SourcedFact shared =
        first_of(*this, [&](const Record& record) { return record.fact(group::version, name); });
    return shared || command == nullptr ? shared : SourcedFact{command, command->fact(group::version, name)};
}

SourcedFact RunSources::filter() const {
    const SourcedFact whole = whole_filter();
    return whole ? whole : first_of(*this, filter_of);
}

SourcedFact RunSources::whole_filter() const {
    return first_of(*this, [](const Record& record) {
        return record.fact(fact::filter_cut) == nullptr ? filter_of(record) : nullptr;
    });
}

std::string_view RunSources::assembly() const {
    const auto rank = [](std::string_view path) {
        const bool has_capitals =
            std::ranges::any_of(file_name(path), [](char c) { return c >= 'A' && c <= 'Z'; });
        return std::pair(has_capitals, path.size());
    };
    std::string_view best;
    for (const Record* record : records) {
        const Stated* named = assembly_of(*record);
        if (named != nullptr && rank(named->text) > rank(best)) best = named->text;
    }
    return best;
}

const Record* RunSources::settings() const {
    if (const SourcedFact effective = fact(fact::settings); effective.is("effective")) return effective.by;
    const auto any = std::ranges::find_if(records, [](const Record* w) { return !settings_of(*w).empty(); });
    return any != records.end() ? *any : nullptr;
}

const Record* RunSources::reporter() const {
    const auto rank = [](const Record* record) {
        const bool whole = has_all_results(*record);
        return std::pair(whole, whole ? 0 : record->results.size());
    };
    const Record* best = nullptr;
    for (const Record* record : records) {
        if (shows_reported(*record) && (best == nullptr || rank(record) > rank(best))) best = record;
    }
    return best;
}

bool RunSources::has_results() const {
    return std::ranges::any_of(records, [](const Record* record) {
        const auto any = [](const StatedTotals& totals) { return totals.find(count::total) > 0; };
        return !record->results.empty() || std::ranges::any_of(record->totals, any) ||
               std::ranges::any_of(session_totals(*record), any);
    });
}

bool RunSources::shows_request() const {
    if (!fact(fact::request)) return false;
    if (fact(fact::settings).is("effective")) return true;
    // A test application has settings only from an option or a variable.
    const SourcedFact line = fact(fact::command_line);
    return fact(fact::platform).is("mtp") && line && line.by != command &&
           !contains(line.text(), "--settings") && command != nullptr &&
           command->fact(group::environment, application_settings_variable) == nullptr;
}

}  // namespace testtape::platform
