#include <catch2/catch.hpp>

#include "engine/support/paths.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"

namespace testtape {
namespace {

TEST_CASE("Printable text cannot steer a terminal", "[support]") {
    CHECK(printable("a\x1b[2Jb\n") == R"(a\u001b[2Jb\n)");
    CHECK(printable("\xc2\x9b") == R"(\u009b)");
    CHECK(printable("caf\xe9") == "caf\xef\xbf\xbd");
    CHECK(printable("Größe 😀") == "Größe 😀");
}

TEST_CASE("Text is shortened and counted by characters", "[support]") {
    CHECK(shortened("ééééé", 5) == "ééééé");
    CHECK(shortened("éééééé", 5) == "éééé…");
    CHECK(counted(1, "test") == "1 test");
    CHECK(counted(2450, "test") == "2,450 tests");
    CHECK(file_name(R"(C:\src\Shop.Tests.dll)") == "Shop.Tests.dll");
}

TEST_CASE("A word is quoted as each shell needs it", "[support]") {
    const std::string word = R"(it's "5%" %a%2C\)";
    CHECK(quoted_for(Shell::posix, word) == R"('it'\''s "5%" %a%2C\')");
    CHECK(quoted_for(Shell::powershell, word) == R"('it''s "5%" %a%2C\')");
    CHECK(quoted_for(Shell::windows_powershell, word) == R"('"it''s ""5%"" %a%2C\\"')");
    CHECK(quoted_for(Shell::cmd, word) == R"("it's ""5"%""" "%"a%2C\\")");
    CHECK(quoted_for(Shell::cmd, "a\nb") == R"("a b")");
    CHECK(quoted_for(Shell::powershell, R"(C:\shop\a.dll)") == R"(C:\shop\a.dll)");
}

TEST_CASE("A path lies in a folder by whole names", "[support]") {
    CHECK(path_within("/shop/tests/../src/a.cs", "/shop/") == "src/a.cs");
    CHECK(path_within("/shop", "/shop") == ".");
    CHECK_FALSE(lies_in("/shopping/a.cs", "/shop"));
    CHECK_FALSE(lies_in("/Shop/a.cs", "/shop"));
    CHECK_FALSE(lies_in("../a.cs", "."));
    CHECK_FALSE(lies_in("/a.cs", ""));
}

TEST_CASE("Times are read exactly, or not at all", "[support]") {
    CHECK(format_instant(parse_instant("2026-03-01T09:15:02.5451387Z").value()) ==
          "2026-03-01T09:15:02.5451387Z");
    CHECK(format_instant(parse_instant("2022-06-27 14:30:13Z").value()) == "2022-06-27T14:30:13.0000000Z");
    CHECK(format_clock(parse_clock("09.15.02.545").value()) == "09:15:02.545");
    CHECK(parse_seconds("0.010281") == Ticks(102'810));
    CHECK_FALSE(parse_instant("2026-02-30T09:15:02Z"));
    CHECK_FALSE(parse_seconds("0.12345678"));
}

}  // namespace
}  // namespace testtape
