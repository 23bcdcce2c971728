#include "engine/support/database.hpp"

#include <sqlite3.h>

#include <new>

#include "engine/contracts/error.hpp"

namespace testtape {
namespace {

/// SQLite binds a null pointer as NULL, even with a length of 0.
const char* never_null(std::string_view text) { return text.empty() ? "" : text.data(); }

int authorize_queries(void* /*context*/, int action, const char* /*a*/, const char* /*b*/,
                      const char* /*schema*/, const char* /*view*/) {
    return action == SQLITE_ATTACH || action == SQLITE_DETACH ? SQLITE_DENY : SQLITE_OK;
}

}  // namespace

Statement::Statement(sqlite3_stmt* handle) : handle_(handle, sqlite3_finalize) {}

bool Statement::next() {
    const int status = sqlite3_step(handle_.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) check(status);
    return status == SQLITE_ROW;
}

int Statement::columns() const { return sqlite3_column_count(handle_.get()); }

std::string_view Statement::name(int column) const { return sqlite3_column_name(handle_.get(), column); }

Cell Statement::cell(int column) const {
    switch (sqlite3_column_type(handle_.get(), column)) {
        case SQLITE_NULL: return {};
        case SQLITE_INTEGER: return integer(column);
        case SQLITE_FLOAT: return sqlite3_column_double(handle_.get(), column);
        default: return bytes(column);
    }
}

std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }

std::string_view Statement::bytes(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

void Statement::bind(int index, std::nullopt_t) { check(sqlite3_bind_null(handle_.get(), index)); }

void Statement::bind(int index, std::int64_t value) {
    check(sqlite3_bind_int64(handle_.get(), index, value));
}

void Statement::bind(int index, double value) { check(sqlite3_bind_double(handle_.get(), index, value)); }

void Statement::bind(int index, std::string_view value) {
    check(sqlite3_bind_text64(handle_.get(), index, never_null(value), value.size(), SQLITE_STATIC,
                              SQLITE_UTF8));
}

void Statement::bind(int index, Blob value) {
    check(sqlite3_bind_blob64(handle_.get(), index, never_null(value.bytes), value.bytes.size(),
                              SQLITE_STATIC));
}

void Statement::reset() { check(sqlite3_reset(handle_.get())); }

void Statement::check(int status) const {
    if (status != SQLITE_OK) throw Error(sqlite3_errmsg(sqlite3_db_handle(handle_.get())));
}

Database::Database() : handle_(nullptr, sqlite3_close_v2) {
    sqlite3* handle = nullptr;
    const int status = sqlite3_open(":memory:", &handle);
    handle_.reset(handle);
    check(status);
}

Database Database::untrusted(std::string_view image) {
    Database database;
    sqlite3* handle = database.handle_.get();
    database.check(sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr));
    for (const int feature :
         {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW}) {
        database.check(sqlite3_db_config(handle, feature, 0, nullptr));
    }
    database.check(sqlite3_drop_modules(handle, nullptr));
    // The cast is safe: SQLite never writes to an image that it was given as read-only.
    auto* bytes = reinterpret_cast<unsigned char*>(const_cast<char*>(image.data()));
    const auto size = static_cast<sqlite3_int64>(image.size());
    database.check(sqlite3_deserialize(handle, "main", bytes, size, size, SQLITE_DESERIALIZE_READONLY));
    database.execute("PRAGMA cell_size_check = ON");
    database.allow_only_queries();
    return database;
}

void Database::execute(const char* sql) {
    check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr));
}

Statement Database::prepare(std::string_view sql) {
    const char* next = never_null(sql);
    const char* const end = next + sql.size();
    const auto prepare_next = [&] {
        sqlite3_stmt* handle = nullptr;
        check(sqlite3_prepare_v2(handle_.get(), next, static_cast<int>(end - next), &handle, &next));
        return handle != nullptr ? std::optional<Statement>(handle) : std::nullopt;
    };
    auto statement = prepare_next();
    if (!statement) throw Error("there is no statement");
    if (prepare_next()) throw Error("there is more than one statement");
    return std::move(*statement);
}

void Database::allow_only_queries() {
    execute("PRAGMA query_only = ON");
    check(sqlite3_set_authorizer(handle_.get(), authorize_queries, nullptr));
}

std::string Database::image() const {
    sqlite3_int64 size = 0;
    const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
        sqlite3_serialize(handle_.get(), "main", &size, 0), sqlite3_free);
    if (!bytes) throw std::bad_alloc();
    return {bytes.get(), bytes.get() + size};
}

void Database::check(int status) const {
    if (status != SQLITE_OK) throw Error(sqlite3_errmsg(handle_.get()));
}

}  // namespace testtape
