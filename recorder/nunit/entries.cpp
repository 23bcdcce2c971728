#include "recorder/nunit/entries.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "recorder/nunit/escaped_stream.hpp"
#include "recorder/nunit/input_list.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

enum class Meaning : std::uint8_t {
    structure,  ///< Read by the dump reader itself.
    fact,
    log,
    cancellation,
    begin,
    end,
    verbose_step,  ///< At Verbosity 5: says "starting" or "completed".
    verbose_log,
    engine_log,
    assembly,
    path,  ///< Begins a step and names the assembly.
    input_list,
    filter,
    initial_filter,
    filter_string,
    mtp_filter_string,
};

/// What an entry is about: the whole call, one assembly, or whichever is at hand.
enum class Scope : std::uint8_t { session, run, current };

struct Entry {
    std::string_view name;
    Meaning meaning;
    Scope scope = Scope::current;
    std::string_view step;
};

using enum Meaning;
using enum Scope;

constexpr auto known_entries = std::to_array<Entry>({
    {"NUnitTestEvent", structure},
    {"NUnitXml", structure},
    {"VSTest input/", structure},
    {"TestPackage", structure},

    {"RunningBy", fact, session},
    {"SetupPhase", begin, session, step::run_tests},
    {"RunType", fact, session},
    {"MsFilter", mtp_filter_string, session},
    {"ParsedTestCases", log, session},
    {"Filter", initial_filter, session},
    {"RunAssemblies", verbose_log, session},
    {topic::assemblies_start, log, session},

    {"ProcessingAssembly", assembly},
    {"AssemblyExecution", assembly},
    {"CreateTestPackage", verbose_step, run, step::create_package},
    {"CreateRunner", verbose_step, run, step::create_runner},
    {topic::engine_log, engine_log},
    {"VS_Input_TestCases", input_list, run},
    {"TestFilter", filter, run},
    {topic::explore, path, run, step::explore},
    {"Explore", verbose_step, run, step::explore},
    {"Execution", verbose_log, run},
    {"MicrosoftTestFilter", filter_string, run},
    {topic::execution, path, run, step::engine_run},
    {"AboutToCallEngineRun", begin, run, step::engine_run},
    {"EngineRun", verbose_step, run, step::engine_run},
    {"EngineRunCompleted", end, run, step::engine_run},
    {"TestOutput", verbose_step, run, step::test_output},
    {"AboutToGenerateTestOutput", begin, run, step::test_output},
    {"TestOutputCompleted", end, run, step::test_output},
    {"CloseRunner", verbose_step, run, step::close_runner},
    {topic::null_reference, log},
    {topic::assembly_exception, log},

    {topic::assemblies_end, log, session},
    {"ExecutionResult", end, session, step::run_tests},
    {"FinalCleanup", log, session},
    {"ThreadDiagnostics", log, session},
    {"SynchronizedRunTestsAsync", log, session},

    {"CancelledAt", cancellation, session},
    {"AssemblyProcessing", cancellation, session},
    {"AssemblyGroupProcessing", cancellation, session},
    {"AssemblySkipped", cancellation},
    {"PackageCreated", cancellation},
    {"RunnerCreated", cancellation},
    {"DiscoveryCompleted", cancellation},
    {"DiscoveryConverted", cancellation},
    {"SkippedTestOutput", cancellation},
    {"ForcedTermination", cancellation},
    {"CANCELLATION CALLBACK", cancellation},
});

/// The engine calls that EngineLog brackets, and their steps.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> engine_calls = {{
    {"NUnitEngineAdapter.CreateRunner() - ", step::create_runner},
    {"NUnitEngineAdapter.Explore() - ", step::explore},
    {"NUnitEngineAdapter.Run() - ", step::engine_run},
    {"NUnitEngineAdapter.CloseRunner() - ", step::close_runner},
}};

const Entry* find_entry(std::string_view name) {
    const auto* entry = std::ranges::find(known_entries, name, &Entry::name);
    return entry != known_entries.end() ? entry : nullptr;
}

std::optional<Edge> edge_of(std::string_view text) {
    if (text.starts_with("starting")) return Edge::begin;
    if (text.starts_with("completed")) return Edge::end;
    return std::nullopt;
}

