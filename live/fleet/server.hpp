#pragma once

#include <string>
#include <string_view>

#include "live/fleet/answer.hpp"
#include "live/fleet/http.hpp"

namespace testtape::fleet {

/// A database of history on a ClickHouse server. In SQL, `$db` stands for its name. No setting is sent, since
/// a read-only user may change none. Each member throws Error, naming the server.
class Server {
public:
    Server(Endpoint endpoint, std::string database);

    [[nodiscard]] bool has_tables();

    /// Needs the right to create only what is missing.
    void create_tables();

    [[nodiscard]] Answer select(std::string_view sql);

    /// `into` is a table and its columns, and `rows` are in the format RowBinary.
    void insert(std::string_view into, std::string_view rows);

    [[noreturn]] void fail(std::string_view what) const { http_.fail(what); }

private:
    [[nodiscard]] std::string bound(std::string_view sql) const;
    [[nodiscard]] bool exists(std::string_view sql);
    std::string send(std::string_view query, std::string_view body);

    HttpClient http_;
    std::string database_;
};

}  // namespace testtape::fleet
