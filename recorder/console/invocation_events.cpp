#include "recorder/console/invocation_events.hpp"

#include <set>
#include <span>

#include "recorder/console/assemblies.hpp"
#include "recorder/console/scan.hpp"
#include "recorder/console/stacks.hpp"
#include "recorder/vstest/phrases.hpp"
#include "recorder/vstest/runsettings_reader.hpp"
#include "schemas/platform.hpp"
#include "schemas/shell.hpp"
#include "schemas/vstest.hpp"

namespace testtape::console {
namespace {

namespace fact = platform::fact;
namespace version = platform::version;

/// Microsoft.Testing.Platform has no exit code of its own above this.
constexpr std::int64_t last_module_code = 15;
constexpr std::int64_t no_test_ran = 8;

/// NUnit's adapter gives this as an error, which fails a run under VSTest. The short summary still starts
/// with `Passed!`.
const Entry* failed_tear_down_in(const Invocation& invocation) {
    if (invocation.platform() != "vstest" || invocation.count(Kind::verdict_passed) >= invocation.runners())
        return nullptr;
    const auto found = std::ranges::find_if(invocation.entries, [](const Entry& entry) {
        return entry.kind == Kind::other && trim(entry.text).starts_with("TearDown failed for test fixture ");
    });
    return found != invocation.entries.end() ? &*found : nullptr;
}

class Teller {
public:
    Teller(Invocation& invocation, SourceId source, EventSink& sink)
        : invocation_(&invocation),
          sink_(&sink),
          session_(sink.add_session({source, std::string(platform::provider_id)})),
          attribution_(attribute(invocation)),
          runners_(invocation.runners()),
          listing_(invocation.is_listing()),
          has_abort_(invocation.has(Kind::aborted) || invocation.has(Kind::verdict_aborted) ||
                     invocation.has(Kind::verdict_cancelled)),
          has_reason_(invocation.has(Kind::aborted)),
          explored_(invocation.has(Kind::assembly_start)),
          tear_down_(failed_tear_down_in(invocation)) {}

    void tell() {
        tell_assemblies();
        tell_request();
        const auto& entries = invocation_->entries;
        for (std::size_t i = 0; i < entries.size(); ++i) {
            const auto& subjects = attribution_.subjects[i];
            place_ = {.session = session_, .line = entries[i].line};
            if (subjects.empty()) tell(entries[i]);
            for (const std::size_t subject : subjects) {
                place_.run = runs_[subject];
                tell(entries[i]);
            }
        }
        tell_end();
    }

private:
    void emit(EventBody body) { sink_->append({place_, std::move(body)}); }
    void state(std::string_view name, std::string_view value, std::string_view group = platform::group::run) {
        if (!value.empty()) emit(Fact{std::string(group), std::string(name), std::string(value)});
    }
    void log(std::string_view topic, const std::string& text) { emit(Log{std::string(topic), text}); }
    void step(Edge edge) {
        emit(Step{std::string(platform::run_step), edge, std::string(platform::kind::console), {}});
    }
    void select(const std::string& filter) {
        emit(Selection{std::string(platform::request_stage), std::string(platform::filter_string), filter});
    }

    void tell_assemblies() {
        for (const auto& [path, target_framework, line] : attribution_.assemblies) {
            place_ = {.session = session_, .run = sink_->add_run({session_}), .line = line};
            runs_.push_back(place_.run);
            if (!path.empty()) emit(Subject{std::string(platform::assembly_role), path});
            state(version::target_framework, target_framework, platform::group::version);
        }
    }

    void tell_request() {
        const auto& entries = invocation_->entries;
        const Entry& first =
            *std::ranges::find_if(entries, [](const Entry& e) { return e.kind != Kind::settings; });
        place_ = {.session = session_, .line = first.line};
        if (first.is_opening()) step(Edge::begin);
        state(fact::platform, invocation_->platform());
        if (listing_) state(fact::request, "discovery");
        if (runs_.empty() && std::max(attribution_.files, runners_) > 1)
            state(fact::several_assemblies, "true");
        const auto& echo = invocation_->command;
        if (!echo || !echo->command) return;
        place_.line = echo->line;
        state(fact::command_line, echo->command->text);
        if (!echo->command->shell.empty()) state(origin::shell, echo->command->shell);
        for (const auto& [name, value] : echo->command->settings) state(name, value, vstest::setting_group);
        filter_ = echo->command->filter.value_or("");
        if (!filter_.empty()) select(filter_);
    }

