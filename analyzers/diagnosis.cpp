#include "analyzers/diagnosis.hpp"

#include <algorithm>

namespace testtape {

void Diagnosis::settle(std::string_view code) {
    std::erase_if(undetermined, [&](const Undetermined& open) { return open.code == code; });
}

Finding* Diagnosis::find(std::string_view code) {
    const auto found = std::ranges::find(findings, code, &Finding::code);
    return found != findings.end() ? &*found : nullptr;
}

std::string_view name_of(Severity severity) {
    switch (severity) {
        case Severity::error: return "error";
        case Severity::warning: return "warning";
        case Severity::note: break;
    }
    return "note";
}

std::string_view name_of(Known known) {
    switch (known) {
        case Known::inferred: return "inferred";
        case Known::predicted: return "predicted";
        case Known::recorded: break;
    }
    return "recorded";
}

std::string_view name_of(Outcome outcome) {
    switch (outcome) {
        case Outcome::passed: return "passed";
        case Outcome::failed: return "failed";
        case Outcome::skipped: return "skipped";
        case Outcome::not_run: return "not-run";
        case Outcome::other: break;
    }
    return "other";
}

}  // namespace testtape
