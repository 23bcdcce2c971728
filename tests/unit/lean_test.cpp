// What keeps a large run small in memory, each against the plain form that it stands for.

#include <catch2/catch.hpp>
#include <map>

#include "analyzers/reports/json_writer.hpp"
#include "engine/store/namesakes.hpp"
#include "engine/support/text.hpp"
#include "engine/tape/spool.hpp"

#include "tests/unit/support.hpp"

namespace testtape::testing {
namespace {

TEST_CASE("A spool gives back its events, over several blocks and more than once", "[lean]") {
    Recording run;
    read_into(run, corpus_dump("6.3.1/A-kinds"));
    tape::Spool spool;
    std::vector<Event> given;
    for (const std::size_t count : {0U, 10U, 9000U}) {
        while (given.size() < count)
            spool.append(given.emplace_back(run.events[given.size() % run.events.size()]));
        std::vector<Event> replayed;
        spool.replay([&](Event& event) { replayed.push_back(std::move(event)); });
        CHECK((replayed == given));
    }
}

TEST_CASE("Two lists are joined by their keys", "[lean]") {
    using Indices = std::vector<std::size_t>;
    const std::vector<NameKey> left = {key_of("a"), key_of("b"), no_key, key_of("a")};
    const std::vector<NameKey> right = {key_of("a", key_of("b")), key_of("a"), no_key};
    std::multimap<Indices, Indices> joined;
    for_each_key(left, right, [&](Places in_left, Places in_right) {
        joined.emplace(Indices(in_left.begin(), in_left.end()), Indices(in_right.begin(), in_right.end()));
    });
    CHECK(joined == std::multimap<Indices, Indices>{{{0, 3}, {1}}, {{1}, {}}, {{}, {0}}});
}

TEST_CASE("JSON that is written an item at a time is the text of the whole", "[lean]") {
    const int indent = GENERATE(-1, 2);
    const Json items = Json::parse(R"([{"a": [1, {}], "b": "x\n"}, [], null])");
    const Json none = Json::array();
    std::string written;
    JsonWriter writer([&](std::string_view piece) { written += piece; }, indent);
    const auto document = [](const Json& many, const Json& empty) {
        return Json{{"runs", Json::array({Json{{"tests", many}, {"none", empty}}})},
                    {"last", Json::object()}};
    };
    writer.write(document(writer.later(items, std::identity()), writer.later(none, std::identity())));
    CHECK(trim(written) == trim(text_of(document(items, none), indent)));
}

}  // namespace
}  // namespace testtape::testing
