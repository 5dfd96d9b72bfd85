find_library(NCURSES_LIBRARY libncursesw.a REQUIRED)
find_library(TINFO_LIBRARY libtinfo.a REQUIRED)

siphon_tool(jtop STATIC Boost::headers ${NCURSES_LIBRARY} ${TINFO_LIBRARY})
