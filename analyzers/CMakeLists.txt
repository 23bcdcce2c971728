testtape_module(analyzers
    diagnosis.cpp
    graph/flow_graph.cpp
    graph/groups.cpp
    graph/label.cpp
    graph/render.cpp
    nunit/analyzer.cpp
    nunit/dump_rules.cpp
    nunit/explicit_rules.cpp
    nunit/filter_rules.cpp
    nunit/result_rules.cpp
    nunit/selection_rules.cpp
    nunit/story.cpp
    nunit/verdicts.cpp
    reports/json.cpp
    reports/text.cpp
    reports/wording.cpp
    sql/event_row.cpp
    sql/rows.cpp
    sql/tables.cpp)
target_link_libraries(testtape_analyzers
    PUBLIC testtape::replay
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::graphviz)
