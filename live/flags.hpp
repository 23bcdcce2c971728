#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace testtape {

// NOLINTNEXTLINE(performance-enum-size): `record` passes on any code, and those of Windows have 32 bits
enum class Exit : std::int32_t { done = 0, found = 1, unusable = 2 };

/// Takes the declarations of options, for the command line to parse. Each target must live until the command
/// has run.
class Flags {
public:
    /// How many further words a declared option takes, by the word that names it; nothing for any other word.
    using Arity = std::function<std::optional<std::size_t>(const std::string& word)>;
    /// Takes another program's options out of the words, and gives those that are left for the parser.
    using Sifter =
        std::function<std::vector<std::string>(std::span<const std::string> words, const Arity& arity)>;

    virtual void sift(Sifter sifter) = 0;
    /// Several providers may declare one flag.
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
