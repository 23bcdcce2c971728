#include "live/dotnet/drivers/items.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/text.hpp"

namespace testtape {

std::string row_of(const Test& reported, const Test& found) {
    // A row that appears only at run time has the id of its test case, and a display name of its own.
    if (reported.name == found.name || reported.name.empty()) return {};
    const std::string own = title_of(found);
    const std::string title = title_of({.name = reported.name, .full_name = found.full_name});
    const std::string_view rest = std::string_view(title).substr(std::min(own.size(), title.size()));
    const bool extends = title.starts_with(own) && (rest.starts_with('(') || rest.starts_with(" ("));
    return extends ? title : fmt::format("{} ({})", own, reported.name);
}

run::Item item_of(Test& test, std::size_t number) {
    const std::string_view name = std::string_view(test.full_name).substr(0, test.full_name.find('('));
    const std::size_t dot = name.rfind('.');
    if (test.class_name.empty() && dot != npos) test.class_name = name.substr(0, dot);
    if (test.method_name.empty()) test.method_name = trim(name.substr(dot + 1));
    run::Item item{.test = test, .fixture = test.class_name, .twin = test.id};
    item.test.id = std::to_string(number);
    item.test.full_name = title_of(test);
    return item;
}

void add_marks(run::Suite& suite, const dotnet::AssemblyMarks& marks) {
    suite.remarks = marks.remarks();
    suite.sets_up_in_first_test =
        suite.framework == "mstest" && std::ranges::any_of(suite.remarks, [](const std::string& remark) {
            return contains(remark, "AssemblyInitialize") || contains(remark, "AssemblyCleanup");
        });
    for (run::Item& item : suite.items) {
        item.bonds = marks.bonds_of(item.test.class_name, item.test.method_name);
        if (!marks.is_explicit(item.test.class_name, item.test.method_name)) continue;
        item.test.state = RunState::on_request;
        item.lane = "explicit";
        item.withheld = "it is explicit, and is not asked for by itself";
    }
}

}  // namespace testtape
