// A process can hold two unwinders: GStreamer loads libunwind, and libstdc++ loads libgcc_s. Each library
// binds to the one that came first when it was loaded, and an exception that one raises and the other resumes
// kills the process. Linked into a shared library, these hidden symbols make it resume with the one that
// raised.
#include <dlfcn.h>
#include <unwind.h>

#include <atomic>

namespace {

std::atomic<void*> code_of_unwinder = nullptr;

void* find_resume() {
  Dl_info place{};
  dladdr(code_of_unwinder, &place);
  void* unwinder = dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  void* resume = dlsym(unwinder, "_Unwind_Resume");
  if (unwinder) dlclose(unwinder);
  return resume;
}

}  // namespace

// The unwinder calls this for a frame before it runs the frame's destructors.
extern "C" _Unwind_Reason_Code __gxx_personality_v0(int version, _Unwind_Action actions,
                                                    _Unwind_Exception_Class kind,
                                                    _Unwind_Exception* exception, _Unwind_Context* context) {
  static const auto personality =
      reinterpret_cast<_Unwind_Personality_Fn>(dlsym(RTLD_DEFAULT, "__gxx_personality_v0"));
  code_of_unwinder = __builtin_return_address(0);
  return personality(version, actions, kind, exception, context);
}

// The frame calls this after them. It never returns, so sanitizers must not count it as entered.
extern "C" __attribute__((no_sanitize("address", "thread"))) void _Unwind_Resume(
    _Unwind_Exception* exception) {
  reinterpret_cast<void (*)(_Unwind_Exception*)>(find_resume())(exception);
}

// <unwind.h> declares its functions visible, which no attribute can take back.
asm(".hidden _Unwind_Resume\n.hidden __gxx_personality_v0");