    void tell(const Entry& entry) {
        if (entry.is_result()) return tell_result(entry);
        if (&entry == tear_down_) tell_tear_down();
        if (entry.is_between(Kind::no_match, Kind::aborted)) return tell_trouble(entry);
        const bool of_adapter =
            entry.is_between(Kind::adapter_start, Kind::notice) && entry.kind != Kind::assembly_named;
        // A version or a count that is in doubt must not be taken for that of each assembly.
        const bool misleads = place_.run == 0 && !runs_.empty() && entry.kind != Kind::assembly_start &&
                              entry.kind != Kind::gave_up;
        if (entry.kind != Kind::settings && entry.kind != Kind::listed)
            log(of_adapter && !misleads ? platform::topic::information : platform::topic::record, entry.text);
        if (!misleads) state(fact::framework, entry.framework);
        if (entry.kind >= Kind::verdict_passed) return tell_summary(entry);
        switch (entry.kind) {
            case Kind::settings:
                if (!vstest::state_runsettings(entry.text, place_, *sink_))
                    log(platform::topic::record, entry.text);
                break;
            case Kind::exit_code: exit_ = &entry; break;
            case Kind::banner: state(version::platform, entry.value, platform::group::version); break;
            case Kind::module_banner:
                state(entry.framework.empty() ? version::platform : version::framework, entry.value,
                      platform::group::version);
                break;
            case Kind::starting_by_name: state(fact::request, "tests"); break;
            case Kind::gave_up: log(platform::topic::information, entry.message); break;
            case Kind::listed:
                emit(TestFound{{.name = entry.value}});
                last_ = &entry;
                break;
            case Kind::blamed: emit(TestStarted{{.name = entry.value, .full_name = entry.value}}); break;
            case Kind::last_words:
                // A module has no runner that would catch what its adapter throws.
                state(!explored_ && contains(entry.text, "NUnit3TestExecutor.RunTests") ? fact::threw
                                                                                        : fact::crashed,
                      entry.text);
                break;
            default: break;
        }
    }

    void tell_tear_down() {
        std::string text(trim(tear_down_->text));
        const std::span rest(tear_down_ + 1, invocation_->entries.data() + invocation_->entries.size());
        if (!rest.empty() && rest.front().kind == Kind::other) (text += ": ") += trim(rest.front().text);
        log(platform::topic::error, text);
        state(fact::verdict, "failed");
    }

    void tell_result(const Entry& entry) {
        Result result{.outcome = entry.kind == Kind::passed   ? Outcome::passed
                                 : entry.kind == Kind::failed ? Outcome::failed
                                                              : Outcome::skipped,
                      .duration = entry.duration,
                      .output = std::string(after(entry.text, "\n"))};
        if (contains(entry.value, "\n")) result.output.clear();
        if (entry.kind == Kind::failed) {
            const auto& entries = invocation_->entries;
            result.stack_trace = entry.writer == Writer::console_logger
                                     ? stack_at({&entry + 1, entries.data() + entries.size()})
                                     : take_stack(result.output);
        }
        (entry.kind == Kind::failed ? result.message : result.reason) = entry.message;
        emit(TestFinished{{.name = entry.value}, std::move(result)});
        if (entry.kind == Kind::passed) ++passed_shown_;
        with_results_.insert(place_.run);
    }

    void tell_trouble(const Entry& entry) {
        const bool found_none = entry.kind <= Kind::no_tests;
        const auto parts = vstest::match(vstest::Phrase::no_match, entry.text);
        std::string_view shown = parts ? (*parts)[0] : "";
        const bool cut = shown.ends_with("...");
        if (cut) shown.remove_suffix(3);
        if (cut && filter_.starts_with(shown)) {
            // The command has all of the filter.
            log(platform::topic::warning, entry.text);
            state(fact::no_match, entry.text);
        } else {
            vstest::state_message(found_none ? Severity::warning : Severity::error, entry.text, place_,
                                  *sink_);
        }
        if (!found_none) return;
        if (place_.run != 0 || runs_.empty()) step(Edge::end);
        // One runner, and one build, has one filter for all of its assemblies.
        if (parts && !cut && filter_.empty() && runs_.size() > 1 &&
            (runners_ == 1 || entry.writer == Writer::terminal_logger)) {
            filter_ = shown;
            place_.run = 0;
            select(filter_);
        }
    }

