siphon_layer(formats_classfile classfile)

# A static program cannot load the shared zlib, and Debian's static one is not built to go into a shared library.
find_library(ZLIB_STATIC_LIBRARY libz.a REQUIRED)
set(zlib "$<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,${ZLIB_STATIC_LIBRARY},ZLIB::ZLIB>")
siphon_layer(formats_archive archive ${zlib})

siphon_layer(formats_perfdata perfdata)

siphon_layer(formats_attach attach)

siphon_layer(formats_hprof hprof ${zlib})
