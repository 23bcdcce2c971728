#pragma once

#include <string_view>

/// What schemas/run.hpp needs further where a framework chooses its tests, and ends its run, by itself. The
/// words are stored in tapes, so none may change.
namespace testtape::run {

namespace fact {
/// `late`, if tests are told of only some time after their end. One without a start may then have run.
inline constexpr std::string_view starts = "starts";
inline constexpr std::string_view late_starts = "late";
/// The paths or names outside which the framework looked for no test, each in quotes.
inline constexpr std::string_view scope = "scope";
}  // namespace fact

/// These say why one suite ended early, in a session that may have gone on.
namespace topic {
inline constexpr std::string_view planned_stop = "planned-stop";  ///< As at the first failure.
inline constexpr std::string_view stop = "stop";                  ///< The tests' own code asked for it.
inline constexpr std::string_view death = "death";                ///< Its process ended.
}  // namespace topic

namespace label {
inline constexpr std::string_view skipped_inside = "skipped-inside";  ///< After its body had begun.
}  // namespace label

}  // namespace testtape::run
