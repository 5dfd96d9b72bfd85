# cmake -DPRODUCT=<classlist or code> -DHOME=<Siphon's home> -DSOURCES=<training programs> -DSCRATCH=<folder>
#       -P TrainImage.cmake
#
# Runs the training programs, and the tools that build them, for one of two products:
# the list of the JDK's classes that they load, in the order of first use, or the code that is compiled for those.
cmake_minimum_required(VERSION 3.25)

foreach(variable JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS CLASSPATH)
  unset(ENV{${variable}})
endforeach()
set(folder ${HOME}/lib/server)

if(PRODUCT STREQUAL classlist)
  set(options -Xshare:off -verbose:class)
else()
  execute_process(COMMAND ${HOME}/bin/java -XX:-UseApplicationCache -Xlog:cds --version OUTPUT_VARIABLE log)
  if(log MATCHES "code.image used" AND ${folder}/code.image IS_NEWER_THAN ${folder}/classlist)
    return()
  endif()
  file(REMOVE ${folder}/code.image)
  # The programs are short, so less counts as hot in them.
  set(options -XX:+TrainImage -Xbatch -XX:CompileThreshold=200)
endif()
list(TRANSFORM options PREPEND -J OUTPUT_VARIABLE tool_options)
file(REMOVE_RECURSE ${SCRATCH})
file(MAKE_DIRECTORY ${SCRATCH})

# Runs a launcher, and appends the classes that it loads to <list>.
function(train list launcher)
  execute_process(COMMAND ${HOME}/bin/${launcher} ${ARGN} WORKING_DIRECTORY ${SCRATCH} OUTPUT_VARIABLE log
                  TIMEOUT 600 COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^ ]+ source: jrt:" names "${log}")
  list(TRANSFORM names REPLACE " .*" "")
  set(${list} ${${list}} ${names} PARENT_SCOPE)
endfunction()

file(GLOB sources ${SOURCES}/*.java)
train(of_tools javac ${tool_options} -d classes ${sources})
train(of_tools jar ${tool_options} cfe programs.jar Greeting -C classes .)

# What most programs need comes first, so that it lies on few pages.
train(classes java ${options} -cp classes Greeting)
train(classes java ${options} -jar programs.jar)
foreach(program Inventory Report Workers Folders Plugins Service)
  train(classes java ${options} -cp programs.jar ${program})
endforeach()

if(PRODUCT STREQUAL classlist)
  list(APPEND classes ${of_tools})
  list(REMOVE_DUPLICATES classes)
  list(JOIN classes "\n" text)
  string(REPLACE "." "/" text "${text}")
  file(WRITE ${folder}/classlist "${text}\n")
endif()
