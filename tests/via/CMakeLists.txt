situ_tests(situ_node)
situ_threaded_tests(transport_test)

if(SITU_SANITIZE)
    return()
endif()

situ_test_classes(*.java ../node/Scene.java)

# via_test(NAME [WRAPPER]): NAME_test.sh, with an sshd of its own.
function(via_test name)
    add_test(NAME via/${name} COMMAND ${ARGN} "${PROJECT_SOURCE_DIR}/scripts/with-sshd"
                                      "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh" "${PROJECT_BINARY_DIR}" "${classes}")
    set_tests_properties(via/${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endfunction()

via_test(run)
via_test(login)
via_test(terminal)
via_test(behind "${PROJECT_SOURCE_DIR}/scripts/two-machines")
