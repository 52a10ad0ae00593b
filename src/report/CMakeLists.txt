situ_module(report situ_device PkgConfig::jansson Threads::Threads)

set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
set_source_files_properties(page.c PROPERTIES COMPILE_DEFINITIONS PAGE_FOLDER="${folder}"
                            OBJECT_DEPENDS "${folder}/page.html;${folder}/page.css;${folder}/page.js")
