#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/nunit/analyzer.hpp"
#include "cli/inputs.hpp"
#include "replay/run/ledger.hpp"

namespace testtape::cli {

/// The inputs and the flags of a command that puts a question to the model.
class Question {
public:
    /// `--filter` and `--select-from` are left out for a command that has a filter of its own.
    void declare(Arguments& arguments, bool with_request);

    Inputs& inputs() { return inputs_; }
    [[nodiscard]] const Inputs& inputs() const { return inputs_; }

    /// Throws Error for a flag's bad value.
    [[nodiscard]] nunit::Changes changes() const;

    /// Reads the inputs. The studies refer to this object.
    std::vector<nunit::Study> studies(const nunit::Changes& changes);

    /// The same, but inputs that have only runs of our own are no error.
    std::vector<nunit::Study> studies_if_any(const nunit::Changes& changes);

    /// Frees what was read. No study may be used afterwards.
    void forget_studies() { casebook_ = std::make_unique<nunit::Casebook>(); }

    /// Those that `run` made or `record` followed without a model, once the inputs are read.
    [[nodiscard]] Report own_runs() const;
    [[nodiscard]] const run::LedgerFold& ledger() const { return *ledger_; }

private:
    std::vector<nunit::Study> read(const nunit::Changes& changes, bool own_runs_suffice);

    Inputs inputs_;
    std::unique_ptr<nunit::Casebook> casebook_ = std::make_unique<nunit::Casebook>();
    std::shared_ptr<run::LedgerFold> ledger_ = std::make_shared<run::LedgerFold>();
    std::optional<std::string> adapter_;
    std::optional<std::string> framework_;
    std::optional<std::string> test_sdk_;
    std::optional<std::string> platform_;
    std::optional<std::string> settings_;
    std::optional<std::string> filter_;
    std::optional<std::string> select_from_;
    std::vector<std::string> values_;
};

/// Throws Error for a name that means no test, or several, and suggests near ones.
std::vector<std::string_view> tests_meant(std::string_view query, const std::vector<std::string_view>& names,
                                          std::size_t most);

}  // namespace testtape::cli
