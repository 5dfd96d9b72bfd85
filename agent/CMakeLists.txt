siphon_layer(agent . vm_diagnostics formats_perfdata formats_attach)
target_link_libraries(agent PRIVATE Boost::headers)
target_compile_options(agent PRIVATE -ftls-model=initial-exec)
