#include "replay/platform/observed_run.hpp"

#include <algorithm>

#include "engine/support/text.hpp"
#include "replay/platform/announcements.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

bool is_unfiltered(const Account& account) {
    if (account.filter() || account.fact(fact::request).is("tests") || account.is_listing()) return false;
    if (const Said scope = account.own_fact(announced::scope); scope.is("selected")) return false;
    return account.shows_request();
}

void add_detail(TestRun& run, const std::string& name, const Said& said) {
    if (!said) return;
    Detail detail{name, said.text(), Known::recorded, {said.evidence(replaced(name, "_", " "))}};
    const auto known = std::ranges::find(run.details, name, &Detail::name);
    if (known == run.details.end()) {
        run.details.push_back(std::move(detail));
    } else if (!known->value) {
        *known = std::move(detail);
    }
}

void add_file(TestRun& run, const Witness* witness) {
    if (witness == nullptr) return;
    if (std::ranges::find(run.files, witness->source.name) == run.files.end())
        run.files.push_back(witness->source.name);
    if (witness->id != 0) run.recorded_runs.push_back(witness->id);
}

ChainStep outer_step(const ObservedRun& run) {
    const Account& account = *run.account;
    ChainStep outer{.name = std::string(account.is_listing() ? step::discover_tests : step::run_tests),
                    .known = Known::inferred,
                    .finished = run.end.how == Ending::finished};
    if (const Said filter = account.filter()) outer.filter_in = filter.text();
    if (account.witnesses.empty()) return outer;
    const Witness& first = *account.witnesses.front();
    if (first.begin) {
        outer.known = Known::recorded;
        outer.line = *first.begin;
    }
    if (first.period && first.period->dated) outer.time = Instant(first.period->from);
    if (first.period && first.begin && first.end) outer.duration = first.period->to - first.period->from;
    return outer;
}

ChainStep call_chain(const ObservedRun& run) {
    ChainStep outer = outer_step(run);
    if (run.account->is_listing() || run.account->witnesses.empty()) return outer;
    if (const Said matched = run.account->own_fact(announced::matched)) {
        outer.steps.push_back({.name = std::string(step::explore),
                               .known = Known::inferred,
                               .counts = {{"found", parse_integer(matched.text()).value_or(0)}}});
    }
    outer.steps.push_back(
        {.name = std::string(step::engine_run), .known = Known::inferred, .finished = !run.end.broke_off()});
    ChainStep& output =
        outer.steps.emplace_back(ChainStep{.name = std::string(step::test_output), .known = Known::inferred});
    if (const auto results = run.results())
        output.counts = {{"reported", static_cast<std::int64_t>(*results)}};
    return outer;
}

}  // namespace

std::optional<std::size_t> ObservedRun::results() const {
    if (roster.all_results) return account->reporter()->results.size();
    for (const Witness* witness : account->witnesses) {
        const StatedTotals* summary = witness->summary();
        const auto total = summary != nullptr ? summary->find(count::total) : std::nullopt;
        if (total && *total >= 0) return static_cast<std::size_t>(*total);
    }
    const bool none = account->own_fact(fact::no_match) || account->own_fact(fact::no_tests);
    return none && count(&Entry::finished) == 0 ? std::optional<std::size_t>(0) : std::nullopt;
}

ObservedRun observe(const Account& account, std::vector<TestCase> given) {
    ObservedRun run{&account, end_of(account), call_roll(account, std::move(given)), is_unfiltered(account)};
    for (Entry& entry : run.roster.entries) {
        if (run.unfiltered && !entry.test.asked) entry.test.asked = true;
    }
    return run;
}

TestRun to_test_run(const ObservedRun& run) {
    const Account& account = *run.account;
    const Said framework = account.own_fact(fact::framework);
    TestRun neutral{.provider = framework ? framework.text() : std::string(provider_id),
                    .assembly = std::string(file_name(account.assembly())),
                    .complete = run.end.how == Ending::finished,
                    .steps = {call_chain(run)}};
    complete(neutral, run);
    return neutral;
}

void complete(TestRun& recorded, const ObservedRun& run) {
    const Account& account = *run.account;
    for (const Witness* witness : account.witnesses) add_file(recorded, witness);
    add_file(recorded, account.listing);
    add_file(recorded, account.command);
    for (const auto name : {version::adapter, version::framework, version::target_framework, version::sdk})
        add_detail(recorded, replaced(name, "-", "_"), account.version(name));
    add_detail(recorded, "platform", account.fact(fact::platform));
    add_detail(recorded, "platform_version", account.version(version::platform));
    add_detail(recorded, "command_line", account.fact(fact::command_line));
    add_detail(recorded, "exit_code", account.fact(fact::exit_code));

    // Where the record is whole, a result that fits none of its tests is one of them under another name.
    const bool closed = recorded.complete && run.count(&Entry::given) > 0;
    recorded.tests.clear();
    recorded.tests.reserve(run.roster.entries.size());
    for (const Entry& entry : run.roster.entries) {
        if (entry.given || !closed) recorded.tests.push_back(entry.test);
    }
}

}  // namespace testtape::platform
