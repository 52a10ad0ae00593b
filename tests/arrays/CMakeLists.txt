situ_tests(situ_arrays)

if(SITU_SANITIZE)
    return()
endif()

situ_test_classes(*.java ../objects/Cases.java)

set(run $<TARGET_FILE:situ> run --count 4 -cp "${classes}")
set(with_files "${CMAKE_CURRENT_SOURCE_DIR}/with_files.sh")
set(cases Cases Capacity Elements Fields Messages NumpyFiles Writes)
add_test(NAME arrays/sim COMMAND "${with_files}" ${run} ${cases})
add_test(NAME arrays/cpu COMMAND "${with_files}" ${run} --device cpu --memory 67108864 ${cases} LargeFiles)
add_test(NAME arrays/node COMMAND "${with_files}" ${run} --device node --count 2 Cases Elements Fields Messages
                                  NumpyFiles LargeFiles Writes)
add_test(NAME arrays/bad-disk COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with_bad_disk.sh" ${run} --device cpu Cases BadDisk)
add_test(NAME arrays/uncached COMMAND ${run} --no-cache Cases Uncached Fields)
add_test(NAME arrays/small-cache COMMAND "${with_files}" ${run} --device cpu Cases Elements Fields NumpyFiles Writes)
set_tests_properties(arrays/small-cache PROPERTIES ENVIRONMENT
                     "SITU_CACHE_BLOCK_BYTES=64;SITU_CACHE_BLOCKS=24;SITU_CACHE_PACKET_BYTES=100")
set_tests_properties(arrays/sim arrays/cpu arrays/node arrays/bad-disk arrays/uncached arrays/small-cache PROPERTIES TIMEOUT 300)
add_test(NAME arrays/large-archives COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/large_archives_test.sh" $<TARGET_FILE:situ> "${classes}")

set(storage_cases Cases Abandoning Creating ManyFiles Neighbours Reshaping ShardCounts Views)
foreach(device sim cpu node)
    add_test(NAME arrays/storage-${device} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with_few_descriptors.sh" $<TARGET_FILE:situ> run
             --device ${device} --count 3 --offload always -cp "${classes}" ${storage_cases})
    set_tests_properties(arrays/storage-${device} PROPERTIES TIMEOUT 300)
endforeach()
add_test(NAME arrays/exits COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exits_test.sh" $<TARGET_FILE:situ> "${classes}")
add_test(NAME arrays/copies COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/copies_test.sh" "${PROJECT_BINARY_DIR}" "${classes}")

foreach(setting sim:compiler cpu:compiler node:compiler cpu:interpreter)
    string(REPLACE ":" ";" parts ${setting})
    list(GET parts 0 device)
    list(GET parts 1 engine)
    add_test(NAME arrays/calls-${device}-${engine} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with_few_descriptors.sh"
             $<TARGET_FILE:situ> run --device ${device} --engine ${engine} --count 2 -cp "${classes}" Cases InCalls)
    set_tests_properties(arrays/calls-${device}-${engine} PROPERTIES TIMEOUT 300)
endforeach()
