#pragma once

#include <cstdint>
#include <string_view>

// A parameter may hold a password, or just `Shop`. What a value and its name look like decides where it can
// be replaced without harm to the names, paths and phrases that the analysis reads.

namespace testtape::secrets {

enum class Text : std::uint8_t {
    name,     ///< Of a test, a suite or a file; or a filter.
    logged,   ///< What a platform says, or passes on.
    printed,  ///< What a test says.
};

/// Each takes in those before it.
enum class Match : std::uint8_t {
    never,
    argument,  ///< As a whole argument in a test's name.
    token,     ///< Unless it is a part of a word, of a dotted name or of a path.
    anywhere,
};

struct Reach {
    Match name = Match::never;
    Match logged = Match::never;
    Match printed = Match::never;

    [[nodiscard]] Match in(Text text) const {
        if (text == Text::name) return name;
        return text == Text::logged ? logged : printed;
    }
};

/// Whether a variable, an option or a key of this name, such as `DB_PASSWORD` or `apiKey`, holds a secret.
bool is_secret_name(std::string_view name);

/// The same for a name that only hints at one, if its value looks made up. A path is none.
bool is_secret(std::string_view name, std::string_view value);

/// Whether it is a file or a folder, or would be in one that exists.
bool is_path(std::string_view value);

Reach reach_of(std::string_view name, std::string_view value);

}  // namespace testtape::secrets
