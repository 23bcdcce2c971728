#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/contracts/event.hpp"
#include "live/dotnet/dump_text.hpp"

namespace testtape::dotnet {

/// A dump that the NUnit adapter has written beside an assembly.
class Dump {
public:
    enum class Kind : char { discovery = 'D', execution = 'E' };

    static std::optional<Dump> of(const std::filesystem::path& assembly, Kind kind);

    /// The dump that `discover` makes the adapter write. The assembly's folder is left as it was. Callers
    /// with one `state` folder take turns.
    static std::optional<Dump> borrowed(const std::filesystem::path& assembly,
                                        const std::filesystem::path& state,
                                        const std::function<void()>& discover);

    /// What the adapter had written to the dump of a user's own run.
    static Dump captured(const std::filesystem::path& assembly, DumpText text);

    static std::filesystem::path file_of(const std::filesystem::path& assembly, Kind kind);

    /// Deletes the dumps and the saved seed, which would carry over into the next run.
    static void clear(const std::filesystem::path& assembly);

    /// Makes it read as if the assembly had been in this folder.
    void move_to(const std::filesystem::path& folder);

    [[nodiscard]] bool has_tests() const;

    /// Adds to what the dump does not state.
    void add(Fact fact) { facts_.push_back(std::move(fact)); }

    /// Each session begins with those facts, and with the versions of the NUnit packages.
    void read_into(EventSink& sink) const;

private:
    Dump(const std::filesystem::path& assembly, Kind kind, DumpText text);

    std::filesystem::path assembly_;
    Kind kind_;
    DumpText text_;
    bool captured_ = false;
    std::vector<Fact> facts_;
};

/// The seed of the last discovery in the assembly's folder, which the adapter uses again in a run.
std::optional<std::string> saved_seed(const std::filesystem::path& assembly);

}  // namespace testtape::dotnet
