# siphon_layer(<target> <folder> [<dependency>...])
#
# One static library from every source below a folder. A new file needs no change to the build.
function(siphon_layer target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
  if(sources)
    add_library(${target} STATIC ${sources})
    target_link_libraries(${target} PUBLIC fmt ${ARGN})
  else()
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE fmt ${ARGN})
  endif()
endfunction()

# siphon_unit_tests(<target> <folder> <dependency>...)
#
# One GoogleTest program, build/tests/<target>, from every source below a folder.
function(siphon_unit_tests target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
  if(sources)
    add_executable(${target} ${sources})
    target_link_libraries(${target} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
    target_compile_options(${target} PRIVATE -O0 -g0) # Test bodies compile three times as fast.
    target_compile_definitions(${target} PRIVATE SIPHON_JDK="${SIPHON_JDK}")
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  endif()
endfunction()
