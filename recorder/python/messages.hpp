#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "engine/store/declared.hpp"

// What is sent over TEST_RUN_PIPE, by our scripts or by those of the VS Code extension. Start reading here;
// docs/protocols.md has the payloads.

namespace testtape::python {

/// A test, or a path whose tests were not loaded.
struct Node {
    std::string id;  ///< The framework's own.
    std::string name;
    std::string file;
    std::string line;
    std::string fixture;
    std::string class_name;
    std::vector<std::string> marks;
    std::vector<Field> for_filters;  ///< The fields of schemas/python.hpp that a prediction needs.
    std::string tie;
    bool ordered = false;  ///< The tests of its tie have a declared order.
    std::string left_out;
    std::string withheld;
    std::optional<std::string> skip;   ///< The reason of a mark that always skips it.
    bool unread = false;               ///< It is a path.
    std::vector<std::string> defines;  ///< The tests in the source of such a path.
};

struct Listing {
    std::string root;
    std::string framework;
    std::string version;
    std::vector<Field> packages;  ///< Those that are installed, with their versions.
    std::vector<Node> nodes;      ///< In the order of a run.
    std::vector<std::string> errors;
    std::vector<Field> filters;
    std::vector<Field> standing;  ///< The filters that the project's configuration gives.
    std::vector<Declared> declared;
    std::vector<Count> totals;       ///< Only of console text.
    std::vector<std::string> scope;  ///< The paths or names that it was limited to.
    std::vector<std::string>
        arguments;  ///< The framework's own, which may hold secrets. They are not stored.
    bool only_listed = false;
    bool waits = false;  ///< Its process goes on when it is given the tests to run.
    bool late = false;   ///< Tests will be told of only some time after their end.
};

struct Start {
    std::string id;
    std::optional<Instant> time;
};

struct Verdict {
    std::string id;
    std::string row;   ///< The name of a subtest.
    std::string root;  ///< Only the extension's scripts give it.
    Result result;
    std::size_t worker = 0;
};

/// The run has failed, and no test is to blame.
struct Failure {
    std::string text;
};

struct Warning {
    std::string text;
};

struct NotFound {
    std::vector<std::string> ids;
};

struct FileCoverage {
    std::string file;
    std::set<std::int64_t> covered;
    std::set<std::int64_t> missed;
    std::set<std::pair<std::int64_t, std::int64_t>>
        arcs;  ///< The branches that were taken, if they are named.
    std::int64_t branches_covered = 0;
    std::int64_t branches = -1;
};

/// What the project's own coverage tool prints at the end of a run.
struct CoverageReport {
    std::string text;
};

struct AwaitsDebugger {
    std::int64_t port = 0;
    std::int64_t process = 0;
};

struct End {
    std::string stopped;  ///< Why not every test was run.
    bool interrupted = false;
    bool abrupt = false;  ///< The tests' own code stopped it.
};

/// Bytes that are no message.
struct Damage {
    std::string text;
};

struct Message {
    std::string session;  ///< Tells apart the runs that share a pipe. Empty from the extension's scripts.
    std::variant<Listing, Start, Verdict, Failure, Warning, NotFound, FileCoverage, CoverageReport,
                 AwaitsDebugger, End, Damage>
        what;
};

using Hearer = std::function<void(Message&)>;

/// Takes bytes in any pieces. After a frame that is cut short or mixed with another, it goes on from the next
/// header.
class MessageReader {
public:
    explicit MessageReader(Hearer hearer) : hearer_(std::move(hearer)) {}

    void take(std::string_view bytes);
    void finish();

private:
    /// Gives the number of bytes that it is done with, which is 0 if it needs more.
    std::size_t read_frame(std::string_view bytes, bool at_end);
    void read_frames(bool at_end);
    void complain(std::string_view what);

    Hearer hearer_;
    std::string pending_;
    std::size_t offset_ = 0;  ///< In the stream, of what is being read.
    bool lost_ = false;       ///< There has been no message since the last complaint.
};

}  // namespace testtape::python
