#include "cli/bundle.hpp"

#include <filesystem>

#include "live/os/foreground.hpp"
#include "live/os/system.hpp"

namespace testtape::cli {

void use_bundled_fonts() {
    const auto settings = own_program().parent_path().parent_path() / "lib/testtape/fonts/fonts.conf";
    if (std::error_code ignored; std::filesystem::exists(settings, ignored))
        set_environment("FONTCONFIG_FILE", settings.string());
}

}  // namespace testtape::cli
