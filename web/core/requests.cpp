// What the page asks of the core. web/drop/worker.ts is the other side.

#include <clocale>
#include <cstdlib>
#include <map>
#include <memory>

#include "analyzers/page/page.hpp"
#include "analyzers/reports/answers.hpp"
#include "analyzers/reports/json.hpp"
#include "analyzers/reports/json_values.hpp"
#include "analyzers/reports/text.hpp"
#include "cli/providers.hpp"
#include "cli/reading.hpp"
#include "cli/redacting.hpp"
#include "engine/secrets/secrets.hpp"
#include "engine/support/text.hpp"
#include "engine/tape/tape_reader.hpp"

namespace testtape::web {
namespace {

enum class Channel : std::uint8_t { answer, note, error, advice };

/// The functions of the worker.
using Give = void (*)(Channel channel, const char* bytes, std::size_t size);
using Draw = char* (*)(const char* dot);  ///< The result is from malloc.

/// One set of inputs, as one process of the command line has.
class Session {
public:
    Session(Give give, Draw draw) : give_(give) {
        contents_.report = &report_;
        contents_.draw = [draw](const std::string& dot) {
            const std::unique_ptr<char, void (*)(void*)> svg(draw(dot.c_str()), std::free);
            if (!svg) throw Error("Graphviz cannot lay out the graph");
            return std::string(svg.get());
        };
    }

    void answer(std::string_view text) const {
        give(Channel::answer, secrets::known().masked(std::string(text), secrets::Text::name));
    }

    void tell(std::string_view text, Channel channel = Channel::note) const {
        give(channel, secrets::known().masked(printable(text), secrets::Text::logged));
    }

    void give(Channel channel, std::string_view bytes) const { give_(channel, bytes.data(), bytes.size()); }

    void open(const Json& request) {
        paths_ = request.at("paths");
        Analysis analysis(cli::analyzers(), Details::all);
        report_ = reading(paths_).report(analysis);
        store_ = analysis.store();
    }

    void compare(const Json& request) {
        Analysis analysis(cli::analyzers());
        earlier_ = reading(request.at("paths")).report(analysis);
        contents_.earlier = &earlier_;
    }

    void part(const Json& request) {
        page::write_part(request.at("name").get<std::string>(), contents_, bytes_);
    }

    void report(const Json& request) {
        const std::string style = request.at("style");
        const std::string script = request.at("script");
        page::write_html(contents_, {style, script}, bytes_);
    }

    void json(const Json& /*request*/) {
        write_json(explained(), [this](std::string_view text) { answer(text); });
    }

    void explain(const Json& request) {
        if (!request.at("redacted")) return answer(as_text(explained(), {}));
        Analysis analysis(cli::analyzers());
        std::uint32_t last_batch = 0;
        tape::read_tape(redacted(false).bytes, analysis, last_batch);
        answer(as_text(analysis.report(), {}));
    }

    void redact(const Json& request) {
        const cli::RedactedTape tape = redacted(request.at("keepNames"));
        give(Channel::answer, tape.bytes);
        give(Channel::advice, secrets::known().masked(tape.summary, secrets::Text::name));
    }

    void filter(const Json& request) {
        const bool with_tests = request.at("withTests");
        const Question question{.inputs = with_tests ? store_ : nullptr,
                                .notice = [this](std::string_view note) { tell(note); }};
        const FilterAnswer found = cli::model()->read_filter(request.at("text"), false, question);
        const page::Contents predicted{.report = &found.runs};
        answer(R"({"reading":)" + as_json(found.reading, {}));
        for (const std::string name : {"results", "reasons"}) {
            answer(",\"" + name + "\":");
            page::write_part(name, predicted, bytes_);
        }
        answer("}");
    }

private:
    [[nodiscard]] cli::Reading reading(std::vector<std::string> paths) const {
        return {std::move(paths), [this](std::string_view note) { tell(note); }};
    }

    /// As `explain` reads them, which is without the details of results.
    [[nodiscard]] Report explained() const {
        Analysis analysis(cli::analyzers());
        return reading(paths_).report(analysis);
    }

    [[nodiscard]] cli::RedactedTape redacted(bool keep_names) const {
        redaction::Original original;
        reading(paths_).into(original);
        return cli::redacted(original, keep_names);
    }

    Give give_;
    Write bytes_ = [this](std::string_view bytes) { give(Channel::answer, bytes); };
    std::vector<std::string> paths_;
    std::shared_ptr<const Store> store_;
    Report report_;
    Report earlier_;
    page::Contents contents_;
};

const std::map<std::string, void (Session::*)(const Json&)> handlers = {
    {"open", &Session::open},     {"compare", &Session::compare}, {"part", &Session::part},
    {"report", &Session::report}, {"json", &Session::json},       {"explain", &Session::explain},
    {"redact", &Session::redact}, {"filter", &Session::filter},
};

}  // namespace

/// The request is JSON. Each call must name the same two functions.
extern "C" void answer(const char* text, Give give, Draw draw) {
    static Session session(give, draw);
    // libarchive gives the names in an archive in the locale's encoding.
    std::setlocale(LC_CTYPE, "C.UTF-8");
    try {
        const Json request = Json::parse(text);
        (session.*handlers.at(request.at("ask")))(request);
    } catch (const cli::NoEvidence& error) {
        session.tell(error.what(), Channel::error);
        session.give(Channel::advice, cli::how_to_get_evidence());
    } catch (const std::bad_alloc&) {
        session.give(Channel::error,
                     "out of memory. A page has at most 4 GB, and the command line has no such limit");
    } catch (const std::exception& error) {
        session.tell(error.what(), Channel::error);
    }
}

}  // namespace testtape::web
