#pragma once

#include <optional>
#include <string>
#include <vector>

#include "live/python/provider.hpp"
#include "live/run/provider.hpp"

namespace testtape {

class PythonProvider final : public RunProvider {
public:
    void declare(Flags& arguments) override;
    void declare_for_discovery(Flags& arguments);
    void limit_discovery(TimeLimit limit) { choices_.discovery_limit = limit; }
    void take_foreign(const std::vector<std::string>& words) override { choices_.arguments = words; }
    void complete(const RunDefaults& defaults) override;
    void adjust(run::Options& options) const override;

    [[nodiscard]] bool takes(const std::string& target) const override { return python::is_target(target); }
    [[nodiscard]] std::vector<std::string> targets_in(const std::filesystem::path& folder) const override;
    std::vector<run::OpenSuite> open(std::span<const std::string> targets, const run::Order& order) override;

    /// Lists the tests as a session of their own. False if some cannot be listed.
    bool discover(std::span<const std::string> targets, const std::optional<std::string>& filter,
                  EventSink& sink);

    [[nodiscard]] std::string first_flag() const override;
    void conclude(run::Journal& journal) override;
    std::string take_appendix() override;
    void tidy_up(const run::Order& /*order*/) override { provider_.reset(); }

private:
    python::Choices choices_;
    std::optional<std::string> port_;
    std::optional<python::Provider> provider_;
    std::string table_;
};

}  // namespace testtape
