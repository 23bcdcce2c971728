#include "cli/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzers/reports/json_writer.hpp"
#include "engine/support/text.hpp"
#include "live/terminal.hpp"
#include "schemas/run.hpp"
#include "schemas/vstest.hpp"

namespace testtape::cli {
namespace {

/// Of a test that testtape has listed itself.
std::optional<std::string> own_field(const Test& test, std::string_view name) {
    const auto found = std::ranges::find(test.payload.fields, name, &Field::name);
    if (test.payload.type != run::test_payload || found == test.payload.fields.end()) return std::nullopt;
    return found->value;
}

Json described(const Test& test, const std::string& assembly, const std::string& provider) {
    Json categories = Json::array();
    Json traits = Json::array();
    for (const auto& [name, value] : test.properties) {
        if (name == vstest::category_property) {
            categories.push_back(value);
        } else {
            traits.push_back({{"name", name}, {"value", value}});
        }
    }
    const auto is = [&](RunState state) {
        return test.state == RunState::unstated ? Json() : Json(test.state == state);
    };
    Json json{{"assembly", assembly},
              {"provider", provider},
              {"id", test.id},
              {"name", test.full_name},
              {"display_name", test.name},
              {"categories", std::move(categories)},
              {"traits", std::move(traits)},
              {"explicit", is(RunState::on_request)},
              {"ignored", is(RunState::ignored)}};
    if (const auto file = own_field(test, run::field::file)) json["file"] = *file;
    if (const auto line = parse_integer(own_field(test, run::field::line).value_or(""))) json["line"] = *line;
    return json;
}

}  // namespace

SourceId TestListing::add_source(const Source& source) {
    if (tape_ != nullptr) tape_->add_source(source);
    return Catalog::add_source(source);
}

SessionId TestListing::add_session(const Session& session) {
    if (tape_ != nullptr) tape_->add_session(session);
    return Catalog::add_session(session);
}

RunId TestListing::add_run(const Run& run) {
    if (tape_ != nullptr) tape_->add_run(run);
    return Catalog::add_run(run);
}

void TestListing::append(const Event& event) {
    if (tape_ != nullptr) tape_->append(event);
    const RunId run = event.place.run;
    if (const auto* subject = std::get_if<Subject>(&event.body)) assemblies_.emplace(run, subject->name);
    if (const auto* fact = std::get_if<Fact>(&event.body);
        fact != nullptr && fact->group == run::group && fact->name == run::fact::framework)
        frameworks_.emplace(run, fact->value);
    if (const auto* found = std::get_if<TestFound>(&event.body)) take(event.place, found->test);
}

std::size_t TestListing::assemblies() const {
    std::set<std::string_view> distinct;
    for (const auto& [run, path] : assemblies_) distinct.insert(path);
    return distinct.size();
}

void TestListing::keep(const std::function<std::vector<bool>(const Part&)>& choose) {
    std::map<RunId, std::vector<Test>> by_run;
    for_each([&](RunId run, const Test& test) { by_run[run].push_back(test); });
    for (auto& [id, tests] : by_run) {
        if (session(runs().at(id - 1).session).provider == run::provider_id) continue;
        kept_[id] = choose({assemblies_.at(id), provider(id), frameworks_[id], std::move(tests)});
        tests_ -= static_cast<std::size_t>(std::ranges::count(kept_[id], false));
    }
}

void TestListing::for_each(const std::function<void(RunId, const Test&)>& take) const {
    std::map<RunId, std::size_t> places;
    cases_.replay([&](const Event& event) {
        const RunId run = event.place.run;
        const auto kept = kept_.find(run);
        if (kept == kept_.end() || kept->second.at(places[run]++))
            take(run, std::get<TestFound>(event.body).test);
    });
}

void TestListing::print_json() const {
    JsonWriter writer(print, 2);
    const Json tests = writer.later([this](const JsonWriter::Take& give) {
        for_each(
            [&](RunId run, const Test& test) { give(described(test, assemblies_.at(run), provider(run))); });
    });
    writer.write({{"format", 1}, {"tests", tests}});
    print("\n");
}

void TestListing::print_names() const {
    const bool terminal = prints_to_terminal();
    std::string text;
    std::size_t broken = 0;
    for_each([&](RunId /*run*/, const Test& test) {
        const std::string& name = test.full_name;
        const bool breaks = name.find_first_of("\r\n") != std::string::npos;
        broken += breaks ? 1 : 0;
        text += (terminal || breaks ? printable(name) : name) + "\n";
    });
    print(text);
    if (broken > 0) {
        tell(fmt::format("a line break is shown as an escape in {}. --json has exact names",
                         counted(broken, "name")));
    }
}

void TestListing::take(const Place& place, Test test) {
    if (test.type == run::unread_type || own_field(test, run::field::left_out)) return;
    if (test.full_name.empty()) test.full_name = test.name;
    // NUnit's own notes, such as _PID, are no traits.
    std::erase_if(test.properties, [](const Field& field) { return field.name.starts_with('_'); });
    if (const auto parent = suites_.find({place.run, test.parent_id}); parent != suites_.end()) {
        const Test& suite = parent->second;
        for (const Field& field : suite.properties) {
            if (std::ranges::count(test.properties, field) == 0) test.properties.push_back(field);
        }
        if (suite.state != RunState::runnable &&
            (test.state == RunState::runnable || suite.state != RunState::on_request)) {
            test.state = suite.state;
        }
    }
    if (test.suite) {
        suites_[{place.run, test.id}] = test;
    } else {
        cases_.append({place, TestFound{std::move(test)}});
        ++tests_;
    }
}

const std::string& TestListing::provider(RunId run) const {
    const std::string& own = session(runs().at(run - 1).session).provider;
    return own == run::provider_id ? frameworks_.at(run) : own;
}

}  // namespace testtape::cli
