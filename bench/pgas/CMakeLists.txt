add_executable(pgas_bench pgas.c)
target_link_libraries(pgas_bench PRIVATE situ_pgas)
