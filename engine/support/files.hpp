#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace testtape {

struct FileCloser {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// Takes the next piece of a text. Throws Error if it cannot.
using Write = std::function<void(std::string_view)>;

/// The bytes of a whole file. Throws Error, naming the file. Evidence, which may be large and in any
/// encoding, is read as a stream instead.
std::string contents_of(const std::filesystem::path& file);

/// Empty unless it is an ordinary file that can be read.
std::string contents_if_any(const std::filesystem::path& file);

}  // namespace testtape
