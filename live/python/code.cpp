#include "live/python/code.hpp"

#include <fmt/format.h>

#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/slices.hpp"
#include "live/excerpt.hpp"
#include "live/os/child.hpp"

namespace testtape::python {

std::shared_ptr<impact::Code> code_of(CommandLine& host, const std::filesystem::path& scripts,
                                      const std::filesystem::path& folder, std::string arguments,
                                      const run::Order& order) {
    const std::filesystem::path project = host.variables.at("PROJECT_ROOT_PATH");
    auto code = std::make_shared<impact::Code>();
    code->root = impact::root_above(project);
    const std::string place = project.lexically_relative(code->root).generic_string();
    code->name = place == "." ? "this project" : place;
    code->keys_of = [](const run::Item& item) { return std::vector{item.test.full_name}; };
    code->repeats_itself = true;

    const std::filesystem::path cache =
        impact::cache_folder(order.state) / fmt::format("python-{:x}.json", impact::hash_of(place));
    CommandLine command = host;
    command.arguments = {"-B", (scripts / "testtape_units.py").string(), project.string(), cache.string(),
                         (folder / "units").string()};
    code->describe = [command, folder, arguments = std::move(arguments)] {
        const Finished done = run_to_end(command, std::chrono::minutes(10));
        if (done.exit_code != 0) throw Error("its code cannot be read: " + excerpt(lines_of(done.output)));
        impact::Units units;
        units.read(contents_of(folder / "units"));
        units.add({"an argument of pytest", impact::hash_of(arguments), impact::wide});
        return units;
    };
    if (order.traces) host.variables["TESTTAPE_TRACES"] = (code->logs = folder).string();
    return code;
}

}  // namespace testtape::python
