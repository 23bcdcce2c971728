#include "cli/bundle.hpp"

#include <cstdlib>
#include <filesystem>

#include "recorder/process/foreground.hpp"

namespace testtape::cli {

void use_bundled_fonts() {
    const auto settings = own_program().parent_path().parent_path() / "lib/testtape/fonts/fonts.conf";
    if (std::error_code ignored; std::filesystem::exists(settings, ignored))
        setenv("FONTCONFIG_FILE", settings.c_str(), 1);
}

}  // namespace testtape::cli
