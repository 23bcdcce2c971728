// Runs selected tests in place, as an IDE does: it discovers them in design mode and sends them back as test
// cases. The platform's messages go to standard output. It exits with 1 if a test failed or the run broke
// off. With `all` for NAMES it sends every test that it finds.
//
// Usage: run_selected ASSEMBLY RUNSETTINGS NAMES RESULTS
//        run_selected --mtp CLIENT ASSEMBLY RUNSETTINGS NAMES RESULTS [OPTION...]
// NAMES has one full name a line. RESULTS gets one JSON array, [full name, outcome], for each result.
//
// With --mtp it uses the server mode of Microsoft.Testing.Platform under the client's name, for which `vs` is
// Visual Studio's. NAMES may then be `-`, to send no selection, or a file `*.uids` of ids to send without a
// discovery. The run's process gets the options.

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "engine/support/files.hpp"
#include "live/dotnet/mtp/client.hpp"
#include "live/dotnet/sdk.hpp"
#include "live/dotnet/vstest/client.hpp"
#include "live/os/file_writing.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/vstest/run_settings.hpp"
#include "schemas/vstest.hpp"

namespace {

namespace fs = std::filesystem;
using namespace testtape;
using vstest::Reply;

constexpr std::chrono::minutes time_limit{10};

/// A name may begin or end with a space.
std::vector<std::string> names_in(const fs::path& file) {
    std::vector<std::string> names;
    std::istringstream text(contents_of(file));
    for (std::string line; std::getline(text, line);) {
        if (line.ends_with('\r')) line.pop_back();
        if (!line.empty()) names.push_back(line);
    }
    if (names.empty()) throw Error(fmt::format("{}: it names no test", file.string()));
    return names;
}

template <class Answer>
Answer shown(Answer reply) {
    for (const vstest::Notice& notice : reply.notices) fmt::print("{}\n", notice.text);
    if (reply.end == Reply::End::timed_out)
        throw Error("the platform did not answer " + dotnet::within(time_limit));
    return reply;
}

bool run_selected(const fs::path& assembly, const fs::path& settings_file, const fs::path& names_file,
                  const fs::path& results_file) {
    const std::string settings = vstest::RunSettings(settings_file).xml();
    TemporaryFolder scratch;
    vstest::Client client(dotnet::Sdk(scratch).test_runner({}));

    auto found = shown(client.discover({&assembly, 1}, settings, time_limit)).tests;
    const auto picked = names_file == "all" ? vstest::Picked{.tests = std::move(found)}
                                            : vstest::pick_by_name(std::move(found), names_in(names_file));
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

/// NUnit's adapter 5.0 tells the full name to no client but Visual Studio.
std::string name_of(const Test& test) { return test.full_name.empty() ? test.name : test.full_name; }

/// In the order of the file. With `all` for it, as they are discovered.
std::vector<mtp::Node> pick(const mtp::Client& client, const fs::path& names_file, mtp::Naming naming) {
    std::vector<mtp::Node> picked;
    if (names_file.extension() == ".uids") {
        for (const std::string& uid : names_in(names_file))
            picked.push_back({.uid = uid, .display_name = uid});
        return picked;
    }
    std::vector<std::string> names;
    std::multimap<std::string, mtp::Node> found;
    for (mtp::Node node : shown(client.discover(time_limit)).nodes) {
        names.push_back(name_of(mtp::test_of(node, naming)));
        // Visual Studio names a test as VSTest does, if the server gives it that name.
        if (!node.vstest_name.empty()) node.uid = node.vstest_name;
        found.emplace(names.back(), std::move(node));
    }
    if (names_file != "all") names = names_in(names_file);
    std::set<std::string> uids;
    for (const std::string& name : names) {
        if (!found.contains(name)) throw Error(fmt::format("there is no test {}", name));
        for (auto [each, end] = found.equal_range(name); each != end; ++each) {
            if (uids.insert(each->second.uid).second) picked.push_back(each->second);
        }
    }
    return picked;
}

bool run_on_testing_platform(std::span<const std::string> arguments) {
    const fs::path assembly = fs::absolute(arguments[1]).lexically_normal();
    const bool nunit = dotnet::packages_of(assembly).contains(vstest::adapter_package);
    const mtp::Naming naming = nunit ? mtp::Naming::nunit : mtp::Naming::by_method;
    TemporaryFolder scratch;
    mtp::Client client{.application = dotnet::Sdk(scratch).command({assembly.string()}, {}),
                       .name = arguments[0] == "vs" ? std::string(mtp::visual_studio) : arguments[0],
                       .settings = vstest::RunSettings(arguments[2]).xml()};
    const bool all = arguments[3] == "-";
    const auto tests = all ? std::vector<mtp::Node>() : pick(client, arguments[3], naming);

    std::string lines;
    bool failed = false;
    client.on_update = [&](const mtp::Node& node) {
        const EventBody event = mtp::event_of(node, naming);
        if (const auto* finished = std::get_if<TestFinished>(&event)) {
            lines += nlohmann::json::array({name_of(finished->test), node.state}).dump() + "\n";
            failed = failed || finished->result.outcome == Outcome::failed;
        }
    };
    std::ranges::copy(arguments.subspan(5), std::back_inserter(client.application.arguments));
    const mtp::Reply run = shown(all ? client.run_all(time_limit) : client.run(tests, time_limit));
    write_atomically(arguments[4], lines);
    return run.end == Reply::End::completed && !failed;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        const std::vector<std::string> arguments(argv + 1, argv + argc);
        if (argc >= 7 && arguments[0] == "--mtp") {
            return run_on_testing_platform(std::span(arguments).subspan(1)) ? 0 : 1;
        }
        if (argc != 5) throw Error("usage: run_selected [--mtp CLIENT] ASSEMBLY RUNSETTINGS NAMES RESULTS");
        return run_selected(fs::absolute(argv[1]).lexically_normal(), argv[2], argv[3], argv[4]) ? 0 : 1;
    } catch (const std::exception& error) {
        static_cast<void>(std::fprintf(stderr, "run_selected: %s\n", error.what()));
        return 2;
    }
}
