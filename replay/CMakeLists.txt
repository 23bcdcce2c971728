testtape_module(replay
    nunit/adapter_run.cpp
    nunit/call_chain.cpp
    nunit/cases.cpp
    nunit/end.cpp
    nunit/filter_shape.cpp
    nunit/integrity.cpp
    nunit/listing_check.cpp
    nunit/pairing.cpp
    nunit/releases.cpp
    nunit/rewrite.cpp
    nunit/scenario.cpp
    nunit/settings.cpp
    nunit/trace.cpp
    nunit/trace_fold.cpp
    nunit/tree.cpp
    nunit/version_range.cpp)
target_link_libraries(testtape_replay PUBLIC testtape::engine PRIVATE pugixml::pugixml)
