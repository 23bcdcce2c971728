# testtape_options(TARGET) gives a target the project's warnings and sanitizers.
function(testtape_options target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8)
    else()
        # Designated initializers leave out defaulted members on purpose.
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers)
        # Calls into shared libraries are most of an import; this saves a jump in each.
        target_compile_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:-fno-plt>)
        # g++ 12 sees overlaps inside std::string where there are none (GCC bug 105329).
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
    endif()
    if(TESTTAPE_SANITIZE)
        target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
        target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
        target_link_options(${target} PRIVATE -fsanitize=address,undefined)
    endif()
endfunction()

# testtape_unity(TARGET) compiles the sources of each folder together, so that headers are parsed once.
function(testtape_unity target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${TESTTAPE_UNITY} UNITY_BUILD_MODE GROUP)
    # g++ takes a source file that is included for a header, and warns of its anonymous namespace.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER "${target}/${folder}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# testtape_sources(VARIABLE) lists the source files in and below the current folder.
function(testtape_sources variable)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
    if(TESTTAPE_LEFT_OUT)
        list(FILTER found EXCLUDE REGEX ${TESTTAPE_LEFT_OUT})
    endif()
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

# testtape_module(NAME SOURCE...) makes the library testtape::NAME from the current folder.
function(testtape_module name)
    add_library(testtape_${name} STATIC ${ARGN})
    add_library(testtape::${name} ALIAS testtape_${name})
    testtape_options(testtape_${name})
    testtape_unity(testtape_${name})
endfunction()

# testtape_embed_text(NAME TEXT) puts a text into the binary. For the name a/page.css in the folder b, the
# header <b/a/page.css.h> has testtape::embedded::page_css.
function(testtape_embed_text file text)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    string(TOLOWER ${name} name)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${path}.h CONTENT [[
#pragma once
#include <string_view>
namespace testtape::embedded {
inline constexpr std::string_view @name@ = R"embedded(@text@)embedded";
}
]] @ONLY)
endfunction()

# testtape_embed(FILE...) does so for text files.
function(testtape_embed)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    foreach(file IN LISTS ARGN)
        file(READ ${file} text)
        testtape_embed_text(${file} "${text}")
    endforeach()
endfunction()

# testtape_embed_bundles(FOLDER ENTRY...) does so for what esbuild makes of each entry and its imports.
function(testtape_embed_bundles folder)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    foreach(entry IN LISTS ARGN)
        execute_process(COMMAND ${ESBUILD} ${folder}/${entry} --bundle --minify --target=es2022 --log-level=error
            OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
        testtape_embed_text(${entry} "${text}")
    endforeach()
endfunction()
