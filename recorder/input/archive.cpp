#include "recorder/input/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <exception>
#include <memory>
#include <vector>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape {
namespace {

/// As a stream, it is the current entry.
class Archive final : public ByteStream {
public:
    explicit Archive(ByteStream& bytes) : bytes_(&bytes) {
        archive* handle = handle_.get();
        archive_read_support_filter_gzip(handle);
        archive_read_support_filter_zstd(handle);
        archive_read_support_format_zip_streamable(handle);
        archive_read_support_format_tar(handle);
        archive_read_support_format_raw(handle);
        archive_read_support_format_empty(handle);
        if (archive_read_open(handle, this, nullptr, supply, nullptr) != ARCHIVE_OK) fail();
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
        return static_cast<std::size_t>(size);
    }

private:
    /// Exceptions cannot cross libarchive, so one from the outer stream waits in failure_.
    static la_ssize_t supply(archive* /*handle*/, void* context, const void** block) {
        auto& self = *static_cast<Archive*>(context);
        try {
            *block = self.block_.data();
            return static_cast<la_ssize_t>(self.bytes_->read(self.block_));
        } catch (...) {
            self.failure_ = std::current_exception();
            return ARCHIVE_FATAL;
        }
    }

    [[noreturn]] void fail() const {
        if (failure_) std::rethrow_exception(failure_);
        const char* reason = archive_error_string(handle_.get());
        throw Error(
            fmt::format("cannot be unpacked ({}). Copy the archive again, or unpack it and name its files",
                        reason != nullptr ? trim(reason) : "it is cut short"));
    }

    ByteStream* bytes_;
    std::vector<char> block_ = std::vector<char>(std::size_t{64} << 10U);
    std::exception_ptr failure_;
    std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
};

}  // namespace

bool is_archive(std::string_view head) {
    constexpr std::size_t tar_magic_at = 257;
    return head.starts_with("PK\x03\x04") || head.starts_with("\x1f\x8b") ||
           head.starts_with("\x28\xb5\x2f\xfd") ||
           (head.size() > tar_magic_at && head[tar_magic_at - 1] == '\0' &&
            head.substr(tar_magic_at).starts_with("ustar"));
}

void read_archive(ByteStream& bytes, const std::function<void(std::string_view, ByteStream&)>& visit) {
    Archive files(bytes);
    while (archive_entry* entry = files.next()) {
        if (archive_entry_filetype(entry) != AE_IFREG) continue;
        const char* path = archive_entry_pathname(entry);
        if (files.is_one_stream()) {
            visit("", files);
        } else {
            visit(path != nullptr ? path : "(unreadable name)", files);
        }
    }
}

}  // namespace testtape
