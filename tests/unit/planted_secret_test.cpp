#include <fmt/format.h>
#include <rapidcheck.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <functional>
#include <set>

#include "analyzers/platform/redaction/rules.hpp"
#include "analyzers/redaction/declarations.hpp"
#include "analyzers/redaction/redaction.hpp"
#include "analyzers/redaction/vocabulary.hpp"
#include "analyzers/reqnroll/redaction.hpp"
#include "engine/support/text.hpp"
#include "engine/tape/tape_reader.hpp"
#include "engine/tape/tape_writer.hpp"
#include "recorder/console/reader.hpp"
#include "recorder/intake.hpp"
#include "recorder/mtp/log_reader.hpp"
#include "recorder/nunit/dump_reader.hpp"
#include "recorder/reqnroll/formats.hpp"
#include "recorder/results/formats.hpp"
#include "recorder/vstest/log_reader.hpp"
#include "recorder/vstest/runsettings_reader.hpp"
#include "schemas/platform.hpp"
#include "schemas/run.hpp"
#include "tests/unit/generators.hpp"
#include "tests/unit/support.hpp"

namespace testtape::planting {
namespace {

using Visit = std::function<void(std::string_view place, std::string& text)>;

/// Shows each text of an event, with the name of its place. The bindings stop compiling when a member is
/// added.
class Texts {
public:
    explicit Texts(Visit visit) : visit_(std::move(visit)) {}

    void operator()(TestRequested& event) const { of(event.test); }
    void operator()(TestFound& event) const { of(event.test); }
    void operator()(TestStarted& event) const { of(event.test); }
    void operator()(Opaque& event) const { of(event.payload); }

    void operator()(TestFinished& event) const {
        auto& [outcome, status, label, restated, start, end, duration, message, stack, reason, output,
               attachments] = event.result;
        of(event.test);
        of("result", {&status, &label, &message, &stack, &reason, &output});
        for (auto& [name, location, type, content] : attachments)
            of("attachment", {&name, &location, &type, &content});
    }

    void operator()(Subject& event) const {
        auto& [role, name] = event;
        of("subject", {&role, &name});
    }

    void operator()(Fact& event) const {
        auto& [group, name, value] = event;
        of("fact", {&group, &name, &value});
    }

    void operator()(Step& event) const {
        auto& [name, edge, topic, text] = event;
        of("step", {&name, &topic, &text});
    }

    void operator()(Selection& event) const {
        auto& [stage, language, text] = event;
        of("selection", {&stage, &language, &text});
    }

    void operator()(Output& event) const {
        auto& [id, name, stream, text] = event;
        of("output", {&id, &name, &stream, &text});
    }

    void operator()(Totals& event) const {
        for (auto& [name, value] : event.counts) of("count", {&name});
    }

    void operator()(Log& event) const {
        auto& [topic, text] = event;
        of("log", {&topic, &text});
    }

    void operator()(Cancellation& event) const {
        auto& [topic, text] = event;
        of("cancellation", {&topic, &text});
    }

    void operator()(Diagnostic& event) const {
        auto& [severity, code, text] = event;
        of("diagnostic", {&code, &text});
    }

    void copy(const testing::Recording& from, EventSink& to) const {
        for (Source source : from.sources()) {
            of("source", {&source.name, &source.kind, &source.found_in});
            to.add_source(source);
        }
        for (Session session : from.sessions()) {
            of("session", {&session.provider});
            to.add_session(session);
        }
        for (const Run& run : from.runs()) to.add_run(run);
        for (Event event : from.events) {
            std::visit(*this, event.body);
            to.append(event);
        }
    }

private:
    void of(std::string_view part, std::initializer_list<std::string*> texts) const {
        int number = 0;
        for (std::string* text : texts) visit_(fmt::format("{} {}", part, ++number), *text);
    }

    void of(Payload& payload) const {
        auto& [type, version, fields, data] = payload;
        of("payload", {&type, &data});
        for (auto& [name, value] : fields) of("field", {&name, &value});
    }

