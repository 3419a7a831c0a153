#pragma once

#include <functional>

#include "subcat/image.h"
#include "subcat/record.h"
#include "support/path.h"

namespace subcat::tool {

struct Input {
  Path path;
  Path name;  ///< Relative to the folder that it was found in.
};

bool is_video_file(const Path& path);

/// Folders stand for the pictures and videos in and below them, sorted. Throws Error for one that has none.
std::vector<Input> list_inputs(const Paths& paths);

/// Fills in the results of a record whose other members are set.
using Analyze = std::function<void(const FrameView&, Record&)>;

/// Prints a record for each frame of a picture or video and, if `output` is set, writes an annotated copy
/// there.
void process_input(const Path& path, const Path& output, const Analyze& analyze);

/// Runs `work` on each input. One that fails is reported, and the rest go on. Returns the exit status.
int for_each_input(const std::vector<Input>& inputs, const std::function<void(const Input&)>& work);

}  // namespace subcat::tool
