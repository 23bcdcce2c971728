testtape_module(recorder
    intake.cpp
    input/archive.cpp
    input/byte_stream.cpp
    input/cursor.cpp
    input/text_stream.cpp
    nunit/dump_events.cpp
    nunit/dump_reader.cpp
    nunit/engine_events.cpp
    nunit/entries.cpp
    nunit/escaped_stream.cpp
    nunit/input_list.cpp
    nunit/seen_results.cpp
    nunit/test_nodes.cpp
    nunit/xml_pieces.cpp
    vstest/runsettings_reader.cpp)
target_link_libraries(testtape_recorder
    PUBLIC testtape::engine
    PRIVATE ICU::uc LibArchive::LibArchive PkgConfig::xxhash pugixml::pugixml)
