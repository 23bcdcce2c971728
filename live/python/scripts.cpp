#include "live/python/scripts.hpp"

#include <live/python/shipped.h>

#include "live/os/conventions.hpp"
#include "live/os/system.hpp"

namespace testtape::python {

std::filesystem::path unpack_scripts(TemporaryFolder& folder) {
    for (const auto& [name, text] : embedded::python_modules)
        folder.write(std::filesystem::path("scripts") / name, text);
    return folder.path() / "scripts";
}

void lead_to_scripts(Variables& variables, const std::filesystem::path& scripts) {
    variables["PYTHONPATH"] = os::prepended(scripts, environment("PYTHONPATH"));
    if (std::string former = environment("TEST_RUN_PIPE"); !former.empty())
        variables["TESTTAPE_FORMER_PIPE"] = std::move(former);
}

}  // namespace testtape::python
