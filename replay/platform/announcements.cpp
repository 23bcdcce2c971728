#include "replay/platform/announcements.hpp"

#include <algorithm>

#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

Fact of_run(std::string_view name, std::string_view value) {
    return {std::string(group::run), std::string(name), std::string(value)};
}

/// An assembly's version has a fourth number, which its package's lacks.
Announcement of_adapter(std::string_view framework, std::string_view text) {
    std::string_view number = take_all(text, "0123456789.");
    if (number.empty()) return {};
    if (std::ranges::count(number, '.') == 3) number = number.substr(0, number.rfind('.'));
    return {.facts = {of_run(fact::framework, framework),
                      {std::string(group::version), std::string(version::adapter), std::string(number)}}};
}

/// `discovered 9 of 10 NUnit test cases using Current Discovery mode, Non-Explicit run`
Announcement of_count(std::string_view text) {
    constexpr std::string_view digits = "0123456789";
    if (!skip(text, "discovered ") && !skip(text, "converted ")) return {};
    const std::string_view loaded = take_all(text, digits);
    if (!skip(text, " of ")) return {};
    const std::string_view matched = take_all(text, digits);
    if (loaded.empty() || matched.empty() || !skip(text, " NUnit test cases")) return {};
    Announcement count{.facts = {of_run(announced::matched, matched), of_run(announced::loaded, loaded),
                                 of_run(fact::framework, "nunit")}};
    if (skip(text, " using "))
        count.facts.push_back(of_run(announced::discovery_method, text.substr(0, text.find(' '))));
    return count;
}

Announcement of_start(std::string_view text) {
    const std::string_view scope = text.substr(0, text.find(' '));
    if (!skip(text, "all tests in ") && !skip(text, "selected tests in ")) return {};
    if (!text.ends_with(".dll") && !text.ends_with(".exe")) return {};
    return {text, {of_run(announced::scope, scope), of_run(fact::framework, "nunit")}};
}

}  // namespace

Announcement announcement_in(std::string_view message) {
    std::string_view text = trim(message);
    text = trim(text.substr(0, text.find('\n')));
    if (skip(text, "NUnit Adapter ")) return of_adapter("nunit", text);
    if (skip(text, "NUnit3TestExecutor ")) return of_count(text);
    if (skip(text, "Running ") || skip(text, "Debugging ")) return of_start(text);
    constexpr std::string_view thrown = "Exception thrown executing tests";
    if (contains(text, thrown) && text.find(thrown) > 0 && skip(text, "Exception ")) {
        const std::string_view type = text.substr(0, text.find(','));
        text = text.substr(text.find(thrown) + thrown.size());
        return {skip(text, " in ") ? text : "", {of_run(announced::gave_up, type)}};
    }
    skip(text, "Data collector 'Blame' message: ");
    if (text.starts_with("The specified inactivity time"))
        return {.facts = {of_run(announced::hung, text.substr(0, text.find(". ")))}};
    constexpr std::string_view xunit = "xUnit.net VSTest Adapter v";
    if (const auto at = text.find(xunit); at != std::string_view::npos && text.starts_with("[xUnit.net "))
        return of_adapter("xunit", text.substr(at + xunit.size()));
    return {};
}

}  // namespace testtape::platform
