#!/bin/bash
# The tests under AddressSanitizer and UBSan, as they run without the data sets.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
configure_sanitized
folder=$root/build-sanitize

# A stock program can load the plugin only if the sanitizer's runtime comes first.
mkdir -p "$folder/bin"
cat > "$folder/bin/gst-launch-1.0" <<END
#!/bin/sh
LD_PRELOAD="$(clang++ -print-file-name="libclang_rt.asan-$(uname -m).so") $(c++ -print-file-name=libstdc++.so)" exec $(command -v gst-launch-1.0) "\$@"
END
chmod +x "$folder/bin/gst-launch-1.0"
export PATH=$folder/bin:$PATH GST_REGISTRY_FORK=no GST_REGISTRY=$folder/registry.bin G_SLICE=always-malloc
# The soak measures the heap, and the leaks tracer leaks its own name. Python cannot load a sanitized plugin.
export SUBCAT_DATA=$folder/no-data GTEST_FILTER='-Soak.*:Python.*'
build_quietly "$folder" suite-{kernels,lib,train,plugins,threads,tools}
# Filling the registry loads every plugin on the machine, and their leaks are not ours.
GST_PLUGIN_PATH=$folder/plugins ASAN_OPTIONS=detect_leaks=0 gst-launch-1.0 -q fakesrc num-buffers=1 ! fakesink

rm -rf "$folder/reports"
mkdir "$folder/reports"
export ASAN_OPTIONS=exitcode=0:log_path=$folder/reports/asan
export LSAN_OPTIONS=suppressions=$root/tests/leaks.supp:print_suppressions=0
run_tests "$folder" kernels lib train plugins threads
# GLib abandons its first table of quarks. No suppression can name just that, as GLib has no frame pointers.
for report in "$folder"/reports/*; do
  [[ ! -f $report ]] || grep -q ' 16384 byte(s) leaked in 1 allocation' "$report" || fail "$(cat "$report")"
done
# encodebin leaks a few bytes of each profile, which no suppression can name either. The suites above have trained.
ASAN_OPTIONS=detect_leaks=0 GTEST_FILTER='-Train*:Calibrate*:Pages*:Writer*' run_tests "$folder" tools