    void tell_verdict(Kind verdict, const Entry& entry) {
        if (verdict == Kind::verdict_aborted) {
            // Which run broke off is for the message with the reason to say.
            if (!has_reason_) state(fact::aborted, entry.text);
            if (place_.run != 0 || runners_ == 1) state(fact::verdict, "aborted");
        } else if (verdict == Kind::verdict_cancelled) {
            if (!has_reason_) emit(Cancellation{std::string(platform::kind::console), entry.text});
        } else if (verdict == Kind::verdict_failed && !has_abort_) {
            state(fact::verdict, "failed");
        } else if (verdict == Kind::verdict_passed && !has_abort_ && tear_down_ == nullptr &&
                   (place_.run != 0 || runners_ == 1 || entry.kind == Kind::module_summary)) {
            state(fact::verdict, "passed");
        }
    }

    void tell_totals(const Tally& tally) {
        Totals totals{{{std::string(platform::count::passed), tally.passed},
                       {std::string(platform::count::failed), tally.failed},
                       {std::string(platform::count::skipped), tally.skipped}}};
        if (tally.total)
            totals.counts.insert(totals.counts.begin(), {std::string(platform::count::total), *tally.total});
        emit(std::move(totals));
    }

    /// One that is neither of a known assembly nor of them all can only be part of a sum.
    void take_tally(const Entry& entry, bool placed) {
        const Tally tally = entry.tally.value_or(Tally());
        passed_stated_ += tally.passed;
        if (placed) tell_totals(tally);
        has_overall_ |= placed && place_.run == 0;
        if (!placed) unplaced_ = &entry;
        ++summands_;
        sum_ = {sum_.total && tally.total ? std::optional(*sum_.total + *tally.total) : std::nullopt,
                sum_.passed + tally.passed, sum_.failed + tally.failed, sum_.skipped + tally.skipped};
    }

    void tell_summary(const Entry& entry) {
        if (entry.kind == Kind::module_exit) {
            state(fact::host_exit_code, entry.value);
            const std::int64_t code = parse_integer(entry.value).value_or(0);
            if (invocation_->platform() == "mtp" && (code < 0 || code > last_module_code))
                state(fact::crashed, entry.text);
            // Skipped tests do not count as run, and are always shown.
            if (code == no_test_ran && place_.run != 0 && !with_results_.contains(place_.run) &&
                !with_results_.contains(0))
                tell_totals({.total = 0});
            return;
        }
        tell_verdict(entry.is_verdict() ? entry.kind : entry.verdict, entry);
        if (entry.kind == Kind::verdict_cancelled && entry.text.ends_with("...")) return;
        const bool of_all =
            entry.kind >= Kind::module_summary || (runners_ == 1 && entry.kind != Kind::project_end);
        const bool own = place_.run != 0;
        if (entry.tally) take_tally(entry, own || (of_all && entry.kind != Kind::assembly_summary));
        if (own) step(Edge::end);
        if (of_all || (entry.is_verdict() && ++verdicts_ == runners_)) last_ = &entry;
    }

    void tell_end() {
        place_ = {.session = session_};
        if (passed_shown_ < passed_stated_) state(fact::some_results, "true");
        if (unplaced_ != nullptr && !has_overall_) {
            place_.line = unplaced_->line;
            if (summands_ < runners_) sum_.total.reset();
            tell_totals(sum_);
        }
        if (exit_ != nullptr) {
            place_.line = exit_->line;
            state(fact::exit_code, exit_->value);
        }
        if (last_ == nullptr) return;
        place_.line = last_->line;
        step(Edge::end);
    }

    Invocation* invocation_;
    EventSink* sink_;
    SessionId session_;
    Attribution attribution_;
    std::size_t runners_;
    bool listing_;
    bool has_abort_;
    bool has_reason_;
    bool explored_;
    const Entry* tear_down_;
    std::vector<RunId> runs_;
    std::set<RunId> with_results_;
    Place place_;
    std::string filter_;
    std::size_t verdicts_ = 0;
    std::int64_t passed_shown_ = 0;
    std::int64_t passed_stated_ = 0;
    Tally sum_{.total = 0};
    std::size_t summands_ = 0;
    bool has_overall_ = false;
    const Entry* unplaced_ = nullptr;
    const Entry* exit_ = nullptr;
    const Entry* last_ = nullptr;  ///< That shows the end of the whole invocation.
};

}  // namespace

void state_invocation(Invocation& invocation, SourceId source, EventSink& sink) {
    Teller(invocation, source, sink).tell();
}

}  // namespace testtape::console