    void of(Test& test) const {
        auto& [id, parent, name, full_name, suite, type, class_name, method, state, skip, properties,
               payload] = test;
        of("test", {&id, &parent, &name, &full_name, &type, &class_name, &method, &skip});
        for (auto& [key, value] : properties) of("property", {&key, &value});
        of(payload);
    }

    Visit visit_;
};

/// What only a live run states.
void add_live_session(testing::Recording& all, std::string_view kind, std::string_view provider) {
    const SessionId session =
        all.add_session({all.add_source({"run.tape", std::string(kind)}), std::string(provider)});
    const Place place{session, all.add_run({session})};
    const Test test{.id = "shop@test_till.py::test_pays[1]",
                    .name = "test_pays[1]",
                    .full_name = "test_till.py::test_pays[1]",
                    .properties = {{"Category", "slow"}, {"Owner", "till"}},
                    .payload = {std::string(run::test_payload), 1}};
    Test found = test;
    for (const char* name : {"left-out", "shard", "file", "line", "defines", "worker", "attempt"})
        found.payload.fields.push_back({name, "1"});
    const Result result{.label = "crash", .attachments = {{"receipt", "receipt.txt", "text/plain", "paid"}}};
    for (const EventBody& body : std::vector<EventBody>{
             TestRequested{test}, TestFound{found}, TestStarted{test}, TestFinished{found, result},
             Subject{"suite", "/work/shop"}, Step{"task", Edge::end, "deploy", "failed"},
             Selection{"request", "pytest", R"(-k "pays and not slow")"}, Output{"1", "pays", "out", "paid"},
             Cancellation{"warning", "it was interrupted"}, Diagnostic{Severity::error, "cut", "it ends"}}) {
        all.append({place, body});
    }
    for (const char* name :
         {"framework", "platform", "variant", "generation", "jobs", "strategy", "shard", "command-line",
          "exit-code", "request", "starts", "scope", "build-failed", "folder"})
        all.append({place, Fact{"run", name, "1"}});
    for (const char* topic : {"information", "error", "crash", "spread", "slow", "stop", "death"})
        all.append({place, Log{topic, test.full_name}});
}

/// The words by which rules tell one event from another.
std::string sort_of(const EventBody& body) {
    if (const auto* e = std::get_if<Fact>(&body)) return e->group + e->name;
    if (const auto* e = std::get_if<Log>(&body))
        return e->topic + (e->topic == "record" ? "" : e->text.substr(0, 12));
    if (const auto* e = std::get_if<Step>(&body)) return e->name + e->topic;
    if (const auto* e = std::get_if<Selection>(&body)) return e->stage + e->text;
    if (const auto* e = std::get_if<Opaque>(&body)) return e->payload.type;
    if (const auto* e = std::get_if<TestFinished>(&body)) return e->test.type + e->result.status;
    return "";
}

/// One event of each sort from each kind of source.
const testing::Recording& sample() {
    static testing::Recording all;
    if (!all.events.empty()) return all;
    Intake intake(
        {reqnroll::messages_format(), results::trx_format(), vstest::log_format(), nunit::dump_format(),
         mtp::log_format(), console::text_format(), vstest::runsettings_format()},
        all);
    for (const char* input : {"platform/crash-nunit", "mtp/crash", "runs/6.3.1/B-explicit-mixed",
                              "runs/6.3.1/W-partition", "reqnroll/runs/rows/messages.ndjson.gz"})
        intake.read(std::string("corpora/") + input);
    intake.finish();
    add_live_session(all, run::source_kind, run::provider_id);
    add_live_session(all, platform::kind::command, platform::provider_id);
    std::set<std::string> seen;
    std::erase_if(all.events, [&](const Event& event) {
        return !seen.insert(fmt::format("{} {} {}", all.source_of(event.place.session).kind,
                                        event.body.index(), sort_of(event.body)))
                    .second;
    });
    return all;
}

/// The places of a tape that hold the word, in any letter case. Its blocks are unpacked to find them.
std::set<std::string> places_with(const std::string& word, const std::string& image) {
    const std::string sought = upper_cased(word);
    std::set<std::string> places;
    if (contains(image, word)) places.insert("file");
    testing::Recording read;
    testing::Recording unused;
    std::uint32_t batches = 0;
    tape::read_tape(image, read, batches);
    Texts([&](std::string_view place, std::string& text) {
        if (contains(upper_cased(text), sought)) places.emplace(place);
    }).copy(read, unused);
    return places;
}

std::vector<std::string> all_places() {
    std::set<std::string> places;
    testing::Recording unused;
    Texts([&](std::string_view place, std::string& /*text*/) {
        places.emplace(place);
    }).copy(sample(), unused);
    return {places.begin(), places.end()};
}

struct Planting {
    std::string place;
    std::string text;
    int percent = -1;  ///< How far into each text it goes; below 0, it takes the text's place.

