// How the commands that write a model end.
#pragma once

#include "console/interruption.h"
#include "console/path.h"
#include "subcat/model.h"

namespace subcat::tool {

/// Ctrl-C waits until the file is in place, so that no working file is left.
template <typename AnyModel>
void publish_model(const AnyModel& model, const Path& path) {
  const InterruptionScope scope;
  save_model(model, path);
}

/// A row for each label: its AP, threshold, precision and recall on pictures that it was not trained on.
void print_held_out(const Model& model);

void print_how_to_run(const char* element, const Path& model);

/// Names the labels that training did not learn.
void note_useless_labels(const Model& model);

}  // namespace subcat::tool
