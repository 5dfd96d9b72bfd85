siphon_layer(formats_classfile classfile)

siphon_layer(formats_archive archive ZLIB::ZLIB)

siphon_layer(formats_perfdata perfdata)

siphon_layer(formats_attach attach)
