#include "live/os/dotnet.hpp"

#include <filesystem>

namespace testtape::os {

std::string_view dotnet_resolver() { return "libhostfxr.so"; }

std::vector<std::string> dotnet_hosts() {
    std::vector<std::string> hosts;
    for (const std::string name : {"x86", "x64", "arm", "arm64"}) {
        if (std::error_code ignored; std::filesystem::exists("/etc/dotnet/install_location_" + name, ignored))
            hosts.push_back(name);
    }
    return hosts;
}

}  // namespace testtape::os
