# What is installed beside the products, and the Debian packages. Every path is relative to the prefix.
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
install(FILES LICENSE DESTINATION share/doc/situ-node RENAME copyright)
install(FILES /usr/share/doc/libasm-java/copyright DESTINATION share/doc/situ RENAME copyright-asm OPTIONAL)
install(FILES README.md DESTINATION share/doc/situ OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/situ)
install(DIRECTORY examples DESTINATION share/situ)

# These libraries are opened when they are needed, so no tool finds them in the programs.
file(STRINGS src/formats/codecs/libraries.h codec_packages REGEX "^ +X\\(.*\\.so")
string(REGEX MATCHALL "[a-z0-9.-]+\"\\)" codec_packages "${codec_packages}")
list(TRANSFORM codec_packages REPLACE "\"\\)" "")
list(JOIN codec_packages ", " CPACK_SITU_CODEC_PACKAGES)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Situ project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java on near-data devices such as UPMEM's DPUs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Runs one Java program whose data lives on DPUs, real or simulated, or on storage nodes.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openjdk-17-jdk-headless | java17-sdk-headless, ${CPACK_SITU_CODEC_PACKAGES}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openmpi-bin, openssh-client")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, libopenmpi-dev, pkgconf")
# It has every file of situ-node, and takes them over if both are installed.
set(CPACK_DEBIAN_PACKAGE_PROVIDES "situ-node (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_PACKAGE_REPLACES situ-node)
set(CPACK_POST_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/PackageNode.cmake")
include(CPack)
