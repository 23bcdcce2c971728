#include <catch2/catch.hpp>
#include <limits>
#include <random>

#include "engine/contracts/error.hpp"
#include "engine/tape/block_decoder.hpp"
#include "engine/tape/block_encoder.hpp"
#include "engine/tape/tape_reader.hpp"
#include "engine/tape/tape_writer.hpp"
#include "tests/unit/support.hpp"

namespace testtape::testing {
namespace {

using namespace std::string_literals;

std::string tape_of(const std::vector<Event>& events) {
    tape::TapeWriter writer;
    writer.add_run(
        {writer.add_session({writer.add_source({"a/b.log", "some-kind", "a"}), "any.provider/7"})});
    for (const Event& event : events) writer.append(event);
    return writer.close();
}

std::size_t read_tape(std::string_view image, Recording& recording) {
    std::uint32_t last_batch = 6;
    return tape::read_tape(image, recording, last_batch);
}

std::vector<Event> round_trip(const std::vector<Event>& events) {
    Recording read;
    REQUIRE(read_tape(tape_of(events), read) == 0);
    return read.events;
}

Test full_test() {
    return {.id = "0-1007",
            .parent_id = "0-1000",
            .name = "Rounds(\"é\")",
            .full_name = "Tax.Rates.Rounds(\"é\")",
            .suite = true,
            .type = "Method",
            .class_name = "Tax.Rates",
            .method_name = "Rounds",
            .state = RunState::ignored,
            .skip_reason = "not this year",
            .properties = {{"Category", "Fast"}, {"Category", ""}},
            .payload = {"vendor/node", 3, {{"seed", "007"}, {"flag", "yes"}}, "\0\xff raw"s}};
}

TEST_CASE("Every field of every kind of event survives a tape", "[tape]") {
    const Result result{.outcome = Outcome::failed,
                        .status = "Failed",
                        .label = "Error",
                        .restated = true,
                        .start = Instant(Ticks(17'000'000'000'000'001)),
                        .end = Instant(Ticks(17'000'000'000'050'002)),
                        .duration = Ticks(49'990),
                        .message = "expected 1",
                        .stack_trace = "at Rounds()",
                        .reason = "because",
                        .output = "line 1\nline 2",
                        .attachments = {{"shot", "/out/a.png", "image/png", "\x89PNG\0"s}, {}}};
    const std::vector<EventBody> bodies = {
        Log{"topic", "text"},
        TestRequested{full_test()},
        TestFound{full_test()},
        TestStarted{full_test()},
        TestFinished{full_test(), result},
        Subject{"role", "name"},
        Fact{"group", "name", "value"},
        Step{"name", Edge::end, "topic", "text"},
        Selection{"stage", "language", "text"},
        Output{"id", "name", "stream", "text"},
        Totals{{{"total", 3}, {"odd", -1}}},
        Cancellation{"topic", "text"},
        Diagnostic{Severity::warning, "code", "text"},
        Opaque{full_test().payload},
    };
    std::vector<Event> events;
    for (const EventBody& body : bodies) {
        CHECK(body.index() == events.size());
        events.push_back(
            {{1, 1, static_cast<std::uint32_t>(900 - events.size()), Instant(Ticks(5)), Ticks(7)}, body});
    }
    REQUIRE(events.size() == std::variant_size_v<EventBody>);
    events.push_back({{.session = 1}, TestFinished{}});
    CHECK(round_trip(events) == events);
}

TEST_CASE("Sources, sessions and runs survive a tape, with opaque ids", "[tape]") {
    Recording read;
    read.add_source({"earlier", "", ""});
    read_tape(tape_of({}), read);
    CHECK(read.sources().back() == Source{"a/b.log", "some-kind", "a", 7});
    CHECK(read.sessions() == std::vector<Session>{{2, "any.provider/7"}});
    CHECK(read.runs() == std::vector<Run>{{1}});
}

TEST_CASE("Odd ids, names and times survive across blocks", "[tape]") {
    constexpr auto most = std::numeric_limits<std::int64_t>::max();
    const std::vector<std::string> texts = {"",
                                            "0",
                                            "00",
                                            "007",
                                            "a0",
                                            "-1",
                                            "0-0",
                                            "1e5",
                                            "999999999999999999",
                                            "9999999999999999999999",
                                            "1000000000000000000000",
                                            "x\0y"s};
    const std::vector<std::int64_t> ticks = {0, 1, -1, most, -most - 1};
    std::mt19937 random(1);
    const auto pick = [&](const auto& values) { return values[random() % values.size()]; };
    std::vector<Event> events;
    for (int i = 0; i < 9000; ++i) {
        TestFinished finished{{.id = pick(texts),
                               .parent_id = pick(texts),
                               .name = pick(texts),
                               .full_name = pick(texts) + std::to_string(i)}};
        finished.test.payload.fields = {{pick(texts), pick(texts)}};
        if (i % 2 == 0) finished.result.start = Instant(Ticks(pick(ticks)));
        if (i % 3 == 0) finished.result.end = Instant(Ticks(pick(ticks)));
        if (i % 5 == 0) finished.result.duration = Ticks(pick(ticks));
        events.push_back({{1, static_cast<RunId>(i % 2), static_cast<std::uint32_t>(random())}, finished});
    }
    CHECK(round_trip(events) == events);
}

TEST_CASE("An event of a kind from a newer writer is skipped and counted", "[tape]") {
    const std::vector<Event> events = {
        {{1, 0, 1}, Log{"first", ""}}, {{1, 0, 2}, Totals{}}, {{1, 0, 3}, Log{"last", ""}}};
    tape::BlockEncoder encoder;
    for (const Event& event : events) encoder.add(event);
    std::string block(encoder.finish());
    const auto* kinds = reinterpret_cast<const char*>(schema::GetBlock(block.data())->kinds()->data());
    block.at(static_cast<std::size_t>(kinds - block.data()) + 1) = 99;

    std::vector<Event> read;
    CHECK(tape::decode_block(block, [&](Event& event) { read.push_back(event); }) == 1);
    CHECK(read == std::vector{events[0], events[2]});
}

TEST_CASE("A tape that is cut or has a flipped bit gives the same events or an error", "[tape]") {
    const std::vector<Event> events = {{{1, 1, 4}, TestFound{full_test()}},
                                       {{1, 0, 5}, Log{"topic", "text"}}};
    const std::string whole = tape_of(events);
    int refused = 0;
    const auto attempt = [&](const std::string& bytes) {
        Recording read;
        try {
            read_tape(bytes, read);
            CHECK(read.events == events);
        } catch (const Error&) {
            ++refused;
        }
    };
    for (std::size_t size = 0; size < whole.size(); size += 512) attempt(whole.substr(0, size));
    const int refused_cuts = refused;
    for (std::size_t at = whole.size() - 600; at < whole.size(); ++at) {
        std::string bytes = whole;
        bytes[at] = static_cast<char>(bytes[at] ^ 0x10);
        attempt(bytes);
    }
    CHECK(refused_cuts > 0);
    CHECK(refused > refused_cuts);
}

}  // namespace
}  // namespace testtape::testing
