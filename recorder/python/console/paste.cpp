#include "recorder/python/console/paste.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "recorder/console/scan.hpp"
#include "recorder/python/suite.hpp"
#include "recorder/python/transcript.hpp"
#include "schemas/followed_run.hpp"

namespace testtape::python {
namespace {

constexpr std::size_t longest_text = std::size_t{16} << 10U;
constexpr std::size_t longest_gist = 400;

void append_line(std::string& text, std::string_view line, int indent = 0) {
    if (text.size() >= longest_text) return;
    if (!text.empty()) text += '\n';
    text.append(static_cast<std::size_t>(indent), ' ');
    text += shortened(line, longest_text);
}

bool names_exception(std::string_view line) {
    const std::string_view name = before(line, ":");
    return !contains(name, " ") && (name.ends_with("Error") || name.ends_with("Exception") ||
                                    name == "SystemExit" || name == "KeyboardInterrupt");
}

/// `cart.py:7` from `cart.py:7: in total` or `File "cart.py", line 7, in total`; else empty.
std::string place_in(std::string_view line) {
    if (skip(line, "File \""))
        return fmt::format("{}:{}", before(line, "\""), before(after(line, "\", line "), ","));
    const std::string_view file = before(line, ".py:");
    const std::string_view number = before(after(line, ".py:"), ":");
    return parse_integer(number) && !contains(file, " ") ? fmt::format("{}.py:{}", file, number) : "";
}

/// The title that pytest gives to a test's traceback: `TestCart.test_add[a::b]`.
std::string title_of(std::string_view id) {
    const std::string_view names = after(id, "::");
    const std::string_view stem = before(names, "[");
    return replaced(stem, "::", ".") + std::string(names.substr(stem.size()));
}

/// Settles what the parts of a text say together, and writes that.
class PasteWriter {
public:
    explicit PasteWriter(Paste paste) : paste_(std::move(paste)) {}

    void write(SourceId source, EventSink& sink) && {
        if (paste_.false_start && !paste_.begun) {
            fail(paste_.false_start->explained("Python stopped before it ran a test"),
                 paste_.false_start->line);
            paste_.ended = true;
        }
        if (paste_.stop.ends_with(" during collection"))
            std::erase_if(paste_.cases, [](const Paste::Case& each) { return each.result.has_value(); });
        paste_.places.clear();
        for (std::size_t i = 0; i < paste_.cases.size(); ++i) paste_.places[paste_.cases[i].id] = i;
        join_tracebacks();

        run::Journal journal(sink, source);
        if (paste_.command) journal.state(0, run::fact::command_line, paste_.command->text);
        Transcript transcript(journal);
        for (auto& [line, what] : messages()) {
            Message message{"console", std::move(what)};
            journal.at(line);
            transcript.take(message, Instant());
        }
        journal.at(paste_.last_line);
        const std::string death = cause_of_death();
        if (!death.empty()) journal.log(transcript.last_run(), run::topic::death, death, Instant());
        if (!transcript.interruption().empty()) journal.cancel(transcript.interruption(), Instant());
        journal.state(0, run::fact::exit_code, paste_.exit_code);
        if (paste_.ended || !death.empty()) journal.end(Instant());
    }

private:
    using What = decltype(Message::what);

    void fail(std::string text, std::uint32_t line) { paste_.errors.push_back({std::move(text), line}); }

    [[nodiscard]] std::int64_t stated(std::string_view noun) const { return count_of(paste_.tally, noun); }

    static std::int64_t count_of(const Counts& counts, std::string_view noun) {
        const auto found = counts.find(noun);
        return found != counts.end() ? found->second : 0;
    }

    [[nodiscard]] std::string cause_of_death() const {
        if (!paste_.death.empty()) return paste_.death;
        if (paste_.ended || paste_.exit_code.empty() || !paste_.begun) return "";
        return "Python ended before its run did, and the command exited with code " + paste_.exit_code;
    }

    void add_unread(std::string_view path, std::string_view verb, const Traceback& traceback) {
        std::string error = traceback.explained(fmt::format("{} cannot be {}", path, verb));
        if (!path.starts_with("gw") && path != "test session")
            unread_.push_back({.id = std::string(path),
                               .name = std::string(path),
                               .left_out = std::string(before(error, "\n")),
                               .unread = true});
        fail(std::move(error), traceback.line);
    }

    /// The test that a traceback is of; empty if it is of none, or of one whose name is in doubt.
    std::string test_of(const Traceback& traceback, std::string_view title) {
        if (contains(traceback.text, "' crashed while running '")) {
            const std::string_view id = before(after(traceback.text, "' crashed while running '"), "\n");
            return std::string(id.substr(0, id.size() - 1));
        }
        if (paste_.framework != "pytest") return std::string(title);
        if (skip(title, "[doctest] ") || title.find(' ') < title.find('[')) title = before(title, " ");
        std::deque<std::string>& fitting = by_title_[std::string(title)];
        if (!fitting.empty()) {
            fitting.push_back(fitting.front());
            fitting.pop_front();
            return fitting.back();
        }
        if (paste_.listed_failures > 0) return "";
        // The first frame of a fixture's error is in the fixture's file.
        const std::string_view stem = before(title, "[");
        const bool has_file = !traceback.first_file.empty() && !traceback.title.starts_with("ERROR at ");
        return (has_file ? traceback.first_file + "::" : "") + replaced(stem, ".", "::") +
               std::string(title.substr(stem.size()));
    }

