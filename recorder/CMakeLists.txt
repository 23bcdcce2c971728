testtape_sources(sources)
testtape_module(recorder ${sources})
target_link_libraries(testtape_recorder
    PUBLIC testtape::engine
    PRIVATE ICU::uc LibArchive::LibArchive nlohmann_json::nlohmann_json PkgConfig::toml PkgConfig::xxhash
        pugixml::pugixml Threads::Threads)
