#pragma once

#include <cstdint>
#include <pugixml.hpp>
#include <string>

#include "engine/contracts/event.hpp"
#include "recorder/nunit/xml_pieces.hpp"

// Reads the elements that describe a test or a suite:
//
//   <test-case id='0-1003' name='Rounds' fullname='Tax.Rates.Rounds' runstate='Runnable' seed='7'
//              result='Failed' label='Error' site='Parent' duration='0.000184' parentId='0-1000'>
//      <properties><property name='Category' value='Fast' /></properties>
//      <failure><message><![CDATA[...]]></message><stack-trace><![CDATA[...]]></stack-trace></failure>
//   </test-case>
//
// What has a neutral member is taken out of the node. All that is left goes to the payload: attributes as
// fields, children as XML.

namespace testtape::nunit {

// Each overwrites the whole of its target.
void read_test(pugi::xml_node node, Test& test);
void read_result(pugi::xml_node node, TestFinished& finished);
void read_test(const Piece& piece, Test& test);
void read_result(const Piece& piece, TestFinished& finished);

/// The node's text. Output that holds `]]>` comes as several CDATA sections.
std::string text_of(pugi::xml_node node);

/// The node as XML, without indentation.
std::string xml_of(pugi::xml_node node);

}  // namespace testtape::nunit
