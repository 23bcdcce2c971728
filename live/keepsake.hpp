#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace testtape {

/// The result of some work, kept in the state folder to save doing it again. It holds for one key, one
/// environment, one day and one build of this program. Losing it costs only time.
class Keepsake {
public:
    /// Each `subject` has one file on its `shelf`. `key` is all else that the result depends on.
    Keepsake(const std::filesystem::path& state, std::string_view shelf, std::string_view subject,
             std::string_view key);

    /// Nothing unless it holds, and is whole.
    [[nodiscard]] std::optional<std::string> take() const;

    /// Keeps nothing that has a known secret in it.
    void keep(std::string_view bytes) const;
    void drop() const;

private:
    [[nodiscard]] std::string seal_of(std::string_view bytes) const;

    std::filesystem::path file_;
    std::string key_;
};

}  // namespace testtape
