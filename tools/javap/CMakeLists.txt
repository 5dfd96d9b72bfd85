find_library(NETTLE_LIBRARY libnettle.a REQUIRED) # SHA-256
find_library(ICU_LIBRARY libicuuc.a REQUIRED) # Which characters make a Java identifier

siphon_tool(javap STATIC formats_classfile formats_archive ${NETTLE_LIBRARY} ${ICU_LIBRARY})
target_compile_definitions(javap PRIVATE SIPHON_JDK="${SIPHON_JDK}")
