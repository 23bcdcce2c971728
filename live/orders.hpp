#pragma once

#include <string>
#include <string_view>

namespace testtape {

/// Build servers obey what they read in a job's output: GitHub a line that starts with `::`, and it or others
/// `##[`, `##vso[` and `##teamcity[` anywhere. This spells the last character of each such opening as an
/// escape, which has the same value in JSON, and in a text that starts as XML does.
class OrderGuard {
public:
    /// The next piece of one stream. An opening may begin in an earlier piece.
    std::string defused(std::string_view piece);

    /// Lets lines start with `::`.
    void allow_annotations() { annotations_ = true; }

private:
    bool ends_opening(char next, std::string_view before);

    bool annotations_ = false;
    bool is_xml_ = false;
    std::string tail_;  ///< The last bytes that were written.
    /// How many colons the line has had, while it has had nothing else but blanks; then more than two.
    int colons_ = 0;
};

}  // namespace testtape
