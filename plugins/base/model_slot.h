#pragma once

#include "base/element.h"

namespace subcat::gst {

/// An element's model. It is read again whenever `model` is set, and not when another property is: by then
/// the file may be gone.
template <typename M>
class ModelSlot {
 public:
  using Loader = std::shared_ptr<const M> (*)(const std::string&);
  explicit ModelSlot(Loader loader) : loader_(loader) {}

  /// Throws if `name` does not load. The slot keeps its model until `keep` is called.
  std::shared_ptr<const M> open(const std::string& name, std::string_view changed) const try {
    return model_.load() && changed != "model" ? model_.load() : loader_(name);
  } catch (const Error& error) {
    throw ResourceError(GST_RESOURCE_ERROR_OPEN_READ, error.what());
  }

  void keep(std::shared_ptr<const M> model) { model_.store(std::move(model)); }
  std::shared_ptr<const M> current() const { return model_.load(); }

 private:
  Loader loader_;
  Guarded<std::shared_ptr<const M>> model_;
};

}  // namespace subcat::gst
