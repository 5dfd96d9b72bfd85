// The parts of a listing. Each group is one source file.
#pragma once

#include "tools/javap/listing.h"

namespace siphon::tools::javap {

// print_class.cpp
void printClass(Listing& listing);
void printRecord(Listing& listing, ByteReader& reader);

// print_attributes.cpp
/// `method` is the owner of the attributes, if a method is.
void printAttributes(Listing& listing, const Attributes& attributes, const Member* method = nullptr);
void printAttribute(Listing& listing, const Attribute& attribute, const Member* method = nullptr);

// print_code.cpp
/// The instructions and the exception table.
void printCode(Listing& listing, const classfile::Code& code);
void printStackMapTable(Listing& listing, ByteReader& reader);
/// The forerunner of StackMapTable, from Java ME.
void printStackMap(Listing& listing, ByteReader& reader);
void printCharacterRanges(Listing& listing, ByteReader& reader);

// print_annotations.cpp
void printAnnotations(Listing& listing, ByteReader& reader);
void printParameterAnnotations(Listing& listing, ByteReader& reader);
void printTypeAnnotations(Listing& listing, ByteReader& reader);
void printAnnotationDefault(Listing& listing, ByteReader& reader);

// print_module.cpp
void printModuleName(Listing& listing, const Attribute& module);
/// In Java's notation.
void printModuleDirectives(Listing& listing, const Attribute& module);
void printModule(Listing& listing, ByteReader& reader);
void printModulePackages(Listing& listing, ByteReader& reader);
void printModuleHashes(Listing& listing, ByteReader& reader);
void printModuleResolution(Listing& listing, ByteReader& reader);
void printModuleTarget(Listing& listing, ByteReader& reader);

}  // namespace siphon::tools::javap
