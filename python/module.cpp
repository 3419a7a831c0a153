#include "frames.h"
#include "subcat/error.h"

PYBIND11_MODULE(_subcat, module) {
  using namespace subcat::python;
  // A message may name a file whose name is not UTF-8.
  static const py::handle error = py::exception<subcat::Error>(module, "Error").release();
  error.attr("__doc__") = "Bad input, or a failed file operation.";
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const subcat::Error& cause) {
      PyErr_SetObject(error.ptr(), py::bytes(cause.what()).attr("decode")("utf-8", "replace").ptr());
    } catch (const std::filesystem::filesystem_error& cause) {
      PyErr_SetString(error.ptr(), cause.what());
    }
  });
  module.attr("__version__") = SUBCAT_VERSION;
  bind_detection(module);
  bind_redaction(module);
  bind_tracking(module);
  bind_training(module);
}
