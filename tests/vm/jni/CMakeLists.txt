# The C side of tests/vm/test_jni.py and test_crashes.py. None links to a VM, so the same files run on Siphon and on HotSpot.
add_library(probe SHARED probe.c)
add_library(faulty SHARED faulty.c)
target_compile_options(faulty PRIVATE -g1)
add_executable(embedder embedder.c)
foreach(target probe faulty embedder)
  target_link_libraries(${target} PRIVATE jni_headers Threads::Threads ${CMAKE_DL_LIBS})
  target_compile_options(${target} PRIVATE -O0 -Wno-unused-parameter)
endforeach()
