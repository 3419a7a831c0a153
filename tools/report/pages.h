// Self-contained HTML pages.
#pragma once

#include "subcat/evaluation.h"
#include "subcat/scene_training.h"

namespace subcat::tool {

/// "rigid 8x16", "8 parts of 5x5" or "none".
std::string describe_second_level(const Subcategory& subcategory);

/// Without results or readings, there are no example pictures.
std::string model_page(const std::string& name, const Model& model, const train::Dataset& dataset,
                       const std::vector<train::LabelEvaluation>& results);
std::string model_page(const std::string& name, const SceneModel& model, const train::SceneSet& set,
                       const std::vector<SceneReading>& readings);

std::string evaluation_page(const std::string& name, const train::Dataset& dataset,
                            const std::vector<train::LabelEvaluation>& results);
std::string evaluation_page(const std::string& name, const train::SceneSet& set,
                            const std::vector<SceneReading>& readings);

}  // namespace subcat::tool
