# core.js and core.wasm: the pure core, with the part of cli/ that starts no process.
set(shared outputs providers reading redacting)
list(TRANSFORM shared REPLACE ".+" "${PROJECT_SOURCE_DIR}/cli/\\0.cpp")
add_executable(core requests.cpp ${shared})
testtape_unity(core)
# The rest is compiled for size.
target_compile_options(testtape_engine PRIVATE -O2)
target_link_libraries(core PRIVATE testtape::analyzers testtape::recorder)
target_link_options(core PRIVATE --no-entry -sMODULARIZE -sEXPORT_NAME=createCore -sENVIRONMENT=worker
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sINITIAL_HEAP=32MB -sSTACK_SIZE=8MB -sALLOW_TABLE_GROWTH
    -sDYNAMIC_EXECUTION=0 -sEXPORTED_FUNCTIONS=_answer,_free
    -sEXPORTED_RUNTIME_METHODS=addFunction,stringToNewUTF8,FS,HEAPU8)
