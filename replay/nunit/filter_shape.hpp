#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace testtape::nunit {

/// What can be said of a filter in NUnit's XML without applying it to a test.
struct FilterShape {
    enum class Kind : std::uint8_t {
        none,        ///< `<filter/>`
        blank,       ///< `<filter></filter>`: a list of no names to the adapter, and no filter to NUnit.
        no_tests,    ///< `<notestsfound/>`, on which the adapter skips the assembly.
        list,        ///< Exact full names.
        expression,  ///< Any other well-formed filter.
        rootless,    ///< Well-formed, with another root than `filter`.
        malformed,
    };

    FilterShape(std::string_view xml, std::uint32_t at_line);

    [[nodiscard]] bool is(Kind other) const { return kind == other; }
    [[nodiscard]] bool lets_everything_through() const { return is(Kind::none) || is(Kind::blank); }

    // The adapter looks for these in the text, so `<cat re='1'>` is not one of them and a negated one is.
    [[nodiscard]] bool has_category() const;
    [[nodiscard]] bool has_partition() const;

    /// Whether it has the clause that the adapter adds to keep explicit tests from running.
    [[nodiscard]] bool excludes_explicit() const;

    /// For people: `no filter`, `a list of 12 names`, or the XML without its root.
    [[nodiscard]] std::string brief() const;

    std::string text;
    std::uint32_t line = 0;
    Kind kind = Kind::malformed;
    std::vector<std::string> names;  ///< Of a list.
};

}  // namespace testtape::nunit
