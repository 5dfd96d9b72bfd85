# The JDK image beside libjvm.so, which Siphon makes itself. See docs/start-up.md.

set(image_folder ${SIPHON_HOME}/lib/server)
file(GLOB training_programs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/vm/image/training/*.java)
set(training -DHOME=${SIPHON_HOME} -DSOURCES=${PROJECT_SOURCE_DIR}/vm/image/training
             -DSCRATCH=${PROJECT_BINARY_DIR}/training -P ${CMAKE_CURRENT_LIST_DIR}/TrainImage.cmake)

# Which classes the programs load hardly depends on the VM, so a new build of it does not repeat the training.
add_custom_command(
  OUTPUT ${image_folder}/classlist
  COMMAND ${CMAKE_COMMAND} -DPRODUCT=classlist ${training}
  DEPENDS ${training_programs} ${CMAKE_CURRENT_LIST_DIR}/TrainImage.cmake
  COMMENT "Running the training programs"
  VERBATIM)

# Like jdk_home, it runs at every build, since time stamps cannot tell when the JDK was upgraded. It is quick.
set(clean_environment env -u JAVA_TOOL_OPTIONS -u JDK_JAVA_OPTIONS -u _JAVA_OPTIONS)
add_custom_target(
  jdk_image ALL
  COMMAND ${clean_environment} ${SIPHON_HOME}/bin/java -Xshare:dump
  COMMAND ${clean_environment} ${SIPHON_HOME}/bin/javac -J-Xshare:dump
  COMMAND ${clean_environment} ${SIPHON_HOME}/bin/jar -J-Xshare:dump
  COMMAND ${CMAKE_COMMAND} -DPRODUCT=code ${training}
  DEPENDS ${image_folder}/classlist
  COMMENT "Writing the JDK image"
  VERBATIM)
add_dependencies(jdk_image jvm)
