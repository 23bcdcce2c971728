testtape_sources(sources)
testtape_module(engine ${sources})
target_link_libraries(testtape_engine
    PUBLIC testtape::schemas fmt::fmt
    PRIVATE ICU::uc PkgConfig::flatbuffers PkgConfig::toml PkgConfig::xxhash PkgConfig::zstd spdlog::spdlog
        SQLite::SQLite3)
