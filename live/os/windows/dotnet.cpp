#include "live/os/dotnet.hpp"

#include "live/os/windows/api.hpp"

namespace testtape::os {

std::string_view dotnet_resolver() { return "hostfxr.dll"; }

std::vector<std::string> dotnet_hosts() {
    std::vector<std::string> hosts = {"windows"};
    for (const std::string name : {"x86", "x64", "arm64"}) {
        const std::wstring key =
            LR"(SOFTWARE\WOW6432Node\dotnet\Setup\InstalledVersions\)" + windows::wide(name);
        if (RegGetValueW(HKEY_LOCAL_MACHINE, key.c_str(), L"InstallLocation", RRF_RT_REG_SZ, nullptr, nullptr,
                         nullptr) == ERROR_SUCCESS)
            hosts.push_back(name);
    }
    return hosts;
}

}  // namespace testtape::os
