#include "live/python/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "live/python/batch.hpp"

namespace testtape::python {
namespace {

class HostDriver final : public run::Driver {
public:
    explicit HostDriver(Runner& runner) : runner_(&runner) {}

    [[nodiscard]] run::Ended run(const run::Assignment& work, const run::Report& report,
                                 const std::stop_token& stop) const override {
        return runner_->run(work, report, stop);
    }

private:
    Runner* runner_;
};

/// It ends a session without tests, so that the project's hooks clean up after themselves.
void dismiss(std::unique_ptr<Host> host) {
    if (!host) return;
    host->assign("");
    const Deadline deadline(std::chrono::minutes(1));
    host->finish([](Message& /*message*/) {}, [&] { return deadline.passed() || is_interrupted(); });
}

bool holds_files(const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::ranges::any_of(std::filesystem::recursive_directory_iterator(folder, ignored),
                               [](const auto& entry) { return entry.is_regular_file(); });
}

}  // namespace

std::shared_ptr<const std::size_t> HostNumbers::take() {
    const std::lock_guard lock(mutex_);
    std::size_t number = 1;
    while (taken_.contains(number)) ++number;
    return {&*taken_.insert(number).first, [this, number](const std::size_t* /*own*/) {
                const std::lock_guard freeing(mutex_);
                taken_.erase(number);
            }};
}

Runner::Runner(const run::Suite& suite, Setup setup, std::unique_ptr<Host> waiting)
    : project_(suite.path),
      framework_(suite.framework),
      runnable_(static_cast<std::size_t>(std::ranges::count_if(suite.items, &run::Item::is_to_run))),
      has_errors_(!suite.errors.empty()),
      setup_(std::move(setup)),
      waiting_(std::move(waiting)) {
    ids_.reserve(suite.items.size());
    for (const run::Item& item : suite.items) ids_.push_back(item.test.full_name);
}

Runner::~Runner() {
    try {
        dismiss(std::move(waiting_));
    } catch (const std::exception& error) {
        setup_.tell(fmt::format("{}: {}", project_, error.what()));
    }
}

std::unique_ptr<run::Driver> Runner::driver() { return std::make_unique<HostDriver>(*this); }

run::Ended Runner::run(const run::Assignment& work, const run::Report& report, const std::stop_token& stop) {
    if (work.items.empty()) return {};
    const Share share = share_of(work);
    Batch batch(ids_, work, report);
    const HostEnd end = attend(work, share, batch, report, stop);
    run::Ended ended = batch.end(end);
    const bool completed = ended.how == run::Ended::How::completed;
    std::string objection = completed ? objection_in(end, batch) : "";
    if (!objection.empty() && (share == Share::all || (share == Share::part && !batch.has_begun()))) {
        if (!batch.has_begun()) batch.give_up_the_rest(objection);
        report(run::Said{Severity::error, std::exchange(objection, ""), true});
    }

    const std::lock_guard lock(mutex_);
    lacks_part_ |= !completed && share != Share::none;
    assigned_.insert(work.items.begin(), work.items.end());
    // A failed test may have hidden the objection, which then shows only when all the tests are repeated.
    const bool repeats_all = share == Share::none && work.native && work.items.size() == assigned_.size();
    if (repeats_all && end.exit_code == 0) objection_.reset();
    if (!objection.empty() && (share == Share::part || repeats_all))
        objection_ = {std::move(objection), work.items.size()};
    return ended;
}

std::vector<std::string> Runner::conclude() {
    if (lacks_part_ || is_interrupted()) return {};
    std::vector<std::string> errors = merge_reports();
    if (objection_ && stands(*objection_)) errors.push_back(objection_->text);
    for (std::string& error : errors) error = fmt::format("{}: {}", project_, error);
    return errors;
}

Runner::Share Runner::share_of(const run::Assignment& work) {
    const std::lock_guard lock(mutex_);
    if (work.repeat) return Share::none;
    return work.native && !std::exchange(has_whole_, true) ? Share::all : Share::part;
}

std::unique_ptr<Host> Runner::host_for(const run::Assignment& work, Share share, std::size_t number,
                                       const std::string& ids) {
    const std::lock_guard lock(mutex_);
    if (waiting_ && share == Share::all) {
        waiting_->assign(work.items.size() == runnable_ ? std::nullopt
                                                        : std::optional<std::string_view>(ids));
        return std::move(waiting_);
    }
    dismiss(std::move(waiting_));
    CommandLine command = setup_.command;
    Variables& variables = command.variables;
    variables["TESTTAPE_HOST"] = std::to_string(number);
    if (!work.legs.empty()) variables["TESTTAPE_IN_ORDER"] = "1";
    if (work.native) variables["TESTTAPE_NATIVE"] = "1";
    if (share == Share::none) variables["TESTTAPE_REPEAT"] = "1";
    if (share != Share::none && setup_.measures) variables["COVERAGE_ENABLED"] = "True";
    if (share != Share::all) {
        const bool counts = share == Share::part && !has_whole_;
        variables["TESTTAPE_REPORTS"] =
            (setup_.reports / (counts ? "parts" : "unused") / std::to_string(++hosts_)).string();
    }
    return std::make_unique<Host>(std::move(command), request::run, ids);
}

HostEnd Runner::attend(const run::Assignment& work, Share share, Batch& batch, const run::Report& report,
                       const std::stop_token& stop) {
    const Hearer hear = [&](Message& message) {
        std::visit(
            [&](auto& what) {
                if constexpr (requires { batch.take(what); }) batch.take(what);
            },
            message.what);
        if (auto* file = std::get_if<FileCoverage>(&message.what)) setup_.coverage->add(std::move(*file));
        if (const auto* own = std::get_if<CoverageReport>(&message.what)) setup_.coverage->add(*own);
        if (const auto* wait = std::get_if<AwaitsDebugger>(&message.what)) {
            std::string text =
                fmt::format("{} waits for a debugger in process {}. Attach debugpy to 127.0.0.1:{}", project_,
                            wait->process, wait->port);
            setup_.tell(text);
            report(run::Said{Severity::note, std::move(text)});
        }
    };
    const auto number = setup_.numbers->take();
    return host_for(work, share, *number, batch.ids())->finish(hear, [&] { return stop.stop_requested(); });
}

std::string Runner::objection_in(const HostEnd& end, const Batch& batch) const {
    if (end.exit_code == 0 || batch.has_failure() || has_errors_) return "";
    return fmt::format("no test failed, but {} {}", framework_, end.text());
}

/// Whether the framework objects also when all the tests run in one host, in their own order.
bool Runner::stands(const Objection& objection) {
    if (objection.tests == assigned_.size()) return true;
    setup_.tell(fmt::format("{}: {}. Its tests run again in one host, to confirm that", project_,
                            printable(objection.text)));
    const std::vector<std::size_t> items(assigned_.begin(), assigned_.end());
    const run::Assignment work{.items = items, .native = true, .repeat = true};
    const run::Report unheard = [](const auto& /*said*/) {};
    Batch batch(ids_, work, unheard);
    return attend(work, Share::none, batch, unheard, {}).exit_code != 0;
}

std::vector<std::string> Runner::merge_reports() {
    if (!holds_files(setup_.reports / "parts")) return {};
    CommandLine command = setup_.command;
    command.variables["TESTTAPE_REPORTS"] = (setup_.reports / "parts").string();
    command.variables.erase("TESTTAPE_DEBUG_PORT");
    std::vector<std::string> errors;
    bool has_ended = false;
    const Hearer hear = [&](Message& message) {
        has_ended |= std::holds_alternative<End>(message.what);
        if (auto* failure = std::get_if<Failure>(&message.what)) errors.push_back(std::move(failure->text));
        if (const auto* own = std::get_if<CoverageReport>(&message.what)) setup_.coverage->add(*own);
    };
    const HostEnd end = Host(std::move(command), request::merge).finish(hear, [] { return false; });
    constexpr int tests_failed = 1;  // A session that is shown the results ends as they deserve.
    if (!has_ended || end.exit_code > tests_failed)
        errors.push_back("the reports of its hosts cannot be merged: Python " + end.text());
    return errors;
}

}  // namespace testtape::python
