#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/dotnet/doctor/request.hpp"
#include "live/dotnet/target.hpp"
#include "live/flags.hpp"

namespace testtape::dotnet {

/// The flags that choose a build, for any command that takes a project.
void declare_build(Flags& flags, DiscoverOptions& options);

/// The options of `dotnet test` on our own command line, in any of their spellings.
class TestOptions {
public:
    enum class Use : std::uint8_t { listing, running };

    void declare(Flags& flags, Use use);
    /// The words after `--`.
    void take_foreign(const std::vector<std::string>& words);
    /// For what the command line leaves open.
    void complete(const std::optional<std::string>& settings,
                  const std::optional<std::string>& configuration);

    /// What they say of the build and of the settings. Throws Error.
    [[nodiscard]] DiscoverOptions build() const;
    /// All but those that our own parser has taken, and the settings. Throws Error.
    [[nodiscard]] doctor::Request request() const;
    /// One that only .NET has a use for, as it was typed; empty if there is none.
    [[nodiscard]] std::string first() const;
    /// Those before the dashes, unchecked.
    [[nodiscard]] const doctor::Request& given() const { return given_; }
    /// Whether a logger or a report is among them.
    [[nodiscard]] bool has_reports() const;

private:
    std::vector<std::string> sift(std::span<const std::string> words, const Flags::Arity& arity, Use use);

    DiscoverOptions declared_;
    doctor::Request given_;
    std::vector<std::string> foreign_;
    std::vector<std::string> values_;
    std::string default_settings_;
    std::string default_configuration_;
    bool coverage_ = false;
    // The parser declares the others only for its help.
    std::string unused_value_;
    bool unused_flag_ = false;
};

/// Whether it is for whatever runs the tests. The build, and we ourselves, see to the others.
bool is_for_platform(const doctor::Option& option);
/// As it was typed, without its value, which may be a secret.
std::string name_as_typed(const doctor::Option& option);

}  // namespace testtape::dotnet
