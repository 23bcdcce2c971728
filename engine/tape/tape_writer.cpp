#include "engine/tape/tape_writer.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <utility>

#include "engine/support/compression.hpp"
#include "engine/support/second_core.hpp"
#include "engine/tape/block_encoder.hpp"
#include "engine/tape/catalog_checksum.hpp"
#include "engine/tape/format.hpp"
#include "schemas/embedded.h"

namespace testtape::tape {
namespace {

constexpr int compression_level = 3;

void state_format(Database& database, std::int64_t number) {
    database.execute(fmt::format("PRAGMA user_version = {}", number).c_str());
    database.prepare("UPDATE tape SET format = ?1, oldest_reader = ?1").run(number);
}

}  // namespace

TapeWriter::TapeWriter() : block_(std::make_unique<BlockEncoder>()) { begin(); }

TapeWriter::~TapeWriter() = default;

SourceId TapeWriter::add_source(const Source& source) {
    const SourceId id = Catalog::add_source(source);
    database_.prepare("INSERT INTO sources VALUES (?, ?, ?, ?, ?)")
        .run(id, source.name, source.kind, source.found_in, source.batch);
    return id;
}

SessionId TapeWriter::add_session(const Session& session) {
    const SessionId id = Catalog::add_session(session);
    database_.prepare("INSERT INTO sessions VALUES (?, ?, ?)").run(id, session.source, session.provider);
    return id;
}

RunId TapeWriter::add_run(const Run& run) {
    const RunId id = Catalog::add_run(run);
    database_.prepare("INSERT INTO runs VALUES (?, ?, NULL)").run(id, run.session);
    return id;
}

void TapeWriter::append(const Event& event) {
    if (const auto* subject = std::get_if<Subject>(&event.body)) {
        database_.prepare("UPDATE runs SET subject = ? WHERE id = ? AND subject IS NULL")
            .run(subject->name, event.place.run);
    }
    block_->add(event);
    ++events_;
    if (block_->is_full()) end_block(on_second_core);
}

std::string TapeWriter::close() {
    store_all();
    database_.prepare("UPDATE tape SET blocks = (SELECT count(*) FROM blocks), checksum = ?")
        .run(catalog_checksum(database_));
    state_format(database_, closed_format);
    return database_.image();
}

std::string TapeWriter::cut() {
    store_all();
    state_format(database_, open_format);
    std::string image = database_.image();
    database_ = Database();
    begin();
    return image;
}

void TapeWriter::begin() {
    database_.execute(schema::tape_sql);
    database_.prepare("INSERT INTO tape VALUES (0, 0, ?, NULL, NULL)")
        .run(fmt::format("testtape {}", schema::product_version));
}

void TapeWriter::end_block(std::launch where) {
    store_packed();
    packed_ = std::async(where, [block = std::exchange(block_, std::make_unique<BlockEncoder>())] {
        const std::string_view bytes = block->finish();
        if (bytes.size() > block_size_limit)
            throw Error(fmt::format("one event is above the limit of {} MiB", block_size_limit >> 20U));
        return Packed{block->events(), bytes.size(), compressed(bytes, compression_level)};
    });
}

void TapeWriter::store_packed() {
    if (!packed_.valid()) return;
    const auto [events, size, bytes] = packed_.get();
    database_.prepare("INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?)")
        .run(events, size, XXH3_64bits(bytes.data(), bytes.size()), Blob{bytes});
}

void TapeWriter::store_all() {
    if (block_->events() > 0) end_block(std::launch::deferred);
    store_packed();
}

}  // namespace testtape::tape
