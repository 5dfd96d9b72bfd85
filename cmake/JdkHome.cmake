# The JDK-shaped home in build/jdk: the stock launchers and class library around Siphon's VM and tools.
#
# The target runs at every build and changes only what differs. Time stamps cannot tell when the system JDK was
# upgraded, because the package manager restores the package's own.

# The programs that tools/ builds into bin/ in place of the stock ones.
set(SIPHON_TOOLS javap jcmd jinfo jmap jps jstack jstat)

file(MAKE_DIRECTORY ${SIPHON_HOME}/bin ${SIPHON_HOME}/lib/server)
add_custom_target(
  jdk_home ALL
  COMMAND ${CMAKE_COMMAND} -DJDK=${SIPHON_JDK} -DHOME=${SIPHON_HOME} "-DREPLACED=${SIPHON_TOOLS}"
          -P ${CMAKE_CURRENT_LIST_DIR}/MakeJdkHome.cmake
  COMMENT "Refreshing the JDK home"
  VERBATIM)
