# Each format has a folder here, whose tests compare what formats_dump reads with what Python's libraries do.
add_executable(formats_dump dump.c)
target_link_libraries(formats_dump PRIVATE situ_formats)

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()