    void join_tracebacks() {
        for (const Paste::Case& each : paste_.cases) {
            if (each.result && each.result->outcome == Outcome::failed)
                by_title_[title_of(each.id)].push_back(each.id);
        }
        for (const Traceback& traceback : paste_.tracebacks) {
            std::string_view title = traceback.title;
            if (skip(title, "ERROR collecting ")) {
                add_unread(title, "collected", traceback);
            } else if (skip(title, "conftest ")) {
                fail(traceback.explained(fmt::format("{} cannot be loaded", title)), traceback.line);
            } else if (skip(title, "unittest.loader._FailedTest.") ||
                       skip(title, "unittest.loader.ModuleImportFailure.")) {
                add_unread(title, "loaded", traceback);
                ++stand_ins_;
            } else if (paste_.framework != "pytest" && contains(title, " (")) {
                fail(traceback.explained(fmt::format("{} failed", title)), traceback.line);
            } else {
                join(traceback, title);
            }
        }
    }

    void join(const Traceback& traceback, std::string_view title) {
        const std::string_view label = skip(title, "ERROR at setup of ")      ? run::label::setup
                                       : skip(title, "ERROR at teardown of ") ? "teardown"
                                       : contains(traceback.text, "' crashed while running '")
                                           ? run::label::crash
                                           : "";
        const std::string id = test_of(traceback, title);
        if (id.empty()) return;
        std::optional<Result>& result = paste_.case_of(id, traceback.line).result;
        if (!result || result->outcome != Outcome::failed) result = result_named("FAILED");
        // An error in a teardown is shown first, and the test's own failure says more.
        if (!result->stack_trace.empty() && result->label != "teardown") return;
        if (!traceback.text.empty()) result->message = traceback.message();
        result->stack_trace = traceback.text;
        result->label = label;
    }

    /// The summary counts a test again for each subtest and for its teardown, and a file as a test.
    [[nodiscard]] std::vector<Count> totals() const {
        const auto named = [&](auto fits) -> std::int64_t {
            return std::ranges::count_if(
                paste_.cases, [&](const Paste::Case& each) { return each.result && fits(*each.result); });
        };
        const auto with = [&](Outcome outcome) {
            return named([=](const Result& each) { return each.outcome == outcome; });
        };
        const auto letters = [&](std::string_view letter) {
            return paste_.ended ? 0 : count_of(paste_.progress, letter);
        };
        const auto mentions = std::max<std::int64_t>(
            {paste_.listed_failures, std::ssize(paste_.tracebacks), with(Outcome::failed)});
        const std::int64_t all_failures =
            stated("failed") + stated("failure") + stated("error") + stated("unexpected success");
        const std::int64_t failed =
            std::max({with(Outcome::failed) + all_failures - mentions, with(Outcome::failed), letters("F")});
        const std::int64_t skipped = std::max(
            {stated("skipped") + stated("xfailed"), with(Outcome::skipped), letters("s") + letters("x")});
        const std::int64_t passes =
            paste_.tally.contains("ran")
                ? stated("ran") - stand_ins_ - failed - skipped
                : stated("passed") + stated("xpassed") -
                      named([](const Result& each) { return each.label == "teardown"; });
        const std::int64_t deselected =
            std::max(stated("deselected"), count_of(paste_.collected, "deselected"));
        const std::int64_t items = count_of(paste_.collected, "item") + count_of(paste_.collected, "");
        const std::int64_t room =
            items + count_of(paste_.collected, "skipped") - deselected - failed - skipped;
        const std::int64_t passed =
            std::max({paste_.collected.empty() || stated("error") == 0 ? passes : std::min(passes, room),
                      with(Outcome::passed), letters(".") + letters("X")});
        std::vector<Count> counts = {{std::string(run::count::passed), passed},
                                     {std::string(run::count::failed), failed},
                                     {std::string(run::count::skipped), skipped}};
        const bool is_whole = paste_.ended && paste_.stop.empty();
        if (paste_.collected.empty() && !is_whole) return counts;
        const std::int64_t found =
            !paste_.collected.empty()
                ? items
                : std::max(stated("test collected"), passed + failed + skipped + deselected);
        counts.push_back({std::string(run::count::found), found});
        counts.push_back({std::string(run::count::asked), std::max<std::int64_t>(found - deselected, 0)});
        return counts;
    }

