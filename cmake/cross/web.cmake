# The libraries for WebAssembly, which are compiled for size.
# The sources, by their paths in their modules, that only commands use which the page does not have.
string(JOIN "|" TESTTAPE_LEFT_OUT ^sql/ ^history/ /regress/ /repro/ ^nunit/run/ ^export/ ^graph/render
    ^bisect/ ^order/output "^run/(.*_output|test_view|recovery|scheduler|shift|standings|workflow)"
    "^dotnet/(marks/|metadata/|restore/|[a-z_]+[.])")

add_compile_options(-fwasm-exceptions -msimd128 -msse2)
add_link_options(-fwasm-exceptions)

include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
add_library(PkgConfig::graphviz INTERFACE IMPORTED)
target_compile_definitions(PkgConfig__zstd PRIVATE ZSTD_NO_INLINE ZSTD_NO_INTRINSICS)
target_compile_definitions(SQLite__SQLite3
    PRIVATE SQLITE_THREADSAFE=0 SQLITE_OMIT_JSON SQLITE_OMIT_WAL SQLITE_TEMP_STORE=3)
target_compile_options(SQLite__SQLite3 PRIVATE -Oz)
target_compile_options(ICU__uc PRIVATE -Oz)

include_directories(SYSTEM ${PROJECT_SOURCE_DIR}/web/core/stand_ins)
# For std::stop_token, which some of our headers name.
add_compile_options(-D_LIBCPP_ENABLE_EXPERIMENTAL)
