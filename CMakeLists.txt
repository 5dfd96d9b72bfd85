cmake_minimum_required(VERSION 3.25)
project(Siphon VERSION 0.1.0 LANGUAGES CXX)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
include(cmake/JdkHome.cmake)

# Lowest layer first: a folder depends only on those before it.
foreach(folder formats vm agent launch tools tests bench)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
