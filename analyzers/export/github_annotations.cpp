#include <fmt/format.h>

#include <algorithm>

#include "analyzers/export/github.hpp"
#include "analyzers/export/markup.hpp"
#include "analyzers/failure/trail.hpp"
#include "engine/support/text.hpp"

// ::error file=src/CartTests.cs,line=7,title=Shop.CartTests.Adds::Expected: 2%0A  But was: 3

namespace testtape::exports {
namespace {

// The runner keeps ten annotations of each level for a step, and 4,096 UTF-16 units of a message.
constexpr std::size_t most_annotations = 10;
constexpr std::size_t longest_message = 2000;
constexpr std::size_t longest_title = 120;

std::string as_command_data(std::string_view text, std::size_t characters) {
    return replaced(replaced(shortened(printable_lines(text), characters), "%", "%25"), "\n", "%0A");
}

std::string as_command_property(std::string_view text, std::size_t characters) {
    return replaced(replaced(as_command_data(text, characters), ":", "%3A"), ",", "%2C");
}

/// The annotations of one level. If there are too many, the last says so.
class Level {
public:
    explicit Level(std::string_view command) : command_(command) {}

    /// `make` gives the line, and is not called for one that would be left out.
    void add(const auto& make) {
        if (count_++ < most_annotations) lines_.push_back(make());
    }

    [[nodiscard]] std::string line(std::string_view title, std::string_view message,
                                   const failure::Frame& at = {}) const {
        std::string place;
        if (!at.file.empty()) place = fmt::format("file={},", as_command_property(at.file, npos));
        if (!at.file.empty() && at.line != 0) place += fmt::format("line={},", at.line);
        return fmt::format("::{} {}title={}::{}\n", command_, place,
                           as_command_property(title, longest_title),
                           as_command_data(trim(message), longest_message));
    }

    std::string take() && {
        if (count_ > lines_.size()) {
            lines_.resize(std::min(lines_.size(), most_annotations - 1));
            lines_.push_back(line("testtape", fmt::format("and {} more: see the job's summary",
                                                          grouped(count_ - lines_.size()))));
        }
        return fmt::to_string(fmt::join(lines_, ""));
    }

private:
    std::string_view command_;
    std::vector<std::string> lines_;
    std::size_t count_ = 0;
};

std::string line_of_test(const Level& level, const Row& row, const Attempt& attempt, std::string_view lead,
                         const failure::Checkout& checkout) {
    const std::string story = story_of(row, attempt, longest_message);
    return level.line(fmt::format("{}: {}", lead, row.name), story.empty() ? "it failed" : story,
                      mark_of(row, attempt, checkout));
}

}  // namespace

failure::Frame mark_of(const Row& row, const Attempt& attempt, const failure::Checkout& checkout) {
    if (row.step != nullptr) {
        if (const std::string& file = checkout.find(row.step->file, ""); !file.empty())
            return {file, row.step->line};
    }
    const failure::Trail trail = failure::trail_of(row.name, attempt.stack_trace, row.declared, checkout);
    return trail.at_hand ? *trail.test() : failure::Frame();
}

void for_each_failure(const Results& results, const std::function<void(const Suite&, const Row&)>& take) {
    for (const bool unreported : {true, false}) {
        for (const Suite& suite : results.suites) {
            suite.for_each([&](const Row& row) {
                if (row.status == Status::failed && row.unreported == unreported) take(suite, row);
            });
        }
    }
}

std::string story_of(const Row& row, const Attempt& attempt, std::size_t characters) {
    std::string story = row.step != nullptr ? fmt::format("step: {}\n", row.step->text) : "";
    // A long message must leave room for the stack.
    story += shortened(printable_lines(trim(attempt.message)), characters * 3 / 4);
    story += '\n' + printable_lines(attempt.stack_trace);
    return shortened(trim(story), characters);
}

std::string as_annotations(const Results& results, const failure::Checkout& checkout) {
    std::array levels = {Level("notice"), Level("warning"), Level("error")};  // By severity.
    auto& [notices, warnings, errors] = levels;
    std::vector<std::pair<const Suite*, const Finding*>> findings;
    for (const Suite& suite : results.suites) {
        for (const Finding& finding : suite.diagnosis().findings) {
            if (finding.follows.empty() && finding.code != "flaky") findings.emplace_back(&suite, &finding);
        }
    }
    const auto add_finding = [&](const Suite& suite, const Finding& finding) {
        Level& level = levels.at(static_cast<std::size_t>(finding.severity));
        level.add([&] {
            return level.line(fmt::format("{}: {}", finding.code, suite.name()),
                              finding.message + '\n' + details_of(finding));
        });
    };
    // However many runs share a fault, half of the places are left to the tests.
    std::ranges::stable_sort(findings, std::greater(),
                             [](const auto& each) { return each.second->severity; });
    const std::size_t early = std::min(findings.size(), most_annotations / 2);
    for (const auto& [suite, finding] : std::span(findings).first(early)) add_finding(*suite, *finding);
    for_each_failure(results, [&, &level = errors](const Suite& /*suite*/, const Row& row) {
        level.add([&] {
            return line_of_test(level, row, row.last,
                                row.unreported ? "Failed, and never reported" : "Failed", checkout);
        });
    });
    for (const auto& [suite, finding] : std::span(findings).subspan(early)) add_finding(*suite, *finding);
    for (const Suite& suite : results.suites) {
        suite.for_each([&, &level = warnings](const Row& row) {
            if (row.is_flaky())
                level.add([&] { return line_of_test(level, row, *row.first_failure, "Flaky", checkout); });
        });
    }
    return std::move(errors).take() + std::move(warnings).take() + std::move(notices).take();
}

}  // namespace testtape::exports
