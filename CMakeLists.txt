cmake_minimum_required(VERSION 3.25)
find_program(CMAKE_C_COMPILER clang-19 REQUIRED)
project(situ VERSION 0.1.0 LANGUAGES C)

include(cmake/Situ.cmake)
enable_testing()

file(GLOB parts CONFIGURE_DEPENDS vm/CMakeLists.txt vm/cpu/CMakeLists.txt java/CMakeLists.txt src/*/CMakeLists.txt)
file(GLOB checks CONFIGURE_DEPENDS tests/*/CMakeLists.txt bench/CMakeLists.txt)
foreach(list_file IN LISTS parts checks)
    get_filename_component(folder "${list_file}" DIRECTORY)
    add_subdirectory("${folder}")
endforeach()

# What plain `make` builds: no tests, benchmarks or documentation.
add_custom_target(products DEPENDS situ_jar)
list(FILTER parts EXCLUDE REGEX "/java/CMakeLists.txt$")
foreach(list_file IN LISTS parts)
    get_filename_component(folder "${list_file}" DIRECTORY)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    add_dependencies(products ${targets})
endforeach()

if(NOT SITU_SANITIZE)
    include(cmake/Package.cmake)
endif()
