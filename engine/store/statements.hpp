#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace testtape {

/// A place in a source, and what stands there.
struct Evidence {
    std::string file;
    std::uint32_t line = 0;
    std::string shows;
};

/// Something that a source states, and where.
struct Stated {
    std::string text;
    std::uint32_t line = 0;
};

/// The first statement under each key.
class Statements {
public:
    void add(std::string_view key, std::string_view text, std::uint32_t line);
    void add(std::string_view group, std::string_view name, std::string_view text, std::uint32_t line);

    /// Replaces a statement; an empty text removes it.
    void set(std::string_view key, std::string_view text);

    /// Null if there is none.
    [[nodiscard]] const Stated* find(std::string_view key) const;
    [[nodiscard]] const Stated* find(std::string_view group, std::string_view name) const;

    /// Those of one group, by name.
    [[nodiscard]] Statements of_group(std::string_view group) const;

    [[nodiscard]] bool empty() const { return by_key_.empty(); }
    [[nodiscard]] auto begin() const { return by_key_.begin(); }
    [[nodiscard]] auto end() const { return by_key_.end(); }

private:
    std::map<std::string, Stated, std::less<>> by_key_;
};

}  // namespace testtape
