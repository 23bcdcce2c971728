#include "live/fleet/server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape::fleet {
namespace {

// docs/history.md describes the columns. Rows with one key are one row, so a push may repeat any. The keys
// start with the time, so that a push reads and merges only the newest parts, however long the history is.
constexpr std::array table_definitions = {
    R"(CREATE TABLE IF NOT EXISTS `$db`.results (
    started Int64, run Int64, test String, cases Int64, failures Int64, ticks Nullable(Int64), retried UInt8
) ENGINE = ReplacingMergeTree() ORDER BY (started, run, test))",
    R"(CREATE TABLE IF NOT EXISTS `$db`.findings (
    started Int64, run Int64, code String, severity String, test String
) ENGINE = ReplacingMergeTree() ORDER BY (started, run, code, test))",
    R"(CREATE TABLE IF NOT EXISTS `$db`.runs (
    started Int64, run Int64, suite String, variant String, generation String, time String, file String,
    complete UInt8, tests Int64, pushed Int64, earliness UInt64 MATERIALIZED bitNot(toUInt64(pushed))
) ENGINE = ReplacingMergeTree(earliness) ORDER BY (started, run))"};

constexpr std::string_view not_clickhouse = "the answer is not ClickHouse's. Is this its HTTP interface?";

/// `Code: 193, e.displayText() = DB::Exception: Wrong password for user ci, e.what() = DB::Exception`, or
/// in later versions `Code: 516. DB::Exception: ci: Authentication failed: ...` and lines of advice.
std::string complaint_in(std::string_view body) {
    body = body.substr(0, std::min(body.find('\n'), body.find(", e.what() = ")));
    return replaced(replaced(body, ", e.displayText() = ", ". "), "DB::Exception: ", "");
}

/// The page of a proxy is not shown, since it may quote the request's headers.
std::string refusal_in(const HttpClient::Response& response) {
    const long status = response.status;
    if (status >= 300 && status < 400)
        return fmt::format("HTTP {}, a redirect, which is not followed. Give the final URL", status);
    std::string text = fmt::format("HTTP {}", status);
    if (response.body.starts_with("Code: ")) text += ": " + complaint_in(response.body);
    if (contains(response.body, "is for clickhouse-client")) text += ": this is not the port for HTTP";
    if (status == 401 || contains(text, "Authentication failed"))
        text += " (check CLICKHOUSE_USER and CLICKHOUSE_PASSWORD)";
    return text;
}

}  // namespace

Server::Server(Endpoint endpoint, std::string database)
    : http_(std::move(endpoint)), database_(std::move(database)) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    if (database_.empty() || database_.find_first_not_of(allowed) != npos)
        throw Error(fmt::format("--database {}: use only letters, digits, _ and -", database_));
}

// `runs` is made last.
bool Server::has_tables() {
    return exists("SELECT name FROM system.tables WHERE database = '$db' AND name = 'runs'");
}

void Server::create_tables() {
    if (has_tables()) return;
    if (!exists("SELECT name FROM system.databases WHERE name = '$db'"))
        send("", bound("CREATE DATABASE IF NOT EXISTS `$db`"));
    for (const char* definition : table_definitions) send("", bound(definition));
}

Answer Server::select(std::string_view sql) {
    auto answer = Answer::parse(send("", bound(sql) + "\nFORMAT TabSeparatedWithNamesAndTypes"));
    if (!answer) fail(not_clickhouse);
    return std::move(*answer);
}

void Server::insert(std::string_view into, std::string_view rows) {
    const std::string statement = bound(fmt::format("INSERT INTO `$db`.{} FORMAT RowBinary", into));
    if (!send("&query=" + http_.escaped(statement), rows).empty()) fail(not_clickhouse);
}

std::string Server::bound(std::string_view sql) const { return replaced(sql, "$db", database_); }

bool Server::exists(std::string_view sql) { return select(sql).next(); }

std::string Server::send(std::string_view query, std::string_view body) {
    // Otherwise a query that fails late has already been answered with 200, and some rows.
    HttpClient::Response response = http_.post(fmt::format("wait_end_of_query=1{}", query), body);
    if (response.status != 200) fail(refusal_in(response));
    return std::move(response.body);
}

}  // namespace testtape::fleet
