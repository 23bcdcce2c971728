#include "live/dotnet/run/output_folder.hpp"

namespace testtape::dotnet {

generations::Plan plan_for(const std::filesystem::path& assembly) {
    using std::filesystem::path;
    return {
        .folder = assembly.parent_path(),
        .is_left_by_runs =
            [](const path& file) {
                return (file.parent_path() == "Dump" && file.extension() == ".dump") ||
                       file == "TestResults" || file == "nunit_random_seed.tmp";
            },
        // A collector of coverage rewrites them, and may be ended before it has put them back.
        .is_code = [](const path& file) { return file.extension() == ".dll" || file.extension() == ".pdb"; }};
}

}  // namespace testtape::dotnet
