#include <stdexcept>

#include "analyzers/nunit/analyzer.hpp"
#include "analyzers/platform/redaction/rules.hpp"
#include "analyzers/redaction/redaction.hpp"
#include "analyzers/reports/json.hpp"
#include "analyzers/reports/text.hpp"
#include "analyzers/reqnroll/analyzer.hpp"
#include "analyzers/reqnroll/redaction.hpp"
#include "analyzers/run/analyzer.hpp"
#include "engine/tape/tape_reader.hpp"
#include "engine/tape/tape_writer.hpp"
#include "recorder/intake.hpp"
#include "tests/fuzz/support.hpp"

namespace testtape::fuzz {
namespace {

using Reader = std::function<void(Catalog&)>;

class Events final : public Catalog {
public:
    void append(const Event& event) override { all.push_back(event); }
    std::vector<Event> all;
};

Report report_on(const Reader& read_into) {
    Analysis analysis({nunit::make_analyzer(), run::make_analyzer(), reqnroll::make_analyzer()},
                      Details::all);
    read_into(analysis);
    return analysis.report();
}

void redact(const Reader& read_into, bool all_names) {
    static const std::vector rules{platform::redaction_rules(), reqnroll::redaction_rules()};
    redaction::Original original;
    read_into(original);
    Events redacted;
    original.redact_to(redacted, rules, all_names);
}

void replay(const Reader& read_into) {
    Analysis analysis({nunit::make_analyzer()});
    read_into(analysis);
    std::vector<std::string> notices;
    const nunit::JoinedRuns joined(analysis.store(), notices);
    for (const nunit::RunFiles& run_files : joined.dumps())
        nunit::diagnose_with_replay(nunit::study(run_files, {}, notices));
}

/// Whatever was read must come back from a tape.
void store(const Reader& read_into) {
    Events direct;
    read_into(direct);
    tape::TapeWriter tape;
    read_into(tape);
    const std::string image = tape.close();
    Events stored;
    std::uint32_t last_batch = 0;
    try {
        tape::read_tape(image, stored, last_batch);
    } catch (const Error& error) {
        throw std::logic_error(error.what());
    }
    if (stored.all != direct.all) throw std::logic_error("the tape gives other events than it was given");
}

}  // namespace

void use_recording(const Reader& read_into, std::size_t choice) {
    allowing_refusal([&] {
        switch (choice % 8) {
            case 0: return redact(read_into, choice % 16 == 0);
            case 1: return replay(read_into);
            case 2: return store(read_into);
            case 3:
            case 4: as_json(report_on(read_into)); return;
            default: as_text(report_on(read_into), {.evidence = true, .steps = choice % 8 == 5});
        }
    });
}

void use_files(std::string_view input, const std::vector<Format>& formats) {
    const auto read_into = [&](Catalog& sink) {
        Intake intake(formats, sink);
        for (std::string_view rest = input; !rest.empty();) {
            std::string_view file = take_until(rest, '\f');
            const std::string name(take_until(file, '\n'));
            MemoryStream bytes(file);
            intake.read(name, bytes);
        }
        intake.finish();
    };
    use_recording(read_into, input.size());
}

}  // namespace testtape::fuzz
