#include "recorder/nunit/dump_reader.hpp"

#include <algorithm>
#include <catch2/catch.hpp>

#include "recorder/intake.hpp"
#include "recorder/nunit/escaped_stream.hpp"
#include "recorder/nunit/seen_results.hpp"
#include "tests/unit/support.hpp"

namespace testtape::testing {
namespace {

/// Gives a few bytes at a time, as a pipe may.
class Trickle final : public ByteStream {
public:
    Trickle(std::string_view bytes, std::size_t step) : bytes_(bytes), step_(step) {}
    std::size_t read(std::span<char> out) override {
        return bytes_.read(out.first(std::min(out.size(), step_)));
    }

private:
    MemoryStream bytes_;
    std::size_t step_;
};

TEST_CASE("The events do not depend on how the bytes arrive", "[dump]") {
    const std::string dump = corpus_dump(GENERATE("4.2.1/A", "6.3.1/D"));
    Recording at_once;
    read_into(at_once, dump);
    Recording trickled;
    Trickle stream(dump, GENERATE(1U, 7U, 4099U));
    Intake({nunit::dump_format()}, trickled).read("dump", stream);
    CHECK(at_once.events.size() > 40);
    CHECK(trickled.events == at_once.events);
}

TEST_CASE("A result is stored once, though the closing event repeats it", "[dump]") {
    Recording recording;
    read_into(recording, corpus_dump(GENERATE("5.2.0/A-kinds", "6.3.1/A-kinds")));
    CHECK(std::ranges::count_if(recording.all<TestFinished>(),
                                [](const auto& event) { return !event.test.suite; }) == 65);
}

TEST_CASE("A repeat is told from news by all but its indentation and its parent", "[dump]") {
    nunit::SeenResults seen;
    seen.add(
        "<test-case id='1' result='Passed' parentId='0'>\n <output><![CDATA[a\n "
        "<b]]></output>\n</test-case>");
    CHECK(seen.contains(
        "<test-case id='1' result='Passed'>\n    <output><![CDATA[a\n <b]]></output>\n   </test-case>"));
    CHECK_FALSE(seen.contains(
        "<test-case id='1' result='Passed'>\n <output><![CDATA[a\n  <b]]></output>\n</test-case>"));
    CHECK_FALSE(seen.contains(
        "<test-case id='1' result='Failed'>\n <output><![CDATA[a\n <b]]></output>\n</test-case>"));
    CHECK_FALSE(seen.contains("<test-case id='1' result='Passed' />"));
}

TEST_CASE("An entry is unescaped once, wherever its escapes fall", "[dump]") {
    const std::string lead(GENERATE(range(0U, 10U)), 'x');
    CHECK(nunit::unescaped(lead + "&lt;a b=&apos;&amp;amp;&quot;&apos;&gt; & &odd; &apos") ==
          lead + "<a b='&amp;\"'> & &odd; &apos");
}

TEST_CASE("A selected test's names are split where both hold the separator", "[dump]") {
    Recording recording;
    read_into(
        recording,
        "<NUnitXml>\n<RunningBy>TestCases</RunningBy>\n<VS_Input_TestCases>   (DisplayName : FQN : Id)\n"
        "   Mix(\"a : b\") : N.C.Mix(\"a : b\") : "
        "e9638e51-b689-f3f2-3605-a9309f3dc0ca\n</VS_Input_TestCases>\n</NUnitXml>");
    const auto requested = recording.all<TestRequested>();
    REQUIRE(requested.size() == 1);
    CHECK(requested[0].test.name == "Mix(\"a : b\")");
    CHECK(requested[0].test.full_name == "N.C.Mix(\"a : b\")");
}

}  // namespace
}  // namespace testtape::testing
