#include "engine/tape/tape_reader.hpp"

#include <fmt/format.h>
#include <xxhash.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engine/contracts/error.hpp"
#include "engine/support/compression.hpp"
#include "engine/support/database.hpp"
#include "engine/tape/block_decoder.hpp"
#include "engine/tape/catalog_checksum.hpp"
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
    return decompressed(packed, size);
}

/// A number in SQLite's header.
std::size_t header_field(std::string_view image, std::size_t at, std::size_t width) {
    if (image.size() < at + width) throw Error("it is cut short");
    std::size_t value = 0;
    for (const char byte : image.substr(at, width)) value = (value << 8U) | static_cast<unsigned char>(byte);
    return value;
}

/// Of the database that `image` starts with. SQLite itself reads zeros past the end, and takes the size of
/// the file where it doubts the header.
std::size_t size_of_database(std::string_view image) {
    const std::size_t page_size = header_field(image, 16, 2);
    const std::size_t size = header_field(image, 28, 4) * (page_size == 1 ? 65536 : page_size);
    if (size > image.size()) throw Error(fmt::format("it has {} of its {} bytes", image.size(), size));
    return size;
}

/// Whoever changes a tape through SQLite means to, and thereby raises its count of changes.
void check_catalog(Database& database, std::string_view image) {
    auto header = database.prepare("SELECT * FROM tape");
    if (header_field(image, 24, 4) != 0 || !header.next()) return;
    for (int column = 0; column < header.columns(); ++column) {
        if (header.name(column) == "checksum" && header.cell(column) != Cell() &&
            header.integer(column) != catalog_checksum(database)) {
            throw Error("the checksum of its sources, sessions and runs is wrong");
        }
    }
}

/// Whether a commit starts anywhere in these bytes.
bool has_commit(std::string_view bytes) {
    constexpr std::string_view magic = "\x28\xB5\x2F\xFD";
    const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    for (auto at = bytes.find(magic); at != std::string_view::npos; at = bytes.find(magic, at + 1)) {
        std::array<char, 128> head{};
        ZSTD_inBuffer in{bytes.data() + at, bytes.size() - at, 0};
        ZSTD_outBuffer out{head.data(), head.size(), 0};
        ZSTD_DCtx_reset(context.get(), ZSTD_reset_session_only);
        ZSTD_decompressStream(context.get(), &out, &in);
        if (is_tape({head.data(), out.pos})) return true;
    }
    return false;
}

/// The sink's numbers for the rows of one tape.
struct Numbers {
    Renumbering sources;
    Renumbering sessions;
    Renumbering runs;
};

class TapeReader {
public:
    TapeReader(EventSink& sink, std::uint32_t& last_batch) : sink_(&sink), last_batch_(&last_batch) {}

    std::size_t read(std::string_view image) {
        const std::string_view rest = image.substr(size_of_database(image));
        if (!read_database(image)) {
            read_commits(rest);
        } else if (has_commit(rest)) {
            throw Error("it is closed, and commits follow");
        }
        return skipped_;
    }

private:
    /// A last commit that is not whole was never made.
    void read_commits(std::string_view rest) {
        for (std::size_t count = 1;; ++count) {
            const std::size_t size = ZSTD_findFrameCompressedSize(rest.data(), rest.size());
            const bool is_cut = ZSTD_getErrorCode(size) == ZSTD_error_srcSize_wrong;
            if (rest.empty() || (is_cut && !has_commit(rest.substr(1)))) return;
            try {
                if (ZSTD_isError(size) != 0) throw Error("it has no frame");
                read_database(decompress(rest.substr(0, size), ZSTD_getFrameContentSize(rest.data(), size)));
            } catch (const Error& error) {
                throw Error(fmt::format("commit {}: {}", count, error.what()));
            }
            rest.remove_prefix(size);
        }
    }

    /// Whether it is closed, and so has ids of its own.
    bool read_database(std::string_view image) {
        Database database = Database::untrusted(image);
        const auto blocks_at_close = read_header(database);
        check_catalog(database, image);
        Numbers own;
        Numbers& numbers = blocks_at_close ? own : continued_;
        read_catalog(database, numbers);
        std::int64_t count = 0;
        auto block = database.prepare("SELECT id, size, checksum, data FROM blocks ORDER BY id");
        while (block.next()) {
            if (block.integer(0) != ++count) throw Error(fmt::format("block {} is missing", count));
            try {
                skipped_ += read_block(block, numbers);
            } catch (const Error& error) {
                throw Error(fmt::format("block {}: {}", count, error.what()));
            }
        }
        if (blocks_at_close && count != *blocks_at_close) {
            throw Error(fmt::format("it has {} of its {} blocks", count, *blocks_at_close));
        }
        return blocks_at_close.has_value();
    }

    static std::optional<std::int64_t> read_header(Database& database) {
        auto header = database.prepare("SELECT oldest_reader, writer, blocks IS NOT NULL, blocks FROM tape");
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

    void read_catalog(Database& database, Numbers& numbers) {
        for (auto row = database.prepare("SELECT id, name, kind, found_in, batch FROM sources ORDER BY id");
             row.next();) {
            const Source source{std::string(row.bytes(1)), std::string(row.bytes(2)),
                                std::string(row.bytes(3)), batch_of(row.integer(4))};
            numbers.sources.add(row.integer(0), sink_->add_source(source));
        }
        for (auto row = database.prepare("SELECT id, source, provider FROM sessions ORDER BY id");
             row.next();) {
            numbers.sessions.add(row.integer(0), sink_->add_session({numbers.sources[row.integer(1)],
                                                                     std::string(row.bytes(2))}));
        }
        for (auto row = database.prepare("SELECT id, session FROM runs ORDER BY id"); row.next();) {
            numbers.runs.add(row.integer(0), sink_->add_run({numbers.sessions[row.integer(1)]}));
        }
    }

    std::size_t read_block(const Statement& row, const Numbers& numbers) {
        const std::string_view packed = row.bytes(3);
        if (XXH3_64bits(packed.data(), packed.size()) != static_cast<std::uint64_t>(row.integer(2))) {
            throw Error("its checksum is wrong");
        }
        return decode_block(decompress(packed, static_cast<std::size_t>(row.integer(1))), [&](Event& event) {
            event.place.session = numbers.sessions[event.place.session];
            if (event.place.run != 0) event.place.run = numbers.runs[event.place.run];
            sink_->append(event);
        });
    }

    EventSink* sink_;
    std::uint32_t* last_batch_;
    std::map<std::int64_t, std::uint32_t> batches_;
    Numbers continued_;
    std::size_t skipped_ = 0;
};

}  // namespace

bool is_tape(std::string_view head) {
    constexpr std::size_t application_id_at = 68;
    return head.starts_with("SQLite format 3") && head.size() >= application_id_at &&
           head.substr(application_id_at).starts_with(application_id);
}

std::size_t read_tape(std::string_view image, EventSink& sink, std::uint32_t& last_batch) {
    try {
        return TapeReader(sink, last_batch).read(image);
    } catch (const FormatTooNew&) {
        throw;
    } catch (const Error& error) {
        throw Error(
            fmt::format("this tape is damaged ({}). Copy it again, or import its files again", error.what()));
    }
}

}  // namespace testtape::tape
