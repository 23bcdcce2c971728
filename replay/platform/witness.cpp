#include "replay/platform/witness.hpp"

#include <algorithm>

#include "schemas/platform.hpp"
#include "schemas/vstest.hpp"

namespace testtape::platform {

std::string Sighting::title() const {
    const std::string& shown = name;
    const std::string& full = full_name;
    if (full.empty() || shown.starts_with(full)) return shown;
    if (full.ends_with(shown)) return full;
    const std::size_t method = full.rfind('.', full.find('(')) + 1;
    const std::string_view method_name = std::string_view(full).substr(method);
    const bool is_row = shown.starts_with(method_name) && shown.find_first_of("( <", 1) == method_name.size();
    return is_row ? full.substr(0, method) + shown : full;
}

std::optional<std::int64_t> StatedTotals::find(std::string_view name) const {
    const auto count = std::ranges::find(counts, name, &Count::name);
    return count != counts.end() ? std::optional(count->value) : std::nullopt;
}

const Stated* Witness::fact(std::string_view name) const { return facts.find(group::run, name); }

bool Witness::is_listing() const {
    const Stated* request = fact(fact::request);
    return is(vstest::discovery_kind) || is(kind::mtp_discovery) ||
           (request != nullptr && request->text == "discovery");
}

bool Witness::stands_apart() const {
    return unplaced == this || (is(kind::console) && fact(fact::build_failed) != nullptr);
}

bool Witness::is_log() const { return is(kind::vstest_log) || is(kind::mtp_log); }

bool Witness::is_result_file() const {
    return is(kind::trx) || is(kind::nunit2) || is(kind::nunit3) || is(kind::xunit) || is(kind::junit);
}

bool Witness::is_host_log() const {
    const Stated* process = fact(fact::process);
    return process != nullptr && process->text != "runner";
}

bool Witness::shows_reported() const { return !is(kind::nunit3) && !is(kind::command) && !is_host_log(); }

bool Witness::has_all_results() const {
    if (!damage.empty() || is(kind::command) || fact(fact::some_results) != nullptr) return false;
    if (is(kind::console)) {
        const StatedTotals* stated = summary();
        return stated != nullptr && stated->find(count::total) == std::ssize(results);
    }
    return !is_log() || (begin && end);
}

const StatedTotals* Witness::summary() const {
    if (!is(kind::console) && !is_log()) return nullptr;
    if (!totals.empty()) return &totals.back();
    return session_runs <= 1 && !session_totals.empty() ? &session_totals.back() : nullptr;
}

}  // namespace testtape::platform
