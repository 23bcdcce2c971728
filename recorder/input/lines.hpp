#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace testtape {

/// As UTF-8 with line feeds. Throws Error, without the file's name.
std::string text_of_file(const std::filesystem::path& path);

/// The lines of a text file that are not blank, without their indentation. `-` is standard input. Throws
/// Error, naming the file.
std::vector<std::string> read_lines(const std::string& path);

}  // namespace testtape
