# Compiles and runs the samples of each page that has some.
if(SITU_SANITIZE)
    return()
endif()

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
    file(STRINGS "${page}" samples REGEX "^```(java|c)$")
    if(samples)
        get_filename_component(name "${page}" NAME_WE)
        add_test(NAME docs/${name} COMMAND "${PROJECT_SOURCE_DIR}/scripts/without-network"
                                           "${CMAKE_CURRENT_SOURCE_DIR}/samples.sh" $<TARGET_FILE_DIR:situ> "${page}")
    endif()
endforeach()
add_test(NAME docs/references COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/references.sh" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME docs/layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh" "${PROJECT_SOURCE_DIR}/scripts/check-layers")
