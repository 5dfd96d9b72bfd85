find_library(CRYPTO_LIBRARY libcrypto.a REQUIRED) # SHA-256
find_library(ICU_LIBRARY libicuuc.a REQUIRED) # Which characters make a Java identifier

siphon_tool(javap STATIC formats_classfile formats_archive ${CRYPTO_LIBRARY} ${ICU_LIBRARY})
target_compile_definitions(javap PRIVATE SIPHON_JDK="${SIPHON_JDK}")
