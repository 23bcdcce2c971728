#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analyzers/history/history.hpp"
#include "live/readers.hpp"

namespace testtape {

/// `named`, or if that is empty, `.testtape` beside the nearest testtape.toml or else in the current folder.
/// It is absolute, and need not exist.
std::filesystem::path state_folder(const std::string& named);

/// Where `run` leaves its tapes.
inline std::filesystem::path tapes_folder(const std::filesystem::path& state) { return state / "tapes"; }

/// Brings the index up to date with the tapes, and names on standard error those that it skips. Without tapes
/// the history is empty, and nothing is created. Throws Error if they cannot be listed.
History open_history(const Readers& readers, const std::filesystem::path& state,
                     const History::Scope& scope = {}, bool rebuild = false);

/// Removes the tapes of `run` that history no longer needs, by the rule in docs/history.md. It warns of what
/// it cannot do.
void retire_tapes(const Readers& readers, const std::filesystem::path& state);

/// Says on standard error how a state folder gets its first run.
void tell_of_empty(const std::filesystem::path& state);

/// Of these inputs alone. Throws as Readers::report_on does.
History history_of(const Readers& readers, const std::vector<std::string>& inputs,
                   const History::Scope& scope = {});

}  // namespace testtape
