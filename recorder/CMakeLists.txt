testtape_module(recorder
    intake.cpp
    dotnet/assembly.cpp
    dotnet/dumps.cpp
    dotnet/live_run.cpp
    dotnet/projects.cpp
    dotnet/sdk.cpp
    dotnet/suite_builder.cpp
    dotnet/target.cpp
    input/archive.cpp
    input/byte_stream.cpp
    input/cursor.cpp
    input/lines.cpp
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
    process/child.cpp
    process/excerpt.cpp
    process/interrupt.cpp
    process/loopback.cpp
    process/temporary_folder.cpp
    vstest/client.cpp
    vstest/phrases.cpp
    vstest/protocol.cpp
    vstest/run_settings.cpp
    vstest/runsettings_reader.cpp)
target_link_libraries(testtape_recorder
    PUBLIC testtape::engine
    PRIVATE Boost::filesystem $<TARGET_NAME_IF_EXISTS:Boost::process> ICU::uc LibArchive::LibArchive
        nlohmann_json::nlohmann_json PkgConfig::xxhash pugixml::pugixml Threads::Threads)
