# The reading of options needs no VM, so it can be fuzzed alone.
file(GLOB option_sources CONFIGURE_DEPENDS *option*.cpp system_properties.cpp)
add_library(launch_options STATIC ${option_sources})
target_link_libraries(launch_options PUBLIC vm_base jni_headers ${CMAKE_DL_LIBS})
target_compile_definitions(launch_options PRIVATE SIPHON_VERSION="${PROJECT_VERSION}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${option_sources})
add_library(jvm SHARED ${sources})
target_compile_definitions(jvm PRIVATE SIPHON_VERSION="${PROJECT_VERSION}")

# Nothing in the VM refers to the JVM_* functions that the JDK's libraries import.
target_link_libraries(jvm PRIVATE launch_options "$<LINK_LIBRARY:WHOLE_ARCHIVE,vm_natives>" vm_interpreter vm_jit agent)
# The build id ties the JDK image to this library.
target_link_options(jvm PRIVATE -Wl,--build-id -Wl,--no-undefined -Wl,-Bsymbolic
                    -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(jvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${SIPHON_HOME}/lib/server
                                     LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(jvm jdk_home)

include(${PROJECT_SOURCE_DIR}/cmake/JdkImage.cmake)
