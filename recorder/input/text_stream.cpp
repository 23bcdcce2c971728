#include "recorder/input/text_stream.hpp"

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>

#include "engine/contracts/error.hpp"

namespace testtape {
namespace {

constexpr std::size_t longest_mark = 5;
constexpr std::size_t first_line_within = 4096;

class Decoder final : public ByteStream {
public:
    Decoder(Cursor& bytes, const char* encoding) : bytes_(&bytes) {
        UErrorCode status = U_ZERO_ERROR;
        from_.adoptInstead(ucnv_open(encoding, &status));
        to_.adoptInstead(ucnv_open("UTF-8", &status));
        if (U_FAILURE(status) != 0) throw Error(std::string("cannot be decoded from ") + encoding);
    }

    std::size_t read(std::span<char> out) override {
        char* target = out.data();
        for (bool last = false; target == out.data() && !last;) {
            const std::string_view input = bytes_->ahead(1);
            last = input.empty();
            const char* source = input.data();
            UErrorCode status = U_ZERO_ERROR;  // A full `out` is the only failure: bad input becomes U+FFFD.
            ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, out.data() + out.size(), &source,
                           input.data() + input.size(), pivot_.data(), &pivot_source_, &pivot_target_,
                           pivot_.data() + pivot_.size(), 0, static_cast<UBool>(last), &status);
            bytes_->take(static_cast<std::size_t>(source - input.data()));
        }
        return static_cast<std::size_t>(target - out.data());
    }

private:
    Cursor* bytes_;
    icu::LocalUConverterPointer from_;
    icu::LocalUConverterPointer to_;
    std::array<UChar, 4096> pivot_{};
    UChar* pivot_source_ = pivot_.data();
    UChar* pivot_target_ = pivot_.data();
};

}  // namespace

TextStream::TextStream(Cursor& bytes) : utf8_(&bytes) {
    const std::string_view head = bytes.ahead(longest_mark).substr(0, longest_mark);
    std::int32_t mark = 0;
    UErrorCode status = U_ZERO_ERROR;
    if (const char* encoding = ucnv_detectUnicodeSignature(
            head.data(), static_cast<std::int32_t>(head.size()), &mark, &status)) {
        bytes.take(static_cast<std::size_t>(mark));
        decoder_ = std::make_unique<Decoder>(bytes, encoding);
        decoded_ = std::make_unique<Cursor>(*decoder_);
        utf8_ = decoded_.get();
    }
    returns_end_lines_ =
        utf8_->ahead(first_line_within).substr(0, first_line_within).find('\n') == Cursor::npos;
}

std::size_t TextStream::read(std::span<char> out) {
    std::size_t size = 0;
    while (size < out.size() && !utf8_->at_end()) {
        const std::string_view seen = utf8_->ahead(1).substr(0, out.size() - size);
        if (seen.front() != '\r') {
            size += utf8_->take(std::min(seen.find('\r'), seen.size())).copy(&out[size], seen.size());
            continue;
        }
        // A second return comes from converting a file whose line ends were already mixed.
        const bool line_end = utf8_->at("\r\n") || utf8_->at("\r\r\n");
        utf8_->take(1);
        if (!line_end) out[size++] = returns_end_lines_ ? '\n' : '\r';
    }
    return size;
}

}  // namespace testtape
