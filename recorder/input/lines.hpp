#pragma once

#include <string>
#include <vector>

namespace testtape {

/// The lines of a text file that are not blank, without their indentation. `-` is standard input. Throws
/// Error, naming the file.
std::vector<std::string> read_lines(const std::string& path);

}  // namespace testtape