    void into(EventSink& sink) const {
        Texts([&](std::string_view here, std::string& old) {
            if (here != place) return;
            if (percent < 0) old.clear();
            old.insert(old.size() * static_cast<std::size_t>(std::max(percent, 0)) / 100, text);
        }).copy(sample(), sink);
    }

    [[nodiscard]] std::string whole() const {
        tape::TapeWriter tape;
        into(tape);
        return tape.close();
    }

    [[nodiscard]] std::string redacted() const {
        static const std::vector rules{platform::redaction_rules(), reqnroll::redaction_rules()};
        redaction::Original original;
        into(original);
        tape::TapeWriter tape;
        original.redact_to(tape, rules, true);
        return tape.close();
    }
};

TEST_CASE("a secret that fills any place of a recording is in its tape, and not in the redacted one",
          "[secrets]") {
    const std::string secret = "zebrafish";
    const auto places = all_places();
    REQUIRE(places.size() == 50);
    for (const std::string& place : places) {
        INFO(place);
        const Planting planting{place, secret};
        CHECK(places_with(secret, planting.whole()).contains(place));
        const std::set<std::string> leaks = places_with(secret, planting.redacted());
        CAPTURE(leaks);
        CHECK(leaks.empty());
    }
}

TEST_CASE("a key that is declared twice has one privacy class", "[secrets]") {
    REQUIRE(redaction::declared(keys::Kind::fact, platform::fact::exit_code, platform::group::run) !=
            nullptr);
    for (const keys::Key& key : keys::all()) {
        if (key.kind == keys::Kind::word) continue;
        INFO(key.names);
        const keys::Key* first = redaction::declared(key.kind, redaction::parts_of(key.names, ' ').front(),
                                                     redaction::parts_of(key.groups, ' ').front());
        CHECK((first->keep == key.keep && first->detail == key.detail));
    }
}

TEST_CASE("no secret of any shape, anywhere in any text, is in the redacted tape", "[secrets]") {
    const auto places = all_places();
    CHECK(rc::check([&] {
        std::string word;
        for (int i = 0; i < 10; ++i) word += static_cast<char>('a' + testing::between(0, 25));
        const auto shape = testing::one_of<std::string>(
            {"{}", " {} ", "(\"{}\")", "[{}]", "/{}/", "\\{}\\", "1.2-{}", "Password={};", "<{}>", "\n{}\n",
             "'{}'", "ghp_{}42", "https://ann:{}@db", "\u00e9{}\u00df", "{}.dll", "   at {}()"});
        const Planting planting{testing::one_of(places), replaced(shape, "{}", word),
                                testing::between(-10, 100)};
        // One letter after a backslash counts as an escape.
        RC_ASSERT(places_with(word.substr(1), planting.redacted()) == std::set<std::string>());
    }));
}

}  // namespace
}  // namespace testtape::planting
