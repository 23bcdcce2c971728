#include "live/dotnet/run/test_command.hpp"

#include <fmt/format.h>

#include "engine/contracts/catalog.hpp"
#include "engine/support/slices.hpp"
#include "live/excerpt.hpp"
#include "live/orders.hpp"
#include "recorder/intake.hpp"
#include "recorder/results/formats.hpp"
#include "schemas/platform.hpp"

namespace testtape::dotnet {
namespace {

class TrxResults final : public Catalog {
public:
    explicit TrxResults(const Harness::Listener& listener) : listener_(&listener) {}

    void append(const Event& event) override {
        if (const auto* log = std::get_if<Log>(&event.body);
            log != nullptr && log->topic == platform::topic::error)
            answer.notices.push_back({Severity::error, log->text});
        const auto* finished = std::get_if<TestFinished>(&event.body);
        if (finished == nullptr || finished->test.suite) return;
        has_failure |= finished->result.outcome == Outcome::failed;
        listener_->test(finished->test, std::nullopt);
        listener_->test(finished->test, finished->result);
    }

    vstest::Answer answer;
    bool has_failure = false;

private:
    const Harness::Listener* listener_;
};

/// MSBuild's errors, or else the last lines.
std::string last_words_in(const std::string& output) {
    constexpr std::size_t few = 5;
    const std::vector<std::string> lines = lines_of(output);
    std::vector<std::string> errors;
    for (const std::string& line : lines) {
        if (contains(line, ": error "))
            errors.emplace_back(before(after(after(line, ": error "), ": "), " ["));
    }
    return errors.empty() ? excerpt(std::span(lines).last(std::min(lines.size(), few))) : excerpt(errors);
}

}  // namespace

std::string coverage_lines_in(std::string_view output) {
    std::string text;
    for (const std::string& line : lines_of(output)) {
        if (line.starts_with("Generating report") || line.starts_with("+-") || line.starts_with("| "))
            text += OrderGuard().defused(printable(line)) + '\n';
    }
    return text;
}

vstest::Answer run_test_command(const CommandLine& command, const std::filesystem::path& trx,
                                const Harness::Listener& listener, const std::stop_token& stop,
                                std::string& output) {
    Child child(command);
    std::optional<int> exit_code;
    while (!exit_code) {
        if (stop.stop_requested()) return {.end = vstest::Answer::End::timed_out};
        exit_code = child.wait(wait_slice);
    }
    output = child.output();
    TrxResults results(listener);
    if (std::filesystem::exists(trx)) Intake({results::trx_format()}, results).read(trx.string());
    results.answer.notices.push_back({Severity::note, output});
    if (exit_code != 0 && !results.has_failure) {
        results.answer.notices.push_back({Severity::error, fmt::format("dotnet test exited with code {}: {}",
                                                                       *exit_code, last_words_in(output))});
    }
    return std::move(results.answer);
}

}  // namespace testtape::dotnet
