#include "replay/platform/exit_codes.hpp"

#include <array>

#include "engine/support/text.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {

ExitMeaning meaning_of_exit(std::string_view code) {
    using enum ExitMeaning::Kind;
    constexpr auto by_code = std::to_array<ExitMeaning>({
        {passed, ""},
        {unclear, "an error of no known kind"},
        {tests_failed, "a test failed"},
        {aborted, "the session was aborted, as by Ctrl+C or --timeout"},
        {refused, "an extension is not set up rightly"},
        {refused, "the command line is not valid"},
        {refused, "a feature is not implemented"},
        {crashed, "the test host did not end normally"},
        {refused, "no test ran in an assembly, or all were skipped"},
        {refused, "fewer tests ran than --minimum-expected-tests asks for"},
        {aborted, "the test framework failed outside any test"},
        {aborted, "a process that the run depends on exited"},
        {refused, "the client and the application have no protocol version in common"},
        {stopped, "the limit of --maximum-failed-tests was reached"},
        {refused, "code coverage is below its threshold"},
        {aborted, "the run was stopped at its deadline"},
    });
    const std::int64_t number = parse_integer(code).value_or(-1);
    if (number < 0 || number >= std::ssize(by_code)) return {crashed, "the process died"};
    return by_code.at(static_cast<std::size_t>(number));
}

SourcedFact application_exit(const RunSources& sources) {
    if (!sources.fact(fact::platform).is("mtp")) return {};
    SourcedFact code;
    // The log of a controller has the last word on the process that it watched.
    for (const Record* log : sources.records) {
        const SourcedFact own{log, log->is(kind::mtp_log) ? log->fact(fact::exit_code) : nullptr};
        if (own && (!code || log->fact(fact::process) != nullptr)) code = own;
    }
    if (!code) code = sources.own_fact(fact::host_exit_code);
    if (!code && sources.invocation->size() == 1) code = sources.own_fact(fact::exit_code);
    return code;
}

}  // namespace testtape::platform
