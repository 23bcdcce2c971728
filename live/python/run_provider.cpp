#include "live/python/run_provider.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "engine/support/text.hpp"
#include "live/os/deadline.hpp"
#include "live/terminal.hpp"
#include "recorder/python/suite.hpp"
#include "schemas/followed_run.hpp"
#include "schemas/run.hpp"

namespace testtape {

void PythonProvider::declare(Flags& arguments) {
    declare_for_discovery(arguments);
    arguments.flag("--coverage", choices_.coverage, "Measure which lines the tests run");
    arguments.flag("--debug", choices_.debug,
                   "Python: wait for debugpy to attach; one host, and no time limit");
    arguments.option("--debug-port", port_,
                     "Python: on this port of 127.0.0.1; 5678 unless given, and 0 for any");
}

void PythonProvider::declare_for_discovery(Flags& arguments) {
    arguments.option("--python", choices_.python,
                     "Python: the interpreter or the environment; else the project's own");
    arguments.option("--python-framework", choices_.framework,
                     "Python: pytest, unittest or django. Its own arguments go after --");
    arguments.suggest("--python-framework", {"pytest", "unittest", "django"});
}

void PythonProvider::complete(const RunDefaults& defaults) {
    if (choices_.framework.empty() && python::is_framework(defaults.framework))
        choices_.framework = defaults.framework;
}

std::string PythonProvider::first_flag() const {
    if (!choices_.python.empty()) return "--python";
    if (!choices_.framework.empty()) return "--python-framework";
    if (port_) return "--debug-port";
    return choices_.debug ? "--debug" : "";
}

void PythonProvider::adjust(run::Options& options) const {
    if (!choices_.debug && !port_) return;
    options.jobs = 1;
    options.timeout = Ticks::zero();
}

std::vector<std::string> PythonProvider::targets_in(const std::filesystem::path& folder) const {
    return takes(folder.string()) ? std::vector{folder.string()} : std::vector<std::string>();
}

std::vector<run::OpenSuite> PythonProvider::open(std::span<const std::string> targets,
                                                 const run::Order& order) try {
    if (!choices_.framework.empty() && !python::is_framework(choices_.framework))
        throw Error(fmt::format("--python-framework takes pytest, unittest or django, and not {}",
                                choices_.framework));
    if (port_) {
        const auto port = parse_integer(*port_);
        if (port < 0 || port > std::numeric_limits<std::uint16_t>::max())
            throw Error(fmt::format("--debug-port takes a number from 0 to 65535, and not {}", *port_));
        choices_.debug = true;
        choices_.debug_port = static_cast<std::uint16_t>(*port);
    }
    return provider_.emplace(choices_).open(targets, order);
} catch (const Error&) {
    provider_.reset();  // Its folder puts off Ctrl+C.
    throw;
}

bool PythonProvider::discover(std::span<const std::string> targets, const std::optional<std::string>& filter,
                              EventSink& sink) {
    const run::Order order{
        .filter = filter,
        .progress = [](std::string_view line) { tells_to_terminal() ? tell(line) : void(); },
        .warning = tell};
    run::Journal journal(sink, "(discovery)", now());
    journal.state(0, run::fact::request, "discovery");
    for (const auto& [suite, driver, code] : open(targets, order)) {
        journal.add(suite, now());
        for (const std::string& error : suite.errors) tell(error.substr(0, error.find('\n')));
    }
    journal.end(now());
    tidy_up(order);
    return journal.errors() == 0;
}

void PythonProvider::conclude(run::Journal& journal) {
    for (std::string& error : provider_->conclude())
        journal.log(0, run::topic::error, std::move(error), now());
    for (Payload& payload : provider_->coverage().payloads()) journal.keep(0, std::move(payload));
    journal.state(0, run::fact::scope, python::scope_text(provider_->scope()));
    table_ += provider_->coverage().table();
}

std::string PythonProvider::take_appendix() { return std::exchange(table_, ""); }

}  // namespace testtape
