#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/support/text.hpp"

// A build, as the pieces that change as a whole. Start reading here; then log.hpp, map.hpp and affected.hpp.

namespace testtape::impact {

using UnitId = std::uint32_t;

/// The numbers are those of the providers' descriptions, and are stored in tapes.
enum Trait : std::uint16_t {
    wide = 1,          ///< Any test may depend on it, as on a package.
    shape = 2,         ///< Reflection sees it.
    reflective = 4,    ///< It may look at any shape.
    opaque = 8,        ///< It may depend on anything, as when it starts a process.
    remembers = 16,    ///< It looks like a cache.
    sets_up_all = 32,  ///< It prepares for all tests, or cleans up after them.
    test_method = 64,
    computed = 128,  ///< Its cases may come from code that runs when the tests are listed.
    read_file = 256,
    inspects = 512,  ///< It reads compiled code, and so may depend on anything, even on the probes.
};

/// A method with its lambdas, the declaration of a type, or a file.
struct Unit {
    std::string name;  ///< For people, and the same in every build and folder.
    std::uint64_t hash = 0;
    std::uint16_t traits = 0;
    std::vector<std::string> needs;  ///< It changes with these. The first is its owner, such as its class.
};

class Units {
public:
    /// Takes a provider's lines, each with tabs between: the hash, the traits, the number of its probes, the
    /// name, and the needs. A line `#NAME` starts a part, such as an assembly, whose probes are numbered from
    /// 0. Throws Error.
    void read(std::string_view description);

    /// Units of one name count as one.
    UnitId add(Unit unit);

    [[nodiscard]] std::optional<UnitId> find(std::string_view name) const;
    [[nodiscard]] const Unit& operator[](UnitId id) const { return all_[id]; }
    [[nodiscard]] UnitId size() const { return static_cast<UnitId>(all_.size()); }

    /// The unit of each of its probes; null if there is no such part.
    [[nodiscard]] const std::vector<UnitId>* part(std::string_view name) const;

    /// For `read`. It has no needs and no parts.
    [[nodiscard]] std::string text() const;

private:
    std::vector<Unit> all_;
    TextMap<UnitId> by_name_;
    TextMap<std::vector<UnitId>> parts_;
};

/// Rising, and each once.
using Reach = std::vector<UnitId>;

void tidy(Reach& reach);

std::uint64_t hash_of(std::string_view bytes);

/// Up to the next `mark`, which it moves past.
std::string_view take_field(std::string_view& line, char mark = '\t');

/// Throws Error unless it is a number up to `most`.
std::uint64_t number_in(std::string_view field, std::uint64_t most, int base = 10);

}  // namespace testtape::impact