/// Takes `16:46:10.465 - ` off the front.
std::optional<Ticks> take_clock(std::string_view& text) {
    constexpr std::size_t clock_size = 12;
    if (text.size() < clock_size || !text.substr(clock_size).starts_with(" -")) return std::nullopt;
    const auto clock = parse_clock(text.substr(0, clock_size));
    if (clock) text = trim(text.substr(clock_size + 2));
    return clock;
}

}  // namespace

bool is_envelope_tag(std::string_view text) {
    if (!text.starts_with('<')) return false;
    text.remove_prefix(text.starts_with("</") ? 2 : 1);
    // The engine's names are all in lower case, which settles nearly every call.
    if (text.empty() || text.front() < 'A' || text.front() > 'Z') return false;
    const auto close = text.find('>');
    return close != std::string_view::npos && find_entry(text.substr(0, close)) != nullptr;
}

bool Entries::read(std::string_view name, std::string_view content, std::uint32_t line) {
    const Entry* entry = find_entry(name);
    if (entry == nullptr || entry->meaning == structure) return false;
    if (entry->scope == session) out_->leave_run();
    if (entry->scope == run) out_->enter_run();

    std::string_view stated = trim(content);
    const auto clock = take_clock(stated);
    out_->move_to(line, clock);
    if (clock || entry->meaning == filter_string) out_->shape(shape::escaped);
    const std::string text = out_->has_shape(shape::escaped) ? unescaped(stated) : std::string(stated);

    switch (entry->meaning) {
        case structure: break;
        case fact: out_->fact(group::call, name, text); break;
        case cancellation: out_->emit(Cancellation{std::string(name), text}); break;
        case begin: out_->step(entry->step, Edge::begin, name, text); break;
        case end: out_->step(entry->step, Edge::end, name, text); break;
        case verbose_step:
            out_->shape(shape::verbose);
            out_->step(entry->step, edge_of(text).value_or(Edge::begin), name, text);
            break;
        case verbose_log: out_->shape(shape::verbose); [[fallthrough]];
        case log: out_->emit(Log{std::string(name), text}); break;
        case engine_log: read_engine_log(name, text); break;
        case assembly: read_assembly(name, text); break;
        case path:
            out_->subject(name == topic::explore ? role::explore : role::execution, text);
            out_->step(entry->step, Edge::begin, name);
            break;
        case input_list: read_input_list(content, line, *out_); break;
        case filter: read_filter(stated); break;
        case initial_filter: out_->selection(stage::initial, language::filter_xml, text); break;
        case mtp_filter_string: out_->shape(shape::mtp_filter); [[fallthrough]];
        case filter_string: out_->selection(stage::request, language::filter_string, text); break;
    }
    return true;
}

/// A label says which filter this is. That of the converted one lacks a closing bracket:
///
///     (At Execution (TfsFilter)  <filter><cat>Fast</cat></filter>
void Entries::read_filter(std::string_view content) {
    std::string_view at = stage::initial;
    if (content.starts_with("(At Execution")) {
        at = content.starts_with("(At Execution)") ? stage::final : stage::converted;
        content = trim(content.substr(content.find(')') + 1));
    }
    const bool escaped = content.starts_with("&lt;");
    out_->shape(escaped ? shape::escaped : shape::raw);
    out_->selection(at, language::filter_xml, escaped ? unescaped(content) : std::string(content));
}

void Entries::read_engine_log(std::string_view name, std::string_view text) {
    for (const auto& [call, its_step] : engine_calls) {
        if (const auto edge = text.starts_with(call) ? edge_of(text.substr(call.size())) : std::nullopt) {
            if (its_step != step::close_runner) out_->enter_run();
            out_->step(its_step, *edge, name, text);
            return;
        }
    }
    out_->emit(Log{std::string(name), std::string(text)});
}

void Entries::read_assembly(std::string_view name, std::string_view file) {
    const bool announces = name == "ProcessingAssembly";
    if (!std::exchange(announced_, announces) || announces) out_->begin_run();
    out_->subject(role::assembly, file);
    out_->step(step::run_assembly, Edge::begin, name);
}

}  // namespace testtape::nunit
