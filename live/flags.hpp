#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace testtape {

enum class Exit : std::uint8_t { done = 0, found = 1, unusable = 2 };

/// Takes the declarations of options, for the command line to parse. Each target must live until the command
/// has run.
class Flags {
public:
    virtual void flag(const std::string& names, bool& target, const std::string& help) = 0;
    virtual void option(const std::string& names, std::string& target, const std::string& help) = 0;
    virtual void option(const std::string& names, std::optional<std::string>& target,
                        const std::string& help) = 0;

    /// One value each time it is given.
    virtual void repeated(const std::string& names, std::vector<std::string>& target,
                          const std::string& help) = 0;

    /// The values that help and completion offer for a declared name. The command still checks what it gets.
    virtual void suggest(const std::string& name, const std::vector<std::string>& choices) = 0;

protected:
    ~Flags() = default;
};

}  // namespace testtape
