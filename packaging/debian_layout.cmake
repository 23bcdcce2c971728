# CPack runs this on the staged files, where Debian differs from `cmake --install`.
set(data ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)

# Below /usr, Debian's zsh does not look in site-functions.
file(RENAME ${data}/zsh/site-functions ${data}/zsh/vendor-completions)
execute_process(COMMAND gzip -9n ${data}/man/man1/testtape.1 COMMAND_ERROR_IS_FATAL ANY)
