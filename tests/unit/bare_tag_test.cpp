#include "recorder/nunit/bare_tag.hpp"

#include <catch2/catch.hpp>
#include <pugixml.hpp>
#include <string>

namespace testtape::nunit {
namespace {

/// Whether the tag is taken. If so, pugixml must find the same in it.
bool taken_as_by_pugixml(const std::string& text) {
    BareTag tag;
    if (!tag.read(text)) return false;
    CAPTURE(text);
    pugi::xml_document document;
    REQUIRE(document.load_buffer(text.data(), text.size(), pugi::parse_escapes, pugi::encoding_utf8));
    CHECK(tag.name() == document.first_child().name());
    pugi::xml_attribute theirs = document.first_child().first_attribute();
    for (const auto& [name, value] : tag.attributes()) {
        CHECK((name == theirs.name() && value == theirs.value()));
        theirs = theirs.next_attribute();
    }
    CHECK(theirs.empty());
    return true;
}

TEST_CASE("A bare tag is what pugixml reads, whichever byte is changed or lost", "[dump]") {
    const std::string sound = "<test-case id='0-1' end-time='' name='A(\"b\", é)' />";
    REQUIRE(taken_as_by_pugixml(sound));
    for (std::size_t at = 0; at < sound.size(); ++at) {
        CHECK_FALSE(taken_as_by_pugixml(sound.substr(0, at)));
        taken_as_by_pugixml(sound.substr(0, at) + " />");
        taken_as_by_pugixml(std::string(sound).erase(at, 1));
        for (int byte = 0; byte < 256; ++byte)
            taken_as_by_pugixml(std::string(sound).replace(at, 1, 1, static_cast<char>(byte)));
    }
}

}  // namespace
}  // namespace testtape::nunit
