#include "replay/platform/ending.hpp"

#include <algorithm>
#include <array>

#include "engine/support/text.hpp"
#include "replay/platform/announcements.hpp"
#include "replay/platform/exit_codes.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

/// A crash also aborts, so the order counts.
constexpr std::array<std::pair<std::string_view, Ending>, 4> troubles = {{
    {fact::crashed, Ending::crashed},
    {announced::gave_up, Ending::threw},
    {fact::threw, Ending::threw},
    {fact::aborted, Ending::aborted},
}};

/// A result file lacks an assembly that gave no result, so its messages may be about one that it never names.
const Stated* own_trouble(const Account& account, const Witness& witness, std::string_view name) {
    const Stated* matched = witness.own_facts.find(group::run, announced::matched);
    const bool lacks_results =
        witness.results.empty() ||
        (matched != nullptr && parse_integer(matched->text) > std::ssize(witness.results));
    const bool only_run = account.invocation->size() == 1 && (account.witnesses.size() > 1 || lacks_results);
    const bool sure = !witness.is_result_file() || only_run || name == announced::gave_up;
    return sure ? witness.own_facts.find(group::run, name) : nullptr;
}

const Stated* any_trouble(const Account& /*account*/, const Witness& witness, std::string_view name) {
    return name != announced::gave_up ? witness.fact(name) : nullptr;
}

End trouble_in(const Account& account, const auto& statement_of) {
    for (const auto& [name, how] : troubles) {
        Said fullest;
        for (const Witness* witness : account.witnesses) {
            const Stated* stated = statement_of(account, *witness, name);
            if (stated != nullptr && (!fullest || stated->text.size() > fullest.text().size()))
                fullest = {witness, stated};
        }
        if (fullest) return {how, fullest};
    }
    return {};
}

End by_exit_code(const Account& account) {
    const Said code = application_exit(account);
    const ExitMeaning meaning = code ? meaning_of_exit(code.text()) : ExitMeaning();
    switch (meaning.kind) {
        case ExitMeaning::Kind::stopped:
            return {.how = Ending::stopped, .said = code, .meaning = meaning.text};
        case ExitMeaning::Kind::aborted:
            return {.how = Ending::aborted, .said = code, .meaning = meaning.text};
        case ExitMeaning::Kind::crashed:
            return {.how = Ending::crashed, .said = code, .meaning = meaning.text};
        default: return {};
    }
}

End certain_end(const Account& account) {
    const End trouble = trouble_in(account, own_trouble);
    if (trouble.how == Ending::crashed || trouble.how == Ending::threw) return trouble;
    const End exit = by_exit_code(account);
    if (exit.how == Ending::stopped) return exit;
    for (const Witness* witness : account.witnesses) {
        if (witness->cancellation) return {Ending::cancelled, {witness, &*witness->cancellation}};
    }
    if (trouble.broke_off()) return trouble;
    if (exit.broke_off()) return exit;
    const auto has_end = [](const Witness* witness) { return witness->is_log() && witness->end; };
    return {std::ranges::any_of(account.witnesses, has_end) ? Ending::finished : Ending::unknown};
}

End by_command(const Account& account) {
    const Witness* command = account.command;
    if (command == nullptr) return {};
    if (const Stated* signal = command->fact(fact::signal)) return {Ending::cancelled, {command, signal}};
    const auto stops = [](const Witness* log) { return log->is_log() && log->begin && !log->end; };
    if (std::ranges::none_of(account.witnesses, stops)) return {};
    // `dotnet test` answers SIGTERM with exit code 0.
    if (command->cancellation) return {Ending::cancelled, {command, &*command->cancellation}};
    const Stated* code = command->fact(fact::exit_code);
    // A test can end its process with code 0. But a log that lacks records may only lack its last one.
    const auto surely_stops = [&](const Witness* log) {
        return stops(log) && log->damage.empty() && log->fact(fact::some_results) == nullptr;
    };
    if (code == nullptr || (code->text == "0" && std::ranges::none_of(account.witnesses, surely_stops)))
        return {};
    return {Ending::silent, {command, code}};
}

End plain_end(const Account& account) {
    if (const End end = certain_end(account); end.how != Ending::unknown) return end;
    if (End end = trouble_in(account, any_trouble); end.broke_off()) {
        end.shared = std::ranges::none_of(
            *account.invocation, [](const Account* other) { return certain_end(*other).broke_off(); });
        if (end.shared) return end;
    }
    const auto has_end = [](const Witness* witness) { return witness->end && witness->damage.empty(); };
    return std::ranges::any_of(account.witnesses, has_end) ? End{Ending::finished} : by_command(account);
}

}  // namespace

End end_of(const Account& account) {
    End end = plain_end(account);
    if (end.how == Ending::crashed) end.after_hang = account.own_fact(announced::hung);
    const Said host = account.own_fact(fact::host_exit_code);
    // 128 and the number of SIGKILL or SIGTERM. A process that ends itself aborts, or exits.
    end.killed = host.is("137") || host.is("143");
    return end;
}

}  // namespace testtape::platform
