#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <set>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/contracts/values.hpp"
#include "engine/secrets/reach.hpp"
#include "engine/support/text.hpp"

namespace testtape::secrets {

/// Stands for a value just after its name.
inline constexpr std::string_view left_out = "...";

/// Values that must be neither stored nor printed. Any thread may use it.
class Secrets {
public:
    /// The value of a run parameter, or of whatever has the name of a secret.
    void add(std::string_view name, std::string_view value);

    [[nodiscard]] bool empty() const { return empty_; }
    [[nodiscard]] std::vector<Field> all() const;

    /// Puts `‹name›` in place of each value, escaped or not, as far as its Reach goes. Different values get
    /// different names, so tests that were told apart still are. Even the shortest value goes where it
    /// follows its name, except in a Text::name.
    void mask(std::string& text, Text kind) const;

    [[nodiscard]] std::string masked(std::string text, Text kind) const {
        mask(text, kind);
        return text;
    }

private:
    struct Entry {
        std::string name;
        std::string value;
        std::string mask;
        Reach reach;
    };

    struct Found {
        std::size_t begin;
        std::size_t end;
        std::string_view mask;
    };

    /// The numbers of the entries that may start with each byte.
    using Index = std::array<std::vector<std::size_t>, 256>;

    void add_entry(std::string_view name, std::string_view value);
    void find_values(std::string_view text, Text kind, std::vector<Found>& found) const;
    void find_after_names(std::string_view text, std::vector<Found>& found) const;
    void find_cut_values(std::string_view text, Text kind, std::vector<Found>& found) const;

    mutable std::shared_mutex mutex_;
    std::atomic<bool> empty_ = true;
    std::vector<Entry> entries_;
    std::set<std::pair<std::string, std::string>> added_;
    TextMap<std::string> masks_;  ///< By the value.
    TextMap<std::size_t> uses_;   ///< Of each name in a mask.
    Index by_value_;
    Index by_name_;
};

/// Those of this process: of its environment, and of the settings and commands that it has handled.
Secrets& known();

}  // namespace testtape::secrets
