#include "analyzers/failure/text.hpp"

#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <vector>

#include "analyzers/export/markup.hpp"
#include "analyzers/reports/wording.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/slices.hpp"
#include "schemas/origin.hpp"

namespace testtape::failure {
namespace {

constexpr std::size_t widest_line = 240;

std::string in_style(fmt::text_style style, std::string_view text, Look look) {
    return look.colour ? fmt::format(style, "{}", text) : std::string(text);
}

std::string frames_text(const Account& account, const Checkout& checkout, Look look) {
    const Trail trail = account.trail(checkout);
    std::string text;
    for (const Frame& frame : trail.frames) {
        if (!look.whole && &frame != trail.first() && &frame != trail.test()) continue;
        text += fmt::format("  {} {}\n", &frame == trail.first() ? "at" : "from",
                            in_style(fg(fmt::terminal_color::cyan), printable(frame.place()), look));
        if (trail.at_hand) text += laid_out(checkout.source_of(frame, account.run_began), 6, 1);
    }
    return text;
}

std::string section(std::string_view title, std::string_view text, std::size_t most_lines, Look look) {
    if (trim(text).empty()) return {};
    return fmt::format("  {}\n{}", in_style(fmt::emphasis::faint, title, look),
                       laid_out(text, 6, most_lines));
}

}  // namespace

std::string Account::command() const {
    const std::size_t at = rerun.find(origin::any_test);
    if (at == npos) return {};
    // No tape has the values of variables and properties, since any may be a secret.
    const bool lacks_values = contains(rerun, "=...") || contains(rerun, "‹");
    return std::string(rerun).replace(at, origin::any_test.size(), " --test " + typable(printable(name))) +
           (lacks_values ? as_remark("put your values back in: testtape keeps none") : "");
}

std::string heading_of(const Account& account, Look look) {
    const auto colour = account.verdict.starts_with("FAILED")   ? fmt::terminal_color::red
                        : account.verdict.starts_with("PASSED") ? fmt::terminal_color::green
                                                                : fmt::terminal_color::yellow;
    std::string notes = account.suite.empty() ? "" : " · " + printable(account.suite);
    if (account.duration) notes += " · " + duration_text(*account.duration);
    const std::string name = printable(account.name);
    return fmt::format("{} {}{}\n", in_style(fmt::emphasis::bold | fg(colour), account.verdict, look),
                       in_style(fmt::emphasis::bold, look.whole ? name : shortened(name, widest_line), look),
                       notes.empty() ? "" : in_style(fmt::emphasis::faint, notes, look));
}

std::string as_text(const Account& account, const Checkout& checkout, Look look) {
    const auto limit = [&](std::size_t lines) { return look.whole ? npos : lines; };
    std::string details = frames_text(account, checkout, look);
    // A build without symbols leaves only the names of methods.
    if (look.whole || details.empty()) details += section("stack:", account.stack, limit(4), look);
    details += section("output:", account.output, limit(10), look);
    if (const std::string command = account.command(); !command.empty())
        details +=
            fmt::format("  {} {}\n", in_style(fmt::emphasis::faint, "rerun:", look), printable(command));
    const std::string message = laid_out(account.message, 2, limit(30));
    return heading_of(account, look) + message + (message.empty() || details.empty() ? "" : "\n") + details;
}

std::string laid_out(std::string_view text, std::size_t margin, std::size_t most_lines) {
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    text.remove_prefix(text.substr(0, text.find_first_not_of(blanks)).rfind('\n') + 1);
    const std::vector<std::string_view> lines = exports::every_line_of(text);
    std::size_t indent = npos;
    for (const std::string_view line : lines) indent = std::min(indent, line.find_first_not_of(' '));
    const std::size_t count =
        lines.size() - 1 > most_lines ? std::min(most_lines, lines.size()) : lines.size();
    std::string shown;
    for (const std::string_view line : std::span(lines).first(count)) {
        const std::string safe =
            trim(line).empty() ? ""
                               : std::string(margin, ' ') + exports::printable_lines(line.substr(indent));
        shown += (most_lines == npos ? safe : shortened(safe, widest_line)) + '\n';
    }
    if (count < lines.size())
        shown += fmt::format("{:{}}… and {} (testtape show TEST has all)\n", "", margin,
                             counted(lines.size() - count, "more line"));
    return shown;
}

}  // namespace testtape::failure
