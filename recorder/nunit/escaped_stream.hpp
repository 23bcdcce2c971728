#pragma once

#include <string>
#include <string_view>

#include "recorder/input/cursor.hpp"

namespace testtape::nunit {

/// The content of an entry from adapter 6.2 or later, with the five escapes of the envelope undone. It ends
/// before the next `<`, which in a sound dump closes the entry. One entry can hold a whole run, hence a
/// stream.
class EscapedStream final : public ByteStream {
public:
    explicit EscapedStream(Cursor& dump) : dump_(&dump) {}
    std::size_t read(std::span<char> out) override;

private:
    Cursor* dump_;
};

/// The same for an entry that is at hand as a whole.
std::string unescaped(std::string_view content);

}  // namespace testtape::nunit
