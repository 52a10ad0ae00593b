# CPack runs this once it has made the whole package.
execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../scripts/package-node" "${CPACK_PACKAGE_FILES}"
                        "${CPACK_PACKAGE_DIRECTORY}" "${CPACK_SITU_CODEC_PACKAGES}" COMMAND_ERROR_IS_FATAL ANY)
