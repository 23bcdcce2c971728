#include "replay/platform/account.hpp"

#include <algorithm>

#include "engine/support/text.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

Said first_of(const Account& account, const auto& statement_of) {
    for (const Witness* witness : account.witnesses) {
        if (const Stated* stated = statement_of(*witness)) return {witness, stated};
    }
    return {};
}

const Stated* filter_of(const Witness& witness) { return witness.filter ? &*witness.filter : nullptr; }

}  // namespace

Said Account::fact(std::string_view name) const {
    // What the command itself did counts before what a runner inside it says.
    const Stated* of_command = command != nullptr ? command->fact(name) : nullptr;
    if (of_command != nullptr && name == fact::exit_code) return {command, of_command};
    const Said said = first_of(*this, [&](const Witness& witness) { return witness.fact(name); });
    return said ? said : Said{command, of_command};
}

Said Account::own_fact(std::string_view name) const {
    return first_of(*this, [&](const Witness& witness) { return witness.own_facts.find(group::run, name); });
}

Said Account::version(std::string_view name) const {
    const auto in = [&](const Statements& facts) { return facts.find(group::version, name); };
    if (const Said own = first_of(*this, [&](const Witness& witness) { return in(witness.own_facts); }))
        return own;
    // The assemblies of one command can have different adapters and frameworks.
    if (name != version::sdk && name != version::platform) return {};
    const Said shared = first_of(*this, [&](const Witness& witness) { return in(witness.facts); });
    return shared || command == nullptr ? shared : Said{command, in(command->facts)};
}

Said Account::filter() const {
    const Said whole = whole_filter();
    return whole ? whole : first_of(*this, filter_of);
}

Said Account::whole_filter() const {
    return first_of(*this, [](const Witness& witness) {
        return witness.fact(fact::filter_cut) == nullptr ? filter_of(witness) : nullptr;
    });
}

std::string_view Account::assembly() const {
    const auto rank = [](std::string_view path) {
        const bool has_capitals =
            std::ranges::any_of(file_name(path), [](char c) { return c >= 'A' && c <= 'Z'; });
        return std::pair(has_capitals, path.size());
    };
    std::string_view best;
    for (const Witness* witness : witnesses) {
        if (witness->assembly && rank(witness->assembly->text) > rank(best)) best = witness->assembly->text;
    }
    return best;
}

const Witness* Account::settings() const {
    if (const Said effective = fact(fact::settings); effective.is("effective")) return effective.by;
    const auto any = std::ranges::find_if(witnesses, [](const Witness* w) { return !w->settings.empty(); });
    return any != witnesses.end() ? *any : nullptr;
}

const Witness* Account::reporter() const {
    const auto rank = [](const Witness* witness) {
        const bool whole = witness->has_all_results();
        return std::pair(whole, whole ? 0 : witness->results.size());
    };
    const Witness* best = nullptr;
    for (const Witness* witness : witnesses) {
        if (witness->shows_reported() && (best == nullptr || rank(witness) > rank(best))) best = witness;
    }
    return best;
}

bool Account::has_results() const {
    return std::ranges::any_of(witnesses, [](const Witness* witness) {
        const auto any = [](const StatedTotals& totals) { return totals.find(count::total) > 0; };
        return !witness->results.empty() || std::ranges::any_of(witness->totals, any) ||
               std::ranges::any_of(witness->session_totals, any);
    });
}

bool Account::shows_request() const {
    if (!fact(fact::request)) return false;
    if (fact(fact::settings).is("effective")) return true;
    // A test application has settings only from an option or a variable.
    const Said line = fact(fact::command_line);
    return fact(fact::platform).is("mtp") && line && line.by != command &&
           !contains(line.text(), "--settings") && command != nullptr &&
           command->facts.find(group::environment, application_settings_variable) == nullptr;
}

}  // namespace testtape::platform
