# cmake -DHOME=<Siphon's home> -DSOURCES=<training programs> -DSCRATCH=<folder> -P MakeClassList.cmake
#
# Lists the JDK's classes that the training programs load, and those that build them, in the order of first use.
cmake_minimum_required(VERSION 3.25)

foreach(variable JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS CLASSPATH)
  unset(ENV{${variable}})
endforeach()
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
train(of_tools javac -J-Xshare:off -J-verbose:class -d classes ${sources})
train(of_tools jar -J-Xshare:off -J-verbose:class cfe programs.jar Greeting -C classes .)

# What most programs need comes first, so that it lies on few pages.
train(classes java -Xshare:off -verbose:class -cp classes Greeting)
train(classes java -Xshare:off -verbose:class -jar programs.jar)
foreach(program Inventory Report Workers Folders Plugins Service)
  train(classes java -Xshare:off -verbose:class -cp programs.jar ${program})
endforeach()

list(APPEND classes ${of_tools})
list(REMOVE_DUPLICATES classes)
list(JOIN classes "\n" text)
string(REPLACE "." "/" text "${text}")
file(WRITE ${HOME}/lib/server/classlist "${text}\n")
