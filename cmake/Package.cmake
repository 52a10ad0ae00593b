# What is installed beside the products, and the Debian package. Every path is relative to the prefix.
include(CMakePackageConfigHelpers)

configure_package_config_file(share/SituConfig.cmake.in SituConfig.cmake INSTALL_DESTINATION lib/cmake/Situ)
write_basic_package_version_file(SituConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/SituConfig.cmake" "${PROJECT_BINARY_DIR}/SituConfigVersion.cmake"
        DESTINATION lib/cmake/Situ)

add_custom_command(
    OUTPUT situ.1.gz
    COMMAND "${PROJECT_SOURCE_DIR}/scripts/man-page" $<TARGET_FILE:situ> situ.1.gz
    DEPENDS situ scripts/man-page
    VERBATIM)
add_custom_target(man_page ALL DEPENDS situ.1.gz)
install(FILES "${PROJECT_BINARY_DIR}/situ.1.gz" DESTINATION share/man/man1)
install(FILES share/completion.sh DESTINATION share/bash-completion/completions RENAME situ)
install(FILES LICENSE DESTINATION share/doc/situ RENAME copyright)
install(FILES /usr/share/doc/libasm-java/copyright DESTINATION share/doc/situ RENAME copyright-asm OPTIONAL)
install(FILES README.md DESTINATION share/doc/situ OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/situ)
install(DIRECTORY examples DESTINATION share/situ)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Situ project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java on near-data devices such as UPMEM's DPUs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Runs one Java program whose data lives on DPUs, real or simulated, or on storage nodes.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openjdk-17-jdk-headless | java17-sdk-headless")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, libopenmpi-dev, pkgconf")
include(CPack)
