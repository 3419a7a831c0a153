// How the commands that write a model end.
#pragma once

#include "commands/commands.h"

namespace subcat::tool {

/// A row for each label: its AP, threshold, precision and recall on pictures that it was not trained on.
void print_held_out(const Model& model);

void print_how_to_run(const char* element, const Path& model);

}  // namespace subcat::tool
