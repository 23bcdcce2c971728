#include "live/dotnet/build/binary_log.hpp"

#include <optional>
#include <string>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "recorder/input/archive.hpp"
#include "recorder/input/cursor.hpp"

namespace testtape::dotnet {
namespace {

/// As .NET writes it: seven bits to a byte, the lowest first.
std::optional<std::size_t> take_number(Cursor& bytes) {
    std::size_t number = 0;
    for (unsigned shift = 0; shift < 35 && !bytes.at_end(); shift += 7) {
        const auto byte = static_cast<unsigned char>(bytes.take(1).front());
        number |= std::size_t{byte & 0x7FU} << shift;
        if (byte < 0x80U) return number;
    }
    return std::nullopt;
}

/// After two versions, each record is a kind, a length and that many bytes.
bool read_records(Cursor& bytes, const std::function<void(std::string_view)>& take) {
    constexpr char first_with_lengths = 18;
    constexpr std::size_t end_of_file = 0;
    constexpr std::size_t text = 24;
    if (const std::string_view versions = bytes.take(8); versions.empty() || versions[0] < first_with_lengths)
        return false;
    for (auto kind = take_number(bytes); kind != end_of_file; kind = take_number(bytes)) {
        const auto length = take_number(bytes);
        if (!length) return false;
        const std::string_view record = bytes.take(*length);
        if (kind == text) take(record);
    }
    return true;
}

}  // namespace

bool read_log_texts(const std::filesystem::path& log, const std::function<void(std::string_view)>& take) try {
    const std::string packed = contents_of(log);
    MemoryStream stream(packed);
    bool is_whole = false;
    read_archive(stream, [&](std::string_view /*path*/, ByteStream& file) {
        Cursor bytes(file);
        is_whole = read_records(bytes, take);
    });
    return is_whole;
} catch (const Error&) {
    return false;
}

}  // namespace testtape::dotnet
