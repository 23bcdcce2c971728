// Runs selected tests in place, as an IDE does: it discovers them in design mode and sends them back as test
// cases. The platform's messages go to standard output. It exits with 1 if a test failed or the run broke
// off.
//
// Usage: run_selected ASSEMBLY RUNSETTINGS NAMES RESULTS
// NAMES has one full name a line. RESULTS gets one JSON array, [full name, outcome], for each result.

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "engine/support/files.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/dotnet/sdk.hpp"
#include "recorder/vstest/client.hpp"
#include "recorder/vstest/run_settings.hpp"

namespace {

namespace fs = std::filesystem;
using namespace testtape;
using vstest::Reply;

constexpr std::chrono::minutes time_limit{10};

/// A name may begin or end with a space.
std::vector<std::string> names_in(const fs::path& file) {
    std::vector<std::string> names;
    std::istringstream text(dotnet::contents_of(file));
    for (std::string line; std::getline(text, line);) {
        if (line.ends_with('\r')) line.pop_back();
        if (!line.empty()) names.push_back(line);
    }
    if (names.empty()) throw Error(fmt::format("{}: it names no test", file.string()));
    return names;
}

Reply shown(Reply reply) {
    for (const vstest::Notice& notice : reply.notices) fmt::print("{}\n", notice.text);
    if (reply.end == Reply::End::timed_out)
        throw Error("the platform did not answer " + dotnet::within(time_limit));
    return reply;
}

bool run_selected(const fs::path& assembly, const fs::path& settings_file, const fs::path& names_file,
                  const fs::path& results_file) {
    const std::vector<std::string> names = names_in(names_file);
    const std::string settings = vstest::RunSettings(settings_file).xml();
    TemporaryFolder scratch;
    vstest::Client client(dotnet::Sdk(scratch).test_runner({}));

    const auto picked =
        vstest::pick_by_name(shown(client.discover({&assembly, 1}, settings, time_limit)).tests, names);
    if (!picked.unknown.empty()) {
        throw Error(fmt::format("{} not found, such as {}",
                                counted(picked.unknown.size(), "name was", "names were"),
                                picked.unknown.front()));
    }
    const Reply run = shown(client.run_tests(picked.tests, settings, time_limit));

    std::string lines;
    bool passed = run.end == Reply::End::completed;
    for (const vstest::TestResult& test : run.results) {
        lines += nlohmann::json::array({test.of.test.full_name, test.result.status}).dump() + "\n";
        passed = passed && test.result.outcome != Outcome::failed;
    }
    write_atomically(results_file, lines);
    return passed;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 5) throw Error("usage: run_selected ASSEMBLY RUNSETTINGS NAMES RESULTS");
        return run_selected(fs::absolute(argv[1]).lexically_normal(), argv[2], argv[3], argv[4]) ? 0 : 1;
    } catch (const std::exception& error) {
        static_cast<void>(std::fprintf(stderr, "run_selected: %s\n", error.what()));
        return 2;
    }
}
