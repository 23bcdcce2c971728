#include "recorder/input/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <array>
#include <exception>
#include <memory>
#include <vector>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "recorder/input/cursor.hpp"

namespace testtape {
namespace {

constexpr int archive_depth_limit = 4;
constexpr std::size_t archive_file_limit = 200'000;

// Dumps and logs of real runs shrink at most 30 times. Tests that print one line again and again do better,
// and the free part is for them.
constexpr std::uint64_t free_expansion = std::uint64_t{512} << 20U;
constexpr std::uint64_t expansion_ratio = 200;

int compression_of(std::string_view head) {
    if (head.starts_with("\x1f\x8b")) return ARCHIVE_FILTER_GZIP;
    return head.starts_with("\x28\xb5\x2f\xfd") ? ARCHIVE_FILTER_ZSTD : ARCHIVE_FILTER_NONE;
}

/// gzip ends with the checksum and the size of its content. zstd has a last block of no bytes after its
/// header.
bool packs_nothing(std::string_view head) {
    using namespace std::string_view_literals;
    constexpr std::size_t zstd_header = 6;
    return compression_of(head) == ARCHIVE_FILTER_GZIP ? head.ends_with("\0\0\0\0\0\0\0\0"sv)
                                                       : head.find("\1\0\0"sv) == zstd_header;
}

/// As a stream, it is the current entry.
class Archive final : public ByteStream {
public:
    Archive(ByteStream& bytes, Expansion& expansion)
        : bytes_(bytes), expansion_(&expansion), depth_(expansion.depth()) {
        archive* handle = handle_.get();
        // Left to itself, libarchive undoes up to 25 layers, and what lies between them cannot be counted.
        const int compression = compression_of(bytes_.ahead(4));
        is_compressed_ = compression != ARCHIVE_FILTER_NONE;
        if (is_compressed_ && archive_read_append_filter(handle, compression) != ARCHIVE_OK) fail();
        archive_read_support_format_zip_streamable(handle);
        archive_read_support_format_tar(handle);
        archive_read_support_format_raw(handle);
        // Else a stream that breaks within its first block would pass for an empty one.
        if (!is_compressed_ || packs_nothing(bytes_.ahead(block_size)))
            archive_read_support_format_empty(handle);
        if (archive_read_open(handle, this, nullptr, supply, nullptr) != ARCHIVE_OK)
            fail(is_compressed_ ? "it is cut short or damaged" : archive_error_string(handle));
    }

    /// Null after the last.
    archive_entry* next() {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(handle_.get(), &entry);
        if (status < ARCHIVE_WARN) fail();
        return status == ARCHIVE_EOF ? nullptr : entry;
    }

    [[nodiscard]] bool is_one_stream() const { return archive_format(handle_.get()) == ARCHIVE_FORMAT_RAW; }

    std::size_t read(std::span<char> out) override {
        const auto size = archive_read_data(handle_.get(), out.data(), out.size());
        if (size < 0) fail();
        expansion_->add_unpacked(static_cast<std::size_t>(size));
        return static_cast<std::size_t>(size);
    }

    /// To reach the next entry, libarchive would unpack the rest of this one without a word.
    void pass_over_rest() {
        if (!is_compressed_ || is_one_stream()) return;
        std::array<char, block_size> unwanted;
        while (read(unwanted) > 0) {
        }
    }

private:
    static constexpr std::size_t block_size = std::size_t{64} << 10U;

    /// Exceptions cannot cross libarchive, so one from the outer stream waits in failure_.
    static la_ssize_t supply(archive* /*handle*/, void* context, const void** block) {
        auto& self = *static_cast<Archive*>(context);
        try {
            *block = self.block_.data();
            const std::size_t size = self.bytes_.read(self.block_);
            self.expansion_->add_packed(size, self.depth_);
            return static_cast<la_ssize_t>(size);
        } catch (...) {
            self.failure_ = std::current_exception();
            return ARCHIVE_FATAL;
        }
    }

    [[noreturn]] void fail() const { fail(archive_error_string(handle_.get())); }

    [[noreturn]] void fail(const char* reason) const {
        if (failure_) std::rethrow_exception(failure_);
        throw Error(
            fmt::format("cannot be unpacked ({}). Copy the archive again, or unpack it and name its files",
                        reason != nullptr ? trim(reason) : "it is cut short"));
    }

    Cursor bytes_;
    Expansion* expansion_;
    int depth_;
    bool is_compressed_ = false;
    std::vector<char> block_ = std::vector<char>(block_size);
    std::exception_ptr failure_;
    std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
};

}  // namespace

bool is_archive(std::string_view head) {
    constexpr std::size_t tar_magic_at = 257;
    return head.starts_with("PK\x03\x04") || compression_of(head) != ARCHIVE_FILTER_NONE ||
           (head.size() > tar_magic_at && head[tar_magic_at - 1] == '\0' &&
            head.substr(tar_magic_at).starts_with("ustar"));
}

void Expansion::enter() {
    if (++depth_ > archive_depth_limit) {
        throw Error(fmt::format("archives are nested more than {} deep, which is the limit. Unpack it first",
                                archive_depth_limit));
    }
}

void Expansion::add_file() {
    if (++files_ > archive_file_limit) {
        throw Error(fmt::format("the archive has more than {} entries, which is the limit. Unpack it first",
                                grouped(archive_file_limit)));
    }
}

void Expansion::add_unpacked(std::size_t bytes) {
    unpacked_ += bytes;
    if (unpacked_ > free_expansion + expansion_ratio * packed_) {
        throw Error(
            fmt::format("the archive unpacks to more than {} MiB and {} times its size, which is the limit. "
                        "Unpack it first",
                        free_expansion >> 20U, expansion_ratio));
    }
}

void read_archive(ByteStream& bytes, const ArchiveVisitor& visit) {
    Expansion expansion;
    read_archive(bytes, expansion, visit);
}

void read_archive(ByteStream& bytes, Expansion& expansion, const ArchiveVisitor& visit) {
    expansion.enter();
    Archive files(bytes, expansion);
    for (; archive_entry* entry = files.next(); files.pass_over_rest()) {
        const char* stored = archive_entry_pathname(entry);
        const std::string_view path = stored != nullptr ? stored : "(unreadable name)";
        expansion.add_file();
        expansion.add_unpacked(path.size());
        if (archive_entry_filetype(entry) == AE_IFREG) visit(files.is_one_stream() ? "" : path, files);
    }
    expansion.leave();
}

}  // namespace testtape
