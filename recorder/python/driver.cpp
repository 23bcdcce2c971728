#include "recorder/python/driver.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/text.hpp"
#include "recorder/python/host.hpp"
#include "schemas/run.hpp"

namespace testtape::python {
namespace {

struct Setup {
    std::string project;
    std::vector<std::string> ids;
    CommandLine command;
    Coverage* coverage = nullptr;
    std::function<void(std::string_view)> tell;
};

/// Turns the messages of one host into its report.
class Batch {
public:
    Batch(const Setup& setup, std::span<const std::size_t> items, const run::Report& report)
        : setup_(&setup), report_(&report) {
        for (const std::size_t item : items) ids_ += setup.ids[item] + "\n";
        for (std::size_t i = items.size(); i-- > 0;) waiting_[setup.ids[items[i]]].push_back(items[i]);
    }

    [[nodiscard]] run::Ended run(const std::stop_token& stop) {
        using enum run::Ended::How;
        const auto hear = [this](Message& message) {
            std::visit([this](auto& what) { take(what); }, message.what);
        };
        const HostEnd end = run_host(setup_->command, ids_, hear, stop, std::nullopt);
        if (!end.exit_code) return {stopped, ""};
        const std::string reason =
            fmt::format("Python {}{}{}",
                        *end.exit_code > 128 ? fmt::format("was ended by signal {}", *end.exit_code - 128)
                                             : fmt::format("exited with code {}", *end.exit_code),
                        end.last_words.empty() ? "" : ": ", end.last_words);
        if (end_ && end_->abrupt && heard_a_test_) return {crashed, end_->stopped};
        if (running_ || *end.exit_code > 128) return {crashed, reason};
        if (!end_) return {heard_a_test_ ? crashed : broken, reason};
        if (!end_->stopped.empty() && heard_a_test_) give_up_the_rest(end_->stopped);
        return {completed, end_->stopped.empty() ? end.last_words : end_->stopped};
    }

private:
    [[nodiscard]] std::optional<std::size_t> item_of(const std::string& id) const {
        const auto found = waiting_.find(id);
        return found == waiting_.end() || found->second.empty() ? std::nullopt
                                                                : std::optional(found->second.back());
    }

    void take(const Start& start) {
        heard_a_test_ = running_ = true;
        if (const auto item = item_of(start.id)) (*report_)(run::Began{*item});
    }

    void take(Verdict& verdict) {
        if (verdict.result.label == "rerun") return;
        running_ = false;
        const auto item = item_of(verdict.id);
        if (item) waiting_[verdict.id].pop_back();
        (*report_)(run::Resulted{item, item ? "" : verdict.id, std::move(verdict.result)});
    }

    void take(Failure& failure) { (*report_)(run::Said{Severity::error, std::move(failure.text), true}); }

    void take(const NotFound& missing) {
        for (const std::string& id : missing.ids) {
            Verdict verdict{.id = id};
            verdict.result = {.outcome = Outcome::failed,
                              .label = std::string(run::label::framework_error),
                              .message =
                                  "its host found no test of this id. An id must be the same in each "
                                  "process: give parameters that vary, such as times, ids of their own"};
            if (item_of(id)) take(verdict);
        }
    }

    void take(FileCoverage& file) { setup_->coverage->add(std::move(file)); }

    void take(const AwaitsDebugger& wait) {
        std::string text =
            fmt::format("{} waits for a debugger in process {}. Attach debugpy to 127.0.0.1:{}",
                        setup_->project, wait.process, wait.port);
        setup_->tell(text);
        (*report_)(run::Said{Severity::note, std::move(text)});
    }

    void take(End& end) { end_ = std::move(end); }
    void take(Damage& damage) { (*report_)(run::Said{Severity::warning, std::move(damage.text)}); }
    void take(const Listing& /*listing*/) {}

    /// As the framework would, under its own -x.
    void give_up_the_rest(const std::string& reason) {
        const Result result{
            .outcome = Outcome::not_run, .label = std::string(run::label::unreached), .reason = reason};
        for (const auto& [id, items] : waiting_) {
            for (const std::size_t item : items) (*report_)(run::Resulted{item, "", result});
        }
    }

    const Setup* setup_;
    const run::Report* report_;
    std::string ids_;
    TextMap<std::vector<std::size_t>> waiting_;  ///< Of equal ids, the next is last.
    bool heard_a_test_ = false;
    bool running_ = false;
    std::optional<End> end_;
};

class HostDriver final : public run::Driver {
public:
    explicit HostDriver(Setup setup) : setup_(std::move(setup)) {}

    [[nodiscard]] run::Ended run(const run::Assignment& work, const run::Report& report,
                                 const std::stop_token& stop) const override {
        const std::span<const std::size_t> items = work.items;
        return items.empty() ? run::Ended() : Batch(setup_, items, report).run(stop);
    }

private:
    Setup setup_;
};

}  // namespace

std::unique_ptr<run::Driver> make_driver(const run::Suite& suite, CommandLine command, Coverage& coverage,
                                         std::function<void(std::string_view)> tell) {
    Setup setup{suite.path, {}, std::move(command), &coverage, std::move(tell)};
    setup.ids.reserve(suite.items.size());
    for (const run::Item& item : suite.items) setup.ids.push_back(item.test.full_name);
    return std::make_unique<HostDriver>(std::move(setup));
}

}  // namespace testtape::python
