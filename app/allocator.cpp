// jemalloc options. Unused pages are purged lazily (MADV_FREE) and never unmapped, which avoids page faults on the
// model buffers for every image. A background thread purges them, because purging gigabytes would block the GUI.
// NOLINTNEXTLINE(readability-identifier-naming): jemalloc chooses the name.
extern "C" const char* const malloc_conf = "muzzy_decay_ms:-1,background_thread:true";
