#include "live/dotnet/dump_text.hpp"

#include <catch2/catch.hpp>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"
#include "live/os/temporary_folder.hpp"
#include "recorder/input/cursor.hpp"
#include "tests/unit/support.hpp"

namespace testtape::testing {
namespace {

using dotnet::DumpText;

std::string bytes_in(const DumpText& text) {
    DumpText::Stream stream(text);
    return std::string(Cursor(stream).rest());
}

TEST_CASE("A dump in pieces acts as its bytes", "[lean]") {
    const auto piece = GENERATE(as<std::size_t>(), 64, 1000, DumpText::usual_piece);
    const std::string whole = corpus_dump("6.3.1/B-limit") + GENERATE("", ">", "no tag");
    TemporaryFolder folder;
    DumpText text = DumpText::of(folder.write("dump", whole), piece);
    CHECK(text.size() == whole.size());
    CHECK(bytes_in(text) == whole);
    CHECK(text.head(60) == whole.substr(0, 60));
    CHECK(text.tail(60) == whole.substr(whole.size() - 60));
    CHECK(text.contains("<test-case "));
    CHECK_FALSE(text.contains("<test-cases"));

    text.replace("Greenhouse", "Shed");
    text.write_to(folder.path() / "copy");
    CHECK(contents_of(folder.path() / "copy") == replaced(whole, "Greenhouse", "Shed"));
}

TEST_CASE("Two dumps in pieces agree up to their first difference", "[lean]") {
    const std::string whole = corpus_dump("6.3.1/B-limit").substr(0, 400);
    TemporaryFolder folder;
    const auto in_pieces = [&](const std::string& bytes) {
        return DumpText::of(folder.write("dump", bytes), 64);
    };
    const DumpText text = in_pieces(whole);
    for (std::size_t at = 0; at < whole.size(); at += 3) {
        std::string changed = whole;
        changed[at] = whole[at] == '>' ? 'x' : '>';
        CAPTURE(at);
        CHECK(text.agrees_with(in_pieces(whole.substr(0, at)), at));
        CHECK(text.agrees_with(in_pieces(changed), at));
        CHECK_FALSE(text.agrees_with(in_pieces(changed), at + 1));
    }
}

TEST_CASE("A dump is read no further than it went at the start", "[lean]") {
    // The size of such a file is 0, as if all of it had been written since.
    REQUIRE(!contents_of("/proc/self/status").empty());
    CHECK(DumpText::of("/proc/self/status").size() == 0);
    const TemporaryFolder folder;
    CHECK_THROWS_AS(DumpText::of(folder.path() / "none"), Error);
    CHECK_THROWS_AS(DumpText::of(folder.path()), Error);
}

}  // namespace
}  // namespace testtape::testing
