#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace testtape::generations {

enum class FileKind : std::uint8_t { other, managed, native };

struct PlannedFile {
    std::filesystem::path source;
    std::filesystem::path relative;
    FileKind kind = FileKind::other;
};

/// A provider's word on what to stage.
struct Plan {
    std::string framework;
    std::filesystem::path source;  ///< The suite, as the user knows it. Its generations succeed each other.
    std::filesystem::path entry;   ///< The relative path of the file that a host loads.
    std::vector<PlannedFile> files;
};

struct ListedFile {
    std::filesystem::path relative;
    FileKind kind = FileKind::other;
    bool executable = false;
    std::string digest;  ///< Of its bytes.

    bool operator==(const ListedFile&) const = default;
};

/// What a generation consists of.
struct Manifest {
    std::string hash;  ///< 16 hexadecimal digits, from all that follows.
    std::string framework;
    std::filesystem::path entry;
    std::vector<ListedFile> files;  ///< Sorted by their relative paths.

    [[nodiscard]] std::vector<std::filesystem::path> index_of(FileKind kind) const;
};

/// The name that the files would have as a generation. Throws Error.
std::string hash_of(const Plan& plan);

}  // namespace testtape::generations
