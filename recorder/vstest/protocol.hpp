#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/event.hpp"
#include "recorder/input/cursor.hpp"

// The messages between VSTest's processes, as values. No other file knows their JSON.

namespace testtape::vstest {

inline constexpr int newest_protocol = 7;
inline constexpr std::size_t message_limit = std::size_t{64} << 20U;  ///< In a log.

struct TestCase {
    Test test;             ///< Its name is the display name.
    std::string source;    ///< The assembly.
    std::string executor;  ///< The adapter's URI.
    /// As it came. An adapter may refuse a test case that is sent back without a property of its own.
    std::string json;
    int protocol = newest_protocol;  ///< Which decides the shape of `json`.
};

struct TestResult {
    TestCase of;            ///< Without its JSON. A result with a display name of its own gives it that.
    Result result;          ///< Its status is None, Passed, Failed, Skipped or NotFound.
    std::string case_name;  ///< The display name of the test case itself.
};

/// What the platform or an adapter has to say to the user.
struct Notice {
    Severity severity = Severity::note;
    std::string text;
};

struct Message {
    enum class Kind : std::uint8_t {
        other,
        connected,
        version,
        refusal,
        discovery_end,
        run_end,
        // From a runner to a host:
        adapters,
        discovery_request,
        sources_request,
        tests_request,
        stop_request,
    };

    Kind kind = Kind::other;
    std::string type;
    int protocol = 0;                ///< Of Kind::version.
    bool aborted = false;            ///< Of an end,
    bool cancelled = false;          ///< as is this,
    std::vector<Count> totals;       ///< and this, in the words of platform::count.
    std::vector<std::string> paths;  ///< Of the adapters, or of a request's assemblies.
    std::string settings;            ///< Of a request,
    std::string filter;              ///< as is this.
    std::vector<TestCase> tests;     ///< Found, or requested.
    std::vector<TestCase> running;   ///< Begun since the last message, and without a result.
    std::vector<TestResult> results;
    std::vector<Notice> notices;

    [[nodiscard]] bool is_request() const {
        return kind == Kind::discovery_request || kind == Kind::sources_request ||
               kind == Kind::tests_request;
    }
};

/// The text with its length before it.
std::string framed(std::string_view text);

/// The next frame's text, valid until the cursor is used again; nothing if the stream ends first. Throws
/// Error for a length above longest_message.
std::optional<std::string_view> next_frame(Cursor& bytes);

/// Throws Error for text that is no message. A message of an unknown type is Kind::other.
Message decode(std::string_view text);

/// As decode, for a message as a log prints it: it may have `(Type) -> ` before it, and then be the payload
/// alone. TestCase::json stays empty.
Message decode_logged(std::string_view text);

/// A client asks a runner, which asks a host in other words.
enum class Addressee : std::uint8_t { runner, host };

struct Form {
    int protocol = newest_protocol;
    Addressee to = Addressee::runner;
    /// A host sends each start and each result at once. Otherwise it gathers them for a tenth of a second.
    bool prompt = true;
};

std::string version_request();

/// For a host, before the request that ends with `last`.
std::string adapters_request(int protocol, Message::Kind last,
                             std::span<const std::filesystem::path> adapters);

std::string discovery_request(Form form, std::span<const std::filesystem::path> sources,
                              std::string_view settings);

std::string run_request(Form form, std::span<const std::filesystem::path> sources,
                        const std::optional<std::string>& filter, std::string_view settings);
std::string run_request(Form form, std::span<const TestCase> tests, std::string_view settings);

std::string terminate_request();

}  // namespace testtape::vstest
