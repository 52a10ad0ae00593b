cmake_minimum_required(VERSION 3.25)
find_program(CMAKE_C_COMPILER clang-19 REQUIRED)
project(situ VERSION 0.1.0 LANGUAGES C)

include(cmake/Situ.cmake)
enable_testing()

# What plain `make` builds: no tests, benchmarks or documentation.
add_custom_target(products DEPENDS situ_jar)
situ_folder(java)
situ_product_folders(
    vm vm/cpu vm/math
    src/base
    src/bytecode/classfile src/bytecode/analysis src/bytecode/hotspot
    src/dpu/isa src/dpu/sim src/dpu/libdpu src/dpu/codegen src/dpu/link
    src/compiler/ir src/compiler/methods src/compiler/nests src/compiler/kernels
    src/formats src/formats/hdf5/program
    src/device src/device/node/program
    src/cache src/pgas src/report
    src/runtime/engine src/runtime/core src/runtime/marshal src/runtime/sharing src/runtime/requests
    src/runtime/calls src/runtime/arrays src/runtime/loops src/runtime/offload
    src/jni src/cli)

foreach(folder arrays base cache classfile cli code_cache codegen cpu docs dpu dpu_loops fuzz formats java link loops
               math node objects offload pgas report robustness sim via vm)
    add_subdirectory(tests/${folder})
endforeach()

if(NOT SITU_SANITIZE)
    add_subdirectory(bench)
    include(cmake/Package.cmake)
endif()
