situ_tests(situ_device)
situ_threaded_tests(orders_test)
# The signal that decodes comes from the access itself, in code that holds no lock.
set_tests_properties(decoding/orders_test PROPERTIES ENVIRONMENT_MODIFICATION
                     "TSAN_OPTIONS=string_append: report_signal_unsafe=0")

if(SITU_SANITIZE)
    return()
endif()

situ_test_classes(*.java ../../objects/Cases.java)

set(files "${CMAKE_CURRENT_BINARY_DIR}/files")
add_test(NAME decoding/files COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/write_files.py" "${files}")
set_tests_properties(decoding/files PROPERTIES FIXTURES_SETUP decoding_files)

function(decoding_test name)
    add_test(NAME decoding/${name} COMMAND ${ARGN} WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    set_tests_properties(decoding/${name} PROPERTIES FIXTURES_REQUIRED decoding_files TIMEOUT 300)
endfunction()

set(run $<TARGET_FILE:situ> run --quiet -cp "${classes}")
decoding_test(sim ${run} --count 2 Cases Values Joining)
decoding_test(cpu ${run} --device cpu --offload always --decode-memory 1000000 Cases Values Joining Loops)
decoding_test(node prlimit --nofile=200 ${run} --device node --count 2 --offload always Cases Values Joining Loops)
decoding_test(far-node ${CMAKE_COMMAND} -E env "SITU_SSH='${PROJECT_SOURCE_DIR}/tests/node/local_ssh.sh'"
              ${run} --via server --offload always Cases EachFile)
decoding_test(explain "${CMAKE_CURRENT_SOURCE_DIR}/explain_test.sh" $<TARGET_FILE:situ>)
