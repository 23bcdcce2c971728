#include "analyzers/failure/text.hpp"
#include "engine/support/slices.hpp"
#include "engine/tape/block_decoder.hpp"
#include "engine/tape/tape_reader.hpp"
#include "recorder/console/reader.hpp"
#include "recorder/mtp/log_reader.hpp"
#include "recorder/nunit/dump_reader.hpp"
#include "recorder/reqnroll/formats.hpp"
#include "recorder/results/formats.hpp"
#include "recorder/vstest/log_reader.hpp"
#include "recorder/vstest/runsettings_reader.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/fuzz/targets.hpp"

namespace testtape::fuzz {
namespace {

/// No mutation gets past a block's checksum, though whoever writes a tape can. So this starts behind it.
void read_block(std::string_view input, Catalog& sink) {
    constexpr std::uint32_t rows = 3;
    const std::string provider(take_until(input, '\n'));
    const SourceId source = sink.add_source({.name = "block"});
    for (std::uint32_t i = 0; i < rows; ++i) sink.add_run({sink.add_session({source, provider})});
    tape::decode_block(std::string(input), [&](Event& event) {
        if (event.place.session == 0 || event.place.session > rows || event.place.run > rows)
            throw Error("a row is missing");
        sink.append(event);
    });
}

}  // namespace

void take_dumps(std::string_view input) {
    use_files(input, {results::trx_format(), nunit::dump_format(), vstest::runsettings_format()});
}

void take_console_text(std::string_view input) {
    use_files(input, {console::text_format(), vstest::runsettings_format(), console::excerpt_format()});
    const failure::Checkout none;
    static_cast<void>(
        failure::as_text({.name = before(input, "\n"), .message = input, .stack = input}, none, {}));
}

void take_logs(std::string_view input) { use_files(input, {vstest::log_format(), mtp::log_format()}); }

void take_results(std::string_view input) {
    use_files(input, {results::trx_format(), results::nunit2_format(), results::nunit3_format(),
                      results::xunit_format(), results::junit_format()});
}

void take_features(std::string_view input) {
    use_files(input, {reqnroll::messages_format(), reqnroll::generated_format(), results::trx_format(),
                      reqnroll::feature_format()});
}

void take_tape(std::string_view input) {
    const auto read_into = [&](Catalog& sink) {
        std::uint32_t last_batch = 0;
        if (!tape::is_tape(input)) return read_block(input, sink);
        tape::read_tape(input, sink, last_batch);
    };
    // Offsets make a block's size hard to change.
    use_recording(read_into, std::hash<std::string_view>()(input));
}

}  // namespace testtape::fuzz
