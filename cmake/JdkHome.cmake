# The JDK-shaped home in build/jdk: the stock launchers and class library around Siphon's VM and tools.
#
# The target runs at every build and changes only what differs. Time stamps cannot tell when the system JDK was
# upgraded, because the package manager restores the package's own.

set(SIPHON_REFRESH ${SIPHON_HOME}/bin/siphon-refresh)
file(MAKE_DIRECTORY ${SIPHON_HOME}/lib/server)
configure_file(${PROJECT_SOURCE_DIR}/packaging/siphon-refresh ${SIPHON_REFRESH} COPYONLY)
add_custom_target(
  jdk_home ALL
  COMMAND ${SIPHON_REFRESH} --links ${SIPHON_JDK}
  COMMENT "Refreshing the JDK home"
  VERBATIM)

# All that is installed, without the tests.
add_custom_target(product)
