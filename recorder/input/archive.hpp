#pragma once

#include <functional>
#include <string_view>

#include "recorder/input/byte_stream.hpp"

namespace testtape {

/// Whether a file that starts with these bytes is zip, tar, gzip or zstd. Give 512, or the whole file.
bool is_archive(std::string_view head);

/// Gives each file in the archive to `visit`, with its path there. The path is empty for the one file of a
/// compressed stream. Nothing is written to disk. Throws Error for an archive that is damaged or encrypted.
void read_archive(ByteStream& bytes,
                  const std::function<void(std::string_view path, ByteStream& file)>& visit);

}  // namespace testtape