    [[nodiscard]] End end() const {
        std::string_view stop = paste_.stop;
        if (stop == "KeyboardInterrupt") return {"pytest was interrupted", true};
        if (contains(before(stop, ": "), "Exit"))
            return {fmt::format("pytest.exit stopped the run: {}", after(stop, ": ")), false, true};
        skip(stop, "Interrupted: ");
        return {stop.empty() ? "" : fmt::format("pytest stopped: {}", stop)};
    }

    std::vector<std::pair<std::uint32_t, What>> messages() {
        const bool has_results = std::ranges::any_of(
            paste_.cases, [](const Paste::Case& each) { return each.result.has_value(); });
        const bool only_listed =
            !has_results && (paste_.only_listed || paste_.tally.contains("test collected") ||
                             (paste_.command && paste_.command->only_lists));
        Listing listing{.root = paste_.root.empty() ? "Python tests" : paste_.root,
                        .framework = paste_.framework,
                        .version = paste_.version,
                        .filters = paste_.command ? paste_.command->filters : std::vector<Field>(),
                        .totals = totals(),
                        .only_listed = only_listed};
        // A run that finds nothing to list has not done what it was for.
        listing.only_listed &= !paste_.cases.empty();
        std::vector<std::pair<std::uint32_t, What>> all(1);
        const bool broke_off = !paste_.ended || !paste_.stop.empty();
        for (Paste::Case& each : paste_.cases) {
            const bool was_running = broke_off && !each.result && each.id == paste_.running && !only_listed;
            // The outcome of another is hidden in what the test printed.
            if (!each.result && !was_running && !only_listed) continue;
            listing.nodes.push_back(node_named(each.id));
            if (was_running || (each.result && each.result->label == run::label::crash))
                all.emplace_back(each.line, Start{each.id});
            for (Result& rerun : each.reruns)
                all.emplace_back(each.line, Verdict{.id = each.id, .result = std::move(rerun)});
            if (each.result)
                all.emplace_back(each.line, Verdict{.id = each.id, .result = std::move(*each.result)});
        }
        std::ranges::move(unread_, std::back_inserter(listing.nodes));
        all.front().second = std::move(listing);
        for (auto& [text, line] : paste_.warnings) all.emplace_back(line, Warning{std::move(text)});
        for (auto& [text, line] : paste_.errors) all.emplace_back(line, Failure{std::move(text)});
        if (paste_.ended) all.emplace_back(paste_.last_line, end());
        return all;
    }

    Paste paste_;
    std::vector<Node> unread_;
    TextMap<std::deque<std::string>> by_title_;
    std::int64_t stand_ins_ = 0;  ///< unittest counts a module that it cannot load as a test that ran.
};

}  // namespace

void Traceback::add(const console::Line& next) {
    std::string_view said = next.text;
    append_line(text, said, next.indent);
    const bool is_marked = said == "E" || said.starts_with("E ");
    if (is_marked) said = trim(said.substr(1));
    const std::string place = place_in(said);
    if (!place.empty() && !contains(place, "_pytest") && !place.starts_with('<') &&
        (!is_marked || said.starts_with("File ")))
        place_ = place;
    if (first_file.empty() && !place.empty()) first_file = place.substr(0, place.rfind(':'));
    const bool was_in_message = std::exchange(in_message_, false);
    if (is_marked) {
        if (!was_in_message || !marked_) message_.clear();
        marked_ = in_message_ = true;
    } else if (said == "Traceback (most recent call last):") {
        margin_ = next.indent;
    } else if (!marked_ && place.empty()) {
        // Any name at the margin ends Python's own traceback. A paste may have lost the indentation of code.
        const bool is_name = before(said, ": ").find_first_of(" (^~") == npos;
        const bool begins =
            margin_ ? next.indent <= *margin_ && is_name : !was_in_message && names_exception(said);
        if (begins) message_.clear();
        if (begins) margin_.reset();
        in_message_ = begins || was_in_message;
    }
    if (in_message_) append_line(message_, said);
}

std::string Traceback::message() const {
    if (!message_.empty()) return message_;
    return text.starts_with("[gw") ? std::string(after(text, "\n")) : text;
}

std::string Traceback::explained(std::string_view what) const {
    std::string gist;
    for (std::string& each : lines_of(message_)) {
        if (gist.empty() || names_exception(each)) gist = std::move(each);
    }
    if (gist.empty()) gist = fmt::to_string(fmt::join(lines_of(before(text, "HINT:")), " "));
    return fmt::format("{}{}{}{}{}\n\n{}\n{}", what, gist.empty() ? "" : ": ", shortened(gist, longest_gist),
                       place_.empty() ? "" : ", at ", place_, text,
                       text.size() >= longest_text ? message_ : "");
}

Paste::Case& Paste::case_of(std::string_view id, std::uint32_t line) {
    const auto [place, is_new] = places.try_emplace(std::string(id), cases.size());
    return is_new ? cases.emplace_back(Case{std::string(id), line}) : cases[place->second];
}

void state_paste(Paste paste, SourceId source, EventSink& sink) {
    PasteWriter(std::move(paste)).write(source, sink);
}

}  // namespace testtape::python
