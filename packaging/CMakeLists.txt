# What `cmake --install` puts in place, and the .deb of the same. scripts/package makes the other packages from it.
include(GNUInstallDirs)

add_custom_command(OUTPUT testtape.1 COMMAND testtape manual > testtape.1 DEPENDS testtape)
add_custom_target(manual ALL DEPENDS testtape.1)

install(TARGETS testtape)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/testtape.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(help ${PROJECT_SOURCE_DIR}/cli/help)
set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${help}/completion.bash DESTINATION ${data}/bash-completion/completions RENAME testtape)
install(FILES ${help}/completion.fish DESTINATION ${data}/fish/vendor_completions.d RENAME testtape.fish)
install(FILES ${help}/completion.zsh DESTINATION ${data}/zsh/site-functions RENAME _testtape)

install(FILES ../README.md ../CHANGELOG.md notices.txt DESTINATION ${CMAKE_INSTALL_DOCDIR})
# The code of these is in their headers, and so in the program.
foreach(package libcli11-dev libflatbuffers-dev libspdlog-dev libtomlplusplus-dev nlohmann-json3-dev)
    install(FILES /usr/share/doc/${package}/copyright OPTIONAL
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${package}.copyright)
endforeach()
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../schemas DESTINATION ${CMAKE_INSTALL_DOCDIR}
    FILES_MATCHING PATTERN *.json PATTERN *.sql PATTERN *.fbs)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian_layout.cmake)
set(CPACK_PACKAGE_CONTACT testtape CACHE STRING "The maintainer of the .deb")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "It says why a test ran, did not run, or was never reported, for .NET and Python.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the program needs and does not link. Graphviz's plug-ins come with its library.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, libcurl4")
include(CPack)
