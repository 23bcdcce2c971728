#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace testtape::nunit {

/// A .NET regular expression, searched for with PCRE2 where the two are known to agree. Anywhere else it
/// throws Unpredictable.
class Pattern {
public:
    /// Throws FrameworkException for a pattern that .NET rejects too.
    explicit Pattern(std::string_view text);
    Pattern(const Pattern&) = delete;
    Pattern& operator=(const Pattern&) = delete;
    Pattern(Pattern&&) = delete;
    Pattern& operator=(Pattern&&) = delete;
    ~Pattern();

    [[nodiscard]] bool found_in(std::string_view subject) const;

private:
    struct Compiled;

    std::string text_;
    std::optional<std::string> literal_;
    std::unique_ptr<Compiled> compiled_;
    bool counts_characters_ = false;      ///< .NET sees two in a character above U+FFFF.
    bool classifies_characters_ = false;  ///< The two differ on marks, and on some cases of letters.
};

}  // namespace testtape::nunit
