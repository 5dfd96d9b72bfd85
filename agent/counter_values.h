// Which of the VM's numbers each counter shows.
#pragma once

#include "formats/perfdata/writer.h"

namespace siphon::agent {

void writeConstants(perfdata::Writer& writer);
void writeCurrentValues(perfdata::Writer& writer);

}  // namespace siphon::agent
