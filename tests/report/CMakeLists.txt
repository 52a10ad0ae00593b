situ_tests(situ_report)

find_program(CHROMIUM chromium DOC "The browser in which reports are tested")
if(NOT CHROMIUM)
    message(STATUS "The test of the report's page is left out until chromium is installed")
elseif(NOT SITU_SANITIZE)
    add_executable(report_large_run page/large_run.c)
    target_link_libraries(report_large_run PRIVATE report_support)
    add_test(NAME report/page COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/page/page_test.sh" $<TARGET_FILE:situ>
             $<TARGET_FILE:report_large_run> "${CHROMIUM}")
endif()
