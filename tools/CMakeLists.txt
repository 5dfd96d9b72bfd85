siphon_layer(tools_common common formats_perfdata formats_attach)
target_link_libraries(tools_common PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Boost::headers)
set_source_files_properties(common/manual.cpp PROPERTIES COMPILE_DEFINITIONS SIPHON_VERSION="${PROJECT_VERSION}")
add_library(tools_main OBJECT main.cpp)

# siphon_tool(<name> [STATIC] [<dependency>...])
#
# The program build/jdk/bin/<name> from every source of the calling folder, with its manual page and bash completion.
# STATIC links the C library in too: the program starts in half the time and runs in any container image.
function(siphon_tool name)
  cmake_parse_arguments(PARSE_ARGV 1 tool STATIC "" "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE tools_main tools_common ${tool_UNPARSED_ARGUMENTS})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${SIPHON_HOME}/bin)
  add_dependencies(product ${name})
  if(tool_STATIC AND NOT SIPHON_SANITIZERS)
    # g++ follows -static-libstdc++ with -Bdynamic, which would bring the shared C library back.
    get_target_property(options ${name} LINK_OPTIONS)
    list(REMOVE_ITEM options -static-libstdc++)
    set_property(TARGET ${name} PROPERTY LINK_OPTIONS ${options} -static-pie)
  endif()

  set(manuals ${SIPHON_HOME}/man/man1)
  set(completions ${SIPHON_HOME}/share/bash-completion/completions)
  file(MAKE_DIRECTORY ${manuals} ${completions})
  add_custom_command(
    TARGET ${name} POST_BUILD
    COMMAND ${name} --man-page > ${manuals}/${name}.1
    COMMAND ${name} --bash-completion > ${completions}/${name})
endfunction()

file(GLOB tool_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS tool_lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
