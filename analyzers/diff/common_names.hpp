#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/diagnosis.hpp"
#include "engine/store/namesakes.hpp"
#include "engine/support/text.hpp"

namespace testtape::diff {

enum class Side : std::uint8_t { a, b };

/// One name for a test that goes by two, because its name holds a build folder or a random argument, or
/// because a source has only the name for display. A name that both runs have is never changed.
class CommonNames {
public:
    CommonNames(const Diagnosis& a, const Diagnosis& b);

    /// The result refers to `name` or to this object.
    [[nodiscard]] std::string_view of(Side side, std::string_view name) const;

    /// Those of the names of these items.
    template <class Items, class Name = std::identity>
    [[nodiscard]] std::vector<NameKey> keys_of(Side side, const Items& items, Name name = {}) const {
        std::vector<NameKey> keys;
        keys.reserve(items.size());
        for (const auto& item : items) keys.push_back(key_of(of(side, std::invoke(name, item))));
        return keys;
    }

    /// With marks in place of the assembly's folder and of those above it, where the runs differ in them.
    [[nodiscard]] std::string without_folders(Side side, std::string_view text) const;

    /// How many of A's names were taken for random.
    [[nodiscard]] std::size_t random() const { return random_; }

private:
    struct Names {
        std::vector<std::string_view> own;  ///< That are not yet matched with any of the other run.
        std::vector<std::string> folders;   ///< The deepest first.
        TextMap<std::string> aliases;
    };

    void find_folders(std::string_view a, std::string_view b);
    static void match_displayed(Names& full, const Naming& naming, const Diagnosis& displayed);
    std::size_t match_by(const std::function<std::string(Side, std::string_view)>& key);

    std::array<Names, 2> sides_;
    std::size_t random_ = 0;
};

}  // namespace testtape::diff
