#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "analyzers/analysis.hpp"
#include "engine/support/database.hpp"

namespace testtape {

/// An analysis that shows its recording and its report as the tables of schemas/query.sql.
class Tables final : public Analysis {
public:
    /// Throws Error at once if `query` cannot be run.
    Tables(std::vector<Analyzer> analyzers, std::string_view query);

    void append(const Event& event) override;

    /// Ends the recording. The statement must not outlive this object.
    Statement answer(const Report& report);

private:
    Database database_;
    std::string query_;
    std::optional<Statement>
        add_event_;  ///< Empty if the query has no use for events, which are the most rows.
};

}  // namespace testtape
