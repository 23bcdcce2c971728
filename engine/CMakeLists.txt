testtape_module(engine
    generations/file_lock.cpp
    generations/manifest.cpp
    generations/store.cpp
    run/journal.cpp
    run/options.cpp
    run/plan.cpp
    run/recovery.cpp
    run/scheduler.cpp
    run/shards.cpp
    run/units.cpp
    run/workflow.cpp
    support/contents.cpp
    support/database.cpp
    support/escapes.cpp
    support/files.cpp
    support/text.cpp
    support/time.cpp
    support/toml_file.cpp
    tape/block_decoder.cpp
    tape/block_encoder.cpp
    tape/columns.cpp
    tape/live_writer.cpp
    tape/tape_reader.cpp
    tape/tape_writer.cpp)
target_link_libraries(testtape_engine
    PUBLIC testtape::schemas fmt::fmt
    PRIVATE SQLite::SQLite3 ICU::uc PkgConfig::flatbuffers PkgConfig::toml PkgConfig::xxhash PkgConfig::zstd)
