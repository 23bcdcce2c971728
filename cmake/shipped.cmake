# Builds the C# projects of live/dotnet/shipped, and writes their files into a header as
# testtape::embedded::dotnet_parts. Without DOTNET the list is empty.
#
#   cmake -DDOTNET=program -DSOLUTION=file -DARTIFACTS=folder -DHEADER=file -DPRECOMPILE=0|1 -P shipped.cmake
set(output ${ARTIFACTS}/shipped)
file(REMOVE_RECURSE ${output})
if(DOTNET)
    # The shared compiler saves two thirds of the time, and ends by itself.
    execute_process(
        COMMAND ${DOTNET} build ${SOLUTION} --configuration Release --nologo --verbosity quiet
            -nodeReuse:false -maxCpuCount:1 -property:ArtifactsPath=${ARTIFACTS} -property:RunAnalyzers=false
            -property:Precompile=${PRECOMPILE}
        OUTPUT_VARIABLE said ERROR_VARIABLE said RESULT_VARIABLE failed)
    if(failed)
        message(FATAL_ERROR "${said}\nTo build without the .NET parts, configure with -DTESTTAPE_DOTNET=OFF")
    endif()
endif()

file(GLOB files RELATIVE ${output} ${output}/*/*.dll ${output}/*/*.json)
list(LENGTH files count)
foreach(file IN LISTS files)
    file(READ ${output}/${file} bytes HEX)
    string(REGEX REPLACE ".." "0x\\0," bytes ${bytes})
    string(MAKE_C_IDENTIFIER ${file} name)
    string(APPEND arrays "inline constexpr unsigned char ${name}[] = {${bytes}};\n")
    string(APPEND rows "{\"${file}\", ${name}},")
endforeach()
file(WRITE ${HEADER} "#pragma once
#include <array>
#include <span>
#include <string_view>
namespace testtape::embedded {
struct DotnetFile { std::string_view path; std::span<const unsigned char> bytes; };
${arrays}inline constexpr std::array<DotnetFile, ${count}> dotnet_parts{{${rows}}};
}
")
