# Compiler settings, dependencies, and the functions that each folder's CMakeLists.txt calls.

set(SITU_SANITIZE "" CACHE STRING "Build only the tests that run under a sanitizer: address (with UBSan) or thread")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
add_compile_definitions(_GNU_SOURCE SITU_VERSION="${PROJECT_VERSION}")
include_directories("${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}")
if(SITU_SANITIZE)
    set(sanitizers address,undefined)
    if(SITU_SANITIZE STREQUAL thread)
        set(sanitizers thread)
    endif()
    add_compile_options(-O1 -gline-tables-only -fsanitize=${sanitizers} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${sanitizers})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

find_program(LLVM_CONFIG llvm-config-19 REQUIRED)
execute_process(COMMAND "${LLVM_CONFIG}" --prefix OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE "${llvm_prefix}/include")
target_link_libraries(llvm INTERFACE "${llvm_prefix}/lib/libLLVM-19.so")

find_package(Java 17 REQUIRED COMPONENTS Development)
file(REAL_PATH "${Java_JAVAC_EXECUTABLE}" javac_path)
cmake_path(GET javac_path PARENT_PATH jdk_bin)
add_library(jni_headers INTERFACE)
target_include_directories(jni_headers SYSTEM INTERFACE "${jdk_bin}/../include" "${jdk_bin}/../include/linux")

# situ_folder(FOLDER): with a sanitizer, only those of its targets are built that a test needs.
function(situ_folder folder)
    if(SITU_SANITIZE)
        add_subdirectory(${folder} EXCLUDE_FROM_ALL)
    else()
        add_subdirectory(${folder})
    endif()
endfunction()

# situ_product_folders(FOLDER...): the same, and all their targets belong to the target `products`.
function(situ_product_folders)
    foreach(folder IN LISTS ARGN)
        situ_folder(${folder})
        get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
        add_dependencies(products ${targets})
    endforeach()
endfunction()

# situ_module(NAME [LIBRARY...]): the C files of the folder, and of those of its subfolders that have no
# CMakeLists.txt, become the static library situ_NAME.
function(situ_module name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
    file(GLOB_RECURSE lists RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
    foreach(other IN LISTS lists)
        cmake_path(GET other PARENT_PATH subfolder)
        list(FILTER sources EXCLUDE REGEX "^${subfolder}/")
    endforeach()
    add_library(situ_${name} STATIC ${sources})
    target_link_libraries(situ_${name} PUBLIC ${ARGN})
endfunction()

# situ_tests([LIBRARY...]): each *_test.c of the folder becomes a cmocka program with the label "unit".
# The folder's other C files are shared by them.
function(situ_tests)
    get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
    file(GLOB tests CONFIGURE_DEPENDS *_test.c)
    file(GLOB support CONFIGURE_DEPENDS *.c)
    list(REMOVE_ITEM support ${tests})
    if(support)
        add_library(${folder}_support STATIC ${support})
        target_link_libraries(${folder}_support PUBLIC PkgConfig::cmocka ${ARGN})
        set(support ${folder}_support)
    endif()
    foreach(source IN LISTS tests)
        get_filename_component(name "${source}" NAME_WE)
        add_executable(${folder}_${name} "${source}")
        target_link_libraries(${folder}_${name} PRIVATE ${support} PkgConfig::cmocka ${ARGN})
        add_test(NAME ${folder}/${name} COMMAND ${folder}_${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
        set_tests_properties(${folder}/${name} PROPERTIES LABELS unit)
    endforeach()
endfunction()

# situ_threaded_tests(NAME...): these of the folder's tests also get the label "threads", and run under TSan.
add_custom_target(threaded_tests)
function(situ_threaded_tests)
    get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
    foreach(name IN LISTS ARGN)
        add_dependencies(threaded_tests ${folder}_${name})
        set_property(TEST ${folder}/${name} APPEND PROPERTY LABELS threads)
    endforeach()
endfunction()

# situ_output_test(NAME STATUS PATTERN COMMAND...): the command must end with that status, and what it prints must
# match the pattern. CTest ignores the status of a test that has a pattern, so a wrong one is turned into text.
function(situ_output_test name status pattern)
    add_test(NAME ${name} COMMAND "${PROJECT_SOURCE_DIR}/tests/expect_status.sh" ${status} ${ARGN})
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}"
                                            FAIL_REGULAR_EXPRESSION "wrong exit status")
endfunction()

# situ_test_classes(PATTERN...): compiles these Java files and harness.Check against Situ, and sets `classes` to
# their folder.
function(situ_test_classes)
    get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN} "${PROJECT_SOURCE_DIR}/tests/java/harness/Check.java")
    add_custom_command(
        OUTPUT classes.stamp
        COMMAND "${Java_JAVAC_EXECUTABLE}" -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -cp "${SITU_JAR}" -d classes
                ${sources}
        COMMAND "${CMAKE_COMMAND}" -E touch classes.stamp
        DEPENDS ${sources} situ_jar
        VERBATIM)
    add_custom_target(${folder}_classes ALL DEPENDS classes.stamp)
    set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes" PARENT_SCOPE)
endfunction()
