#include "tests/unit/support.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "analyzers/nunit/analyzer.hpp"
#include "recorder/intake.hpp"
#include "recorder/nunit/dump_reader.hpp"
#include "recorder/vstest/runsettings_reader.hpp"

namespace testtape::testing {

std::string corpus_dump(std::string_view run) {
    // CTest runs the tests in the project's root.
    for (const auto& file :
         std::filesystem::directory_iterator(std::filesystem::path("corpora/runs") / run)) {
        if (!file.path().filename().string().starts_with("E_")) continue;
        std::ostringstream bytes;
        bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
        return bytes.str();
    }
    throw std::runtime_error("no dump in " + std::string(run));
}

void read_into(EventSink& sink, std::string_view bytes) {
    MemoryStream stream(bytes);
    Intake({vstest::runsettings_format(), nunit::dump_format()}, sink).read("E_Some.dll.dump", stream);
}

Report report_on(std::string_view bytes) {
    Analysis analysis({nunit::make_analyzer()});
    read_into(analysis, bytes);
    return analysis.report();
}

}  // namespace testtape::testing
