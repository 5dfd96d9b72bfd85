#include "tools/common/command_line.h"

int main(int argc, char** argv) { return siphon::tools::runTool(siphon::tools::toolCommand(), argc, argv); }
