#include "capi/compiler/library.h"

#include <spvmix/hlsl.h>

#include "capi/call.h"
#include "capi/compiler/effect_parameters.h"
#include "capi/compiler/source_reader.h"
#include "capi/handles.h"

namespace spvmix::capi {
namespace {

char registerClassOf(uint32_t letter) {
    if (letter != 't' && letter != 's' && letter != 'b' && letter != 'u') {
        throw InvalidArgument("the class of a register must be 't', 's', 'b' or 'u'");
    }
    return static_cast<char>(letter);
}

std::optional<HlslOptions::Descriptor> descriptorOf(const uint32_t* numbers) {
    return numbers ? std::optional(HlslOptions::Descriptor{numbers[0], numbers[1]}) : std::nullopt;
}

HlslOptions hlslOptionsOf(const spvmix_load_options& given) {
    HlslOptions options;
    for (const char* entry : arrayOf(given.hlsl_entries, given.hlsl_entry_count, "hlsl_entries")) {
        options.entries.emplace_back(textOf(entry, "hlsl_entries"));
    }
    if (const uint32_t* shifts = given.hlsl_shifts) {
        options.shiftT = shifts[0];
        options.shiftS = shifts[1];
        options.shiftB = shifts[2];
        options.shiftU = shifts[3];
    }
    if (given.hlsl_version != 0) options.version = given.hlsl_version;
    options.has16BitTypes = given.hlsl_16bit_types != 0;
    options.packsRows = given.hlsl_row_major != 0;
    options.likeDxc = given.hlsl_like_dxc != 0;
    if (given.hlsl_profile) options.profile = given.hlsl_profile;
    const auto shifts = arrayOf(given.hlsl_space_shifts, given.hlsl_space_shift_count * 3, "hlsl_space_shifts");
    for (size_t i = 0; i < shifts.size(); i += 3) {
        options.spaceShifts.push_back({registerClassOf(shifts[i]), shifts[i + 1], shifts[i + 2]});
    }
    const auto places = arrayOf(given.hlsl_registers, given.hlsl_register_count * 5, "hlsl_registers");
    for (size_t i = 0; i < places.size(); i += 5) {
        options.registerBindings.push_back(
            {registerClassOf(places[i]), places[i + 1], places[i + 2], {places[i + 3], places[i + 4]}});
    }
    options.globals = descriptorOf(given.hlsl_globals);
    options.resourceHeap = descriptorOf(given.hlsl_resource_heap);
    options.samplerHeap = descriptorOf(given.hlsl_sampler_heap);
    options.counterHeap = descriptorOf(given.hlsl_counter_heap);
    options.defaultSet = given.hlsl_default_set;
    options.shiftsUnregistered = given.hlsl_shift_unregistered != 0;
    return options;
}

}  // namespace

std::vector<std::filesystem::path> pathsOf(const char* const* texts, size_t count, const char* name) {
    std::vector<std::filesystem::path> paths;
    for (const char* text : arrayOf(texts, count, name)) paths.push_back(pathOf(text, name));
    return paths;
}

LibraryOptions libraryOptionsOf(const spvmix_library_options* given) {
    const spvmix_library_options known = optionsOf(given);
    std::shared_ptr<void> context = holdContext(known.context, known.release);
    LibraryOptions options;
    if (known.read_source) options.readSource = sourceReaderOf(known.read_source, std::move(context));
    options.searchPaths = pathsOf(known.search_paths, known.search_path_count, "search_paths");
    options.confinedTo = pathsOf(known.confined_to, known.confined_to_count, "confined_to");
    if (known.cache_folder) options.cacheFolder = pathOf(known.cache_folder, "cache_folder");
    if (known.cache_limit_mib != 0) options.cacheLimitBytes = uint64_t{known.cache_limit_mib} << 20;
    options.threads = known.threads;
    options.layout = enumOf(known.layout, BufferLayout::DxcScalar, "layout");
    options.includeFolders = pathsOf(known.include_folders, known.include_folder_count, "include_folders");
    options.debugInfo = known.debug_info != 0;
    return options;
}

LoadOptions loadOptionsOf(const spvmix_load_options* options) {
    const spvmix_load_options given = optionsOf(options);
    LoadOptions load;
    if (given.parameters) load.parameters = given.parameters->value;
    if (given.pass) load.pass = given.pass;
    load.macros = macrosOf(given.macros, given.macro_count, "macros");
    for (Composition::Macro& macro : hlslOptionsOf(given).toMacros()) load.macros.push_back(std::move(macro));
    return load;
}

ShaderLibrary& libraryOf(const spvmix_library* library) {
    return *required(library, "library").value;
}

}  // namespace spvmix::capi

using namespace spvmix;
using namespace spvmix::capi;

spvmix_status spvmix_library_create(const spvmix_library_options* options, spvmix_library** library,
                                    spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        if (library) *library = nullptr;
        const LibraryOptions settings = libraryOptionsOf(options);
        auto& result = resultAt(library, "library");
        result = new spvmix_library{std::make_shared<ShaderLibrary>(settings)};
    });
}

void spvmix_library_destroy(spvmix_library* library) {
    delete library;
}

spvmix_status spvmix_library_create_mixer(const spvmix_library* library, spvmix_mixer** mixer,
                                          spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(mixer, "mixer");
        result = new spvmix_mixer(required(library, "library").value);
    });
}

spvmix_status spvmix_library_set_source(spvmix_library* library, const char* file_name, const void* bytes, size_t size,
                                        spvmix_diagnostics** diagnostics) {
    return guard(diagnostics,
                 [&] { libraryOf(library).setSource(textOf(file_name, "file_name"), bytesOf(bytes, size)); });
}

spvmix_status spvmix_library_remove_source(spvmix_library* library, const char* file_name,
                                           spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] { libraryOf(library).removeSource(textOf(file_name, "file_name")); });
}

spvmix_status spvmix_library_refresh(spvmix_library* library, const char* path, spvmix_bool* changed,
                                     spvmix_diagnostics** diagnostics) {
    bool hasChanged = false;
    const spvmix_status status = guard(diagnostics, [&] {
        hasChanged = path ? libraryOf(library).invalidate(pathOf(path, "path")) : libraryOf(library).refresh();
    });
    if (changed) *changed = hasChanged;
    return status;
}

uint64_t spvmix_library_source_hash(const spvmix_library* library, const char* file) {
    uint64_t hash = 0;
    guard(nullptr, [&] { hash = libraryOf(library).hashOf(textOf(file, "file")); });
    return hash;
}

spvmix_status spvmix_library_load(spvmix_library* library, const char* input, const spvmix_load_options* options,
                                  spvmix_composition** composition, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(composition, "composition");
        const LoadOptions load = loadOptionsOf(options);
        result = new spvmix_composition{call.take(libraryOf(library).load(textOf(input, "input"), load))};
    });
}

spvmix_status spvmix_library_expand_effects(const spvmix_library* library, const spvmix_composition* original,
                                            const spvmix_load_options* options, spvmix_composition** composition,
                                            spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(composition, "composition");
        const LoadOptions load = loadOptionsOf(options);
        const Composition& root = required(original, "original").value;
        result = new spvmix_composition{call.take(libraryOf(library).expandEffects(root, load))};
    });
}

spvmix_status spvmix_library_check(const spvmix_library* library, const char* file, const spvmix_load_options* options,
                                   spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        call.report(libraryOf(library).check(pathOf(file, "file"), loadOptionsOf(options).macros));
    });
}
