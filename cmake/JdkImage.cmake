# The JDK image beside libjvm.so, which Siphon makes itself. See docs/start-up.md.

set(image_folder ${SIPHON_HOME}/lib/server)
file(GLOB training_programs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/vm/image/training/*.java)

# Which classes the programs load hardly depends on the VM, so a new build of it does not repeat the training.
# The programs lie in the home, since an installed one makes its image again for each new JDK.
add_custom_command(
  OUTPUT ${image_folder}/classlist
  COMMAND rm -rf ${image_folder}/training
  COMMAND cp -R ${PROJECT_SOURCE_DIR}/vm/image/training ${image_folder}
  COMMAND ${SIPHON_REFRESH} --class-list
  DEPENDS ${training_programs} ${SIPHON_REFRESH}
  COMMENT "Running the training programs"
  VERBATIM)

# Like jdk_home, it runs at every build, since time stamps cannot tell when the JDK was upgraded. It is quick.
add_custom_target(
  jdk_image ALL
  COMMAND ${SIPHON_REFRESH} --image
  DEPENDS ${image_folder}/classlist
  COMMENT "Writing the JDK image"
  VERBATIM)
add_dependencies(jdk_image jvm)
add_dependencies(product jdk_image)
