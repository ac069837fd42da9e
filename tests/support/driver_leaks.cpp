// For ASan builds: keeps LeakSanitizer from reporting what the Vulkan driver and the validation layer allocate.
// A Vulkan object that we fail to destroy is reported by that layer instead, when its device goes.

// The loader would unload the two before the check, and their frames could no longer be told from ours.
extern "C" [[gnu::visibility("default")]] int dlclose(void* /*library*/) {
    return 0;
}

extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
    return "leak:libvulkan_lvp.so\nleak:libVkLayer_khronos_validation.so\n";
}

// Tests compare what the command writes to standard error.
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_options() {
    return "print_suppressions=0";
}
