#include <catch2/catch.hpp>
#include <string>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "recorder/input/cursor.hpp"
#include "recorder/input/read_ahead.hpp"
#include "recorder/nunit/escaped_stream.hpp"

namespace testtape {
namespace {

TEST_CASE("An escape is undone at every offset", "[dump]") {
    const auto [written, meant] = GENERATE(table<std::string, std::string>({{"&apos;&apos;", "''"},
                                                                            {"&lt;&gt;&quot;", "<>\""},
                                                                            {"&amp;lt;", "&lt;"},
                                                                            {"&&apo&#9;", "&&apo&#9;"}}));
    constexpr std::size_t size = 150;
    for (std::size_t at = 0; at <= size; ++at)
        CHECK(nunit::unescaped(std::string(size, 'x').insert(at, written)) ==
              std::string(size, 'x').insert(at, meant));
}

TEST_CASE("A stream that is read ahead gives the same bytes", "[dump]") {
    const std::size_t size = GENERATE(0U, 1U, 524'288U, 524'289U, 1'048'576U, 3'000'001U);
    std::string bytes;
    while (bytes.size() < size) bytes += std::to_string(bytes.size());
    bytes.resize(size);
    MemoryStream source(bytes);
    ReadAhead ahead(source);
    CHECK((Cursor(ahead).rest() == bytes));
}

TEST_CASE("A failure to read ahead reaches the reader", "[dump]") {
    struct Failing final : ByteStream {
        std::size_t read(std::span<char> out) override {
            if (++calls > 12) throw Error("cannot be read");
            return out.size();
        }
        int calls = 0;
    } source;
    ReadAhead ahead(source);
    CHECK_THROWS_AS(Cursor(ahead).rest(), Error);
    CHECK(source.calls == 13);
}

}  // namespace
}  // namespace testtape
