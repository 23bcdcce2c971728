#include "recorder/input/text_stream.hpp"

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>

#include "engine/contracts/error.hpp"
#include "engine/support/log.hpp"
#include "engine/support/slices.hpp"

namespace testtape {
namespace {

constexpr std::size_t longest_mark = 5;
constexpr std::size_t first_line_within = 4096;
constexpr std::size_t sample_size = std::size_t{256} << 10U;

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

/// Empty for Unicode, which has a byte-order mark if it is not UTF-8, and for a name that is not known.
std::string declared_code_page(std::string_view head) {
    head.remove_prefix(std::min(head.find("<?xml"), head.size()));
    pugi::xml_document prolog;
    prolog.load_string((std::string(before(head, "?>")) + "?>").c_str(), pugi::parse_declaration);
    const std::string name = prolog.first_child().attribute("encoding").value();
    if (name.empty() || starts_ignoring_case(name, "utf")) return "";
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
    return converter.isValid() != 0 && ucnv_getMinCharSize(converter.getAlias()) == 1 ? name : "";
}

}  // namespace

TextStream::TextStream(Cursor& bytes) : utf8_(&bytes) {
    const std::string_view head = bytes.ahead(longest_mark).substr(0, longest_mark);
    std::int32_t mark = 0;
    UErrorCode status = U_ZERO_ERROR;
    if (const char* encoding = ucnv_detectUnicodeSignature(
            head.data(), static_cast<std::int32_t>(head.size()), &mark, &status)) {
        bytes.take(static_cast<std::size_t>(mark));
        decode_from(encoding);
    } else {
        code_page_ = declared_code_page(bytes.ahead(first_line_within).substr(0, first_line_within));
    }
    returns_end_lines_ =
        utf8_->ahead(first_line_within).substr(0, first_line_within).find('\n') == Cursor::npos;
}

void TextStream::decode_from(const char* encoding) {
    verbose("decoding the next file from {}", encoding);
    decoder_ = std::make_unique<Decoder>(*utf8_, encoding);
    decoded_ = std::make_unique<Cursor>(*decoder_);
    utf8_ = decoded_.get();
}

/// An editor may have saved the file as UTF-8, and left the declaration as it was.
void TextStream::heed_declaration() {
    std::string_view sample = utf8_->ahead(sample_size).substr(0, sample_size);
    while (sample.size() > sample_size / 2 && !is_ascii(sample.back())) sample.remove_suffix(1);
    if (mended_utf8(sample)) decode_from(code_page_.c_str());
    code_page_.clear();
}

std::size_t TextStream::read(std::span<char> out) {
    std::size_t size = 0;
    while (size < out.size() && !utf8_->at_end()) {
        if (!code_page_.empty() && !is_ascii(utf8_->ahead(1).front())) heed_declaration();
        std::string_view seen = utf8_->ahead(1).substr(0, out.size() - size);
        if (!code_page_.empty()) {
            seen = seen.substr(0, seen.find('\r', 1));
            seen = {seen.begin(), std::ranges::find_if_not(seen, is_ascii)};
        }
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
