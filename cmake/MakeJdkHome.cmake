# cmake -DJDK=<system JDK> -DHOME=<Siphon's home> -DREPLACED=<launchers to leave out> -P MakeJdkHome.cmake
#
# Every folder that the build writes into is a real one, so no write reaches the system JDK.
cmake_minimum_required(VERSION 3.25)

# Makes <to> hold one link to each entry of <from>, but for the entries named after them.
function(link_entries from to)
  file(GLOB wanted RELATIVE ${from} ${from}/*)
  list(REMOVE_ITEM wanted ${ARGN})
  file(GLOB present RELATIVE ${to} ${to}/*)
  foreach(name IN LISTS present)
    if(IS_SYMLINK ${to}/${name})
      file(READ_SYMLINK ${to}/${name} target)
      if(name IN_LIST wanted AND target STREQUAL ${from}/${name})
        list(REMOVE_ITEM wanted ${name})
      else()
        file(REMOVE ${to}/${name})
      endif()
    endif()
  endforeach()
  foreach(name IN LISTS wanted)
    file(CREATE_LINK ${from}/${name} ${to}/${name} SYMBOLIC)
  endforeach()
endfunction()

file(MAKE_DIRECTORY ${HOME}/bin ${HOME}/lib/server)
link_entries(${JDK} ${HOME} bin lib docs man share)
link_entries(${JDK}/lib ${HOME}/lib server jvm.cfg jvm.cfg-default)
file(CONFIGURE OUTPUT ${HOME}/lib/jvm.cfg CONTENT "-server KNOWN\n-client IGNORE\n")

# A launcher finds its home through /proc/self/exe, so a link to one would silently run HotSpot.
file(GLOB launchers RELATIVE ${JDK}/bin ${JDK}/bin/*)
list(REMOVE_ITEM launchers ${REPLACED})
foreach(name IN LISTS launchers)
  file(COPY_FILE ${JDK}/bin/${name} ${HOME}/bin/${name} ONLY_IF_DIFFERENT)
endforeach()
