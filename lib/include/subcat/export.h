#pragma once

/// Marks what the shared libraries export. Outside include/subcat it serves subcat's own trainer and tool,
/// and promises nothing.
#define SUBCAT_API __attribute__((visibility("default")))
