#include "live/python/scripts.hpp"

#include <live/python/shipped.h>

#include "live/os/system.hpp"

namespace testtape::python {

std::filesystem::path unpack_scripts(TemporaryFolder& folder) {
    for (const auto& [name, text] : embedded::python_modules)
        folder.write(std::filesystem::path("scripts") / name, text);
    return folder.path() / "scripts";
}

void lead_to_scripts(Variables& variables, const std::filesystem::path& scripts) {
    variables["PYTHONPATH"] = prepended(scripts, environment("PYTHONPATH"));
    if (std::string former = environment("TEST_RUN_PIPE"); !former.empty())
        variables["TESTTAPE_FORMER_PIPE"] = std::move(former);
}

std::string prepended(const std::filesystem::path& entry, const std::string& list) {
    return list.empty() ? entry.string() : entry.string() + ":" + list;
}

}  // namespace testtape::python
