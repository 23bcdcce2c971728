#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "recorder/input/byte_stream.hpp"

namespace testtape {

/// Whether a file that starts with these bytes is zip, tar, gzip or zstd. Give 512, or the whole file.
bool is_archive(std::string_view head);

/// What one archive has grown to, with all the archives in it. Each method throws Error past its limit.
class Expansion {
public:
    void enter();
    void leave() { --depth_; }
    void add_file();

    /// Counts only for the outermost archive, whose size is the one that the user sees.
    void add_packed(std::size_t bytes, int depth) { packed_ += depth == 1 ? bytes : 0; }
    void add_unpacked(std::size_t bytes);

    [[nodiscard]] int depth() const { return depth_; }

private:
    int depth_ = 0;
    std::size_t files_ = 0;
    std::uint64_t packed_ = 0;
    std::uint64_t unpacked_ = 0;
};

using ArchiveVisitor = std::function<void(std::string_view path, ByteStream& file)>;

/// Gives each file in the archive to `visit`, with its path there. The path is empty for the one file of a
/// compressed stream. Nothing is written to disk. Throws Error for an archive that is damaged, encrypted or
/// beyond a limit.
void read_archive(ByteStream& bytes, const ArchiveVisitor& visit);

/// For an archive that may lie in another: both count towards one `expansion`.
void read_archive(ByteStream& bytes, Expansion& expansion, const ArchiveVisitor& visit);

}  // namespace testtape
