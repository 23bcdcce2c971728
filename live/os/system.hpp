#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "engine/support/command_line.hpp"

// What the operating system knows of this process and its user.

namespace testtape {

/// For the start of main. Text is then UTF-8, files are bytes, and a write past `ulimit -f` fails like any
/// other.
void prepare_process();

std::optional<std::string> environment_if_set(const std::string& name);

/// A variable of our environment; empty if it is not set.
inline std::string environment(const std::string& name) { return environment_if_set(name).value_or(""); }

Variables whole_environment();

/// For this process and the children that it starts from now on. No other thread may be running.
void set_environment(const std::string& name, const std::string& value);

/// Adds the secrets among our own variables to secrets::known().
void note_environment();

/// Empty if the system has none for the user.
std::string user_name();

bool may_write_in(const std::filesystem::path& folder);

/// As a shell matches, but `*` also matches a slash.
bool matches_glob(const std::string& pattern, const std::filesystem::path& path);

/// A function of a shared library, which is loaded for good. Throws Error, with the system's reason.
void* address_in_library(const std::filesystem::path& library, const char* name);

template <class Function>
Function* function_in_library(const std::filesystem::path& library, const char* name) {
    return reinterpret_cast<Function*>(address_in_library(library, name));
}

}  // namespace testtape
