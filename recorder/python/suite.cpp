#include "recorder/python/suite.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/text.hpp"
#include "recorder/python/projects.hpp"
#include "schemas/origin.hpp"
#include "schemas/python.hpp"
#include "schemas/run.hpp"

namespace testtape::python {
namespace {

Test test_of(const Node& node, const std::string& file) {
    Test test{.name = node.name,
              .full_name = node.id,
              .type = std::string(node.unread ? run::unread_type : ""),
              .class_name = node.class_name.empty() ? node.fixture : node.class_name,
              .method_name = node.unread ? "" : node.name.substr(0, node.name.find('[')),
              .state = node.skip ? RunState::ignored : RunState::runnable,
              .skip_reason = node.skip.value_or(""),
              .payload = {.type = std::string(run::test_payload), .version = 1}};
    for (const std::string& mark : node.marks) {
        Field property{std::string(mark_property), mark};
        if (std::ranges::count(test.properties, property) == 0)
            test.properties.push_back(std::move(property));
    }
    if (!file.empty()) test.payload.fields.push_back({std::string(run::field::file), file});
    if (!node.line.empty()) test.payload.fields.push_back({std::string(run::field::line), node.line});
    for (const std::string& name : node.defines)
        test.payload.fields.push_back({std::string(run::field::defines), name});
    test.payload.fields.insert(test.payload.fields.end(), node.for_filters.begin(), node.for_filters.end());
    return test;
}

}  // namespace

run::Suite suite_of(Listing listing, const std::string& project) {
    run::Suite suite{.path = project,
                     .framework = std::move(listing.framework),
                     .platform = std::string(platform),
                     .queue = std::string(platform),
                     .ordering = run::Ordering::asked,
                     .errors = std::move(listing.errors)};
    if (suite.framework == "django") {
        suite.ordering = run::Ordering::listed;
        suite.one_leg_only = "Django puts the tests in an order of its own, and has its own  -- --shuffle";
    }
    std::string packages;
    for (const auto& [name, version] : listing.packages) packages += origin::row(name, version);
    for (const auto& [name, value] : {std::pair(version_fact, listing.version),
                                      {standing_fact, filter_text(listing.standing)},
                                      {origin::packages, packages}}) {
        if (!value.empty())
            suite.statements.emplace_back(Fact{std::string(run::group), std::string(name), value});
    }
    for (const Declared& claim : listing.declared) suite.statements.emplace_back(claim.event());
    if (!listing.totals.empty()) suite.statements.emplace_back(Totals{std::move(listing.totals)});
    suite.items.reserve(listing.nodes.size());
    TextMap<std::string> files;
    TextMap<std::vector<std::size_t>> namesakes;
    for (Node& node : listing.nodes) {
        const auto [file, is_new] = files.try_emplace(node.file);
        if (is_new) file->second = shown_path(node.file);
        std::vector<std::size_t>& same = namesakes[node.id];
        same.push_back(suite.items.size());
        run::Item& item = suite.items.emplace_back();
        item.test = test_of(node, file->second);
        item.fixture = node.fixture.empty() ? node.id : node.fixture;
        item.left_out = std::move(node.left_out);
        item.withheld = std::move(node.withheld);
        item.bonds = {.tie = node.tie, .sequence = node.ordered ? node.tie : "", .block = node.tie};
        item.test.id = fmt::format("{}{}{}", project, project_separator, node.id);
        if (same.size() == 1) continue;
        // A host tells them apart only by their order.
        item.test.id += fmt::format(" #{}", same.size());
        item.twin = suite.items[same.front()].twin = node.id;
    }
    return suite;
}

Node node_named(const std::string& id) {
    const std::string_view head = std::string_view(id).substr(0, id.find_first_of("[ "));
    const std::string_view separator = contains(head, "::") ? "::" : ".";
    const std::size_t cut = head.rfind(separator);
    if (cut == npos) return {.id = id, .name = id};
    return {.id = id, .name = id.substr(cut + separator.size()), .fixture = id.substr(0, cut)};
}

std::string filter_text(const std::vector<Field>& filters) {
    std::string text;
    for (const auto& [option, value] : filters)
        text += fmt::format("{}{} \"{}\"", text.empty() ? "" : " ", option, value);
    return text;
}

std::string scope_text(const std::vector<std::string>& names) {
    return names.empty() ? "" : fmt::format("\"{}\"", fmt::join(names, "\", \""));
}

}  // namespace testtape::python
