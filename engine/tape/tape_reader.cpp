#include "engine/tape/tape_reader.hpp"

#include <fmt/format.h>
#include <xxhash.h>
#include <zstd.h>

#include <map>
#include <optional>
#include <vector>

#include "engine/contracts/error.hpp"
#include "engine/support/database.hpp"
#include "engine/tape/block_decoder.hpp"
#include "engine/tape/format.hpp"

namespace testtape::tape {
namespace {

/// Maps the ids of one table, which count from 1, to the sink's.
class Renumbering {
public:
    void add(std::int64_t stored, std::uint32_t given) {
        if (static_cast<std::size_t>(stored) != given_.size() + 1) throw Error("a row is missing");
        given_.push_back(given);
    }

    std::uint32_t operator[](std::int64_t stored) const {
        if (stored < 1 || static_cast<std::size_t>(stored) > given_.size()) throw Error("a row is missing");
        return given_[static_cast<std::size_t>(stored) - 1];
    }

private:
    std::vector<std::uint32_t> given_;
};

class FormatTooNew : public Error {
public:
    using Error::Error;
};

std::string decompress(std::string_view packed, std::size_t size) {
    if (size > block_size_limit)
        throw Error(fmt::format("it is above the limit of {} MiB", block_size_limit >> 20U));
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) != size) {
        throw Error("it does not decompress");
    }
    return bytes;
}

class TapeReader {
public:
    TapeReader(std::string_view image, EventSink& sink, std::uint32_t& last_batch)
        : database_(Database::untrusted(image)), sink_(&sink), last_batch_(&last_batch) {}

    std::size_t read() {
        const auto blocks_at_close = read_header();
        read_catalog();
        std::size_t skipped = 0;
        std::int64_t count = 0;
        auto block = database_.prepare("SELECT id, size, checksum, data FROM blocks ORDER BY id");
        while (block.next()) {
            if (block.integer(0) != ++count) throw Error(fmt::format("block {} is missing", count));
            try {
                skipped += read_block(block);
            } catch (const Error& error) {
                throw Error(fmt::format("block {}: {}", count, error.what()));
            }
        }
        if (blocks_at_close && count != *blocks_at_close) {
            throw Error(fmt::format("it has {} of its {} blocks", count, *blocks_at_close));
        }
        return skipped;
    }

private:
    std::optional<std::int64_t> read_header() {
        auto header = database_.prepare("SELECT oldest_reader, writer, blocks IS NOT NULL, blocks FROM tape");
        if (!header.next()) throw Error("it does not state its format");
        if (header.integer(0) > format) {
            throw FormatTooNew(
                fmt::format("this tape, from {}, needs a reader of format {}, and this one reads format {}. "
                            "Upgrade testtape",
                            header.bytes(1), header.integer(0), format));
        }
        return header.integer(2) != 0 ? std::optional(header.integer(3)) : std::nullopt;
    }

    std::uint32_t batch_of(std::int64_t stored) {
        const auto [entry, is_new] = batches_.try_emplace(stored);
        if (is_new) entry->second = ++*last_batch_;
        return entry->second;
    }

    void read_catalog() {
        for (auto row = database_.prepare("SELECT id, name, kind, found_in, batch FROM sources ORDER BY id");
             row.next();) {
            const Source source{std::string(row.bytes(1)), std::string(row.bytes(2)),
                                std::string(row.bytes(3)), batch_of(row.integer(4))};
            sources_.add(row.integer(0), sink_->add_source(source));
        }
        for (auto row = database_.prepare("SELECT id, source, provider FROM sessions ORDER BY id");
             row.next();) {
            sessions_.add(row.integer(0),
                          sink_->add_session({sources_[row.integer(1)], std::string(row.bytes(2))}));
        }
        for (auto row = database_.prepare("SELECT id, session FROM runs ORDER BY id"); row.next();) {
            runs_.add(row.integer(0), sink_->add_run({sessions_[row.integer(1)]}));
        }
    }

    std::size_t read_block(const Statement& row) {
        const std::string_view packed = row.bytes(3);
        if (XXH3_64bits(packed.data(), packed.size()) != static_cast<std::uint64_t>(row.integer(2))) {
            throw Error("its checksum is wrong");
        }
        return decode_block(decompress(packed, static_cast<std::size_t>(row.integer(1))),
                            [this](Event& event) {
                                event.place.session = sessions_[event.place.session];
                                if (event.place.run != 0) event.place.run = runs_[event.place.run];
                                sink_->append(event);
                            });
    }

    Database database_;
    EventSink* sink_;
    std::uint32_t* last_batch_;
    std::map<std::int64_t, std::uint32_t> batches_;
    Renumbering sources_;
    Renumbering sessions_;
    Renumbering runs_;
};

}  // namespace

bool is_tape(std::string_view head) {
    constexpr std::size_t application_id_at = 68;
    return head.starts_with("SQLite format 3") && head.size() >= application_id_at &&
           head.substr(application_id_at).starts_with(application_id);
}

std::size_t read_tape(std::string_view image, EventSink& sink, std::uint32_t& last_batch) {
    try {
        return TapeReader(image, sink, last_batch).read();
    } catch (const FormatTooNew&) {
        throw;
    } catch (const Error& error) {
        throw Error(
            fmt::format("this tape is damaged ({}). Copy it again, or import its files again", error.what()));
    }
}

}  // namespace testtape::tape
