#include "analyzers/run/early_end.hpp"

#include "schemas/followed_run.hpp"
#include "schemas/run.hpp"

namespace testtape::run {

std::optional<EarlyEnd> early_end_of(const SuiteLedger& suite) {
    for (const auto& [about, text] : suite.logs) {
        if (about == topic::planned_stop || about == topic::stop || about == topic::death)
            return EarlyEnd{text, about == topic::planned_stop, about == topic::death};
    }
    return std::nullopt;
}

bool is_listing(const SuiteLedger& suite) { return suite.fact(fact::request) == "discovery"; }

bool reports_late(const SuiteLedger& suite) { return suite.fact(fact::starts) == fact::late_starts; }

}  // namespace testtape::run
