#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace testtape {

struct Blob {
    std::string_view bytes;
};

/// A value of a result row. Text stays valid until the statement moves on.
using Cell = std::variant<std::monostate, std::int64_t, double, std::string_view>;

/// A prepared statement. It must not outlive its Database. Failures throw Error with SQLite's message.
class Statement {
public:
    explicit Statement(sqlite3_stmt* handle);

    /// Binds the values in order and runs a statement that gives no rows.
    template <class... Values>
    void run(const Values&... values) {
        int index = 0;
        (bind(++index, values), ...);
        next();
        reset();
    }

    /// Moves to the next row; false after the last.
    bool next();

    [[nodiscard]] int columns() const;
    [[nodiscard]] std::string_view name(int column) const;
    [[nodiscard]] Cell cell(int column) const;
    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] std::string_view bytes(int column) const;

private:
    void bind(int index, std::nullopt_t);
    void bind(int index, std::int64_t value);
    void bind(int index, double value);
    void bind(int index, std::string_view value);
    void bind(int index, Blob value);
    void bind(int index, std::integral auto value) { bind(index, static_cast<std::int64_t>(value)); }
    template <class T>
    void bind(int index, const std::optional<T>& value) {
        value ? bind(index, *value) : bind(index, std::nullopt);
    }
    void reset();
    void check(int status) const;

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

/// An SQLite database in memory.
class Database {
public:
    Database();

    /// Opens a stranger's file, read-only and with SQLite's defences on. `image` must outlive the database.
    static Database untrusted(std::string_view image);

    /// Runs any number of statements of our own.
    void execute(const char* sql);

    /// Prepares exactly one statement.
    Statement prepare(std::string_view sql);

    /// From now on, statements that do anything but read are refused.
    void allow_only_queries();

    /// The bytes of the database as a file.
    [[nodiscard]] std::string image() const;

private:
    void check(int status) const;

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace testtape
