using System.Runtime.InteropServices;

namespace Spvmix.Interop;

internal enum Status : uint { Ok, BadInput, NotFound, InvalidArgument, OutOfMemory, InternalError }

/// <summary>The functions of spvmix/spvmix.h, which documents them.</summary>
internal static unsafe partial class Native
{
    private const string Library = "spvmix";
    private const StringMarshalling Utf8 = StringMarshalling.Utf8;

    [LibraryImport(Library)]
    public static partial CText spvmix_version();

    [LibraryImport(Library)]
    public static partial void spvmix_text_destroy(CText text);

    [LibraryImport(Library)]
    public static partial void spvmix_diagnostics_destroy(CDiagnostics* diagnostics);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_composition_create(string? mixin, out nint composition,
        out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_composition_parse(string json, string? fileName, out nint composition,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_composition_clone(Handle original, out nint composition,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_composition_destroy(nint composition);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_composition_mix(nint composition, string mixin, out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_composition_compose(nint composition, string slot, nint content,
        out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_composition_append(nint composition, string slot, nint element,
        out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_composition_define(nint composition, string macro, string value,
        out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_composition_undefine(nint composition, string macro, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_composition_to_json(Handle composition, out CText json,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_effect_parameters_create(out nint parameters, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_effect_parameters_destroy(nint parameters);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_effect_parameters_set_bool(nint parameters, string key, CBool value,
        out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_effect_parameters_set_int(nint parameters, string key, long value,
        out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_effect_parameters_set_float(nint parameters, string key, double value,
        out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_effect_parameters_set_string(nint parameters, string key, string value,
        out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_effect_parameters_set_composition(nint parameters, string key, nint value,
        out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_effect_parameters_set_compositions(nint parameters, string key,
        ReadOnlySpan<nint> values, nuint count, out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_effect_parameters_set_parsed(nint parameters, string key, string text,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_source_reply_set(nint reply, ReadOnlySpan<byte> bytes, nuint size);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_source_reply_fail(nint reply, string reason);

    [LibraryImport(Library)]
    public static partial Status spvmix_library_create(in CLibraryOptions options, out nint library,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_library_destroy(nint library);

    [LibraryImport(Library)]
    public static partial Status spvmix_library_create_mixer(Handle library, out nint mixer, out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_library_set_source(Handle library, string fileName, ReadOnlySpan<byte> bytes,
        nuint size, out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_library_remove_source(Handle library, string fileName, out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_library_refresh(Handle library, string? path, out CBool changed,
        out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial ulong spvmix_library_source_hash(Handle library, string file);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_library_load(Handle library, string input, CLoadOptions* options,
        out nint composition, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_library_expand_effects(Handle library, Handle original, CLoadOptions* options,
        out nint composition, out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_library_check(Handle library, string file, CLoadOptions* options,
        out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_library_describe(Handle library, string input, CLoadOptions* options,
        out CSurface* surface, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_surface_destroy(CSurface* surface);

    [LibraryImport(Library)]
    public static partial Status spvmix_watcher_create(Handle library,
        delegate* unmanaged[Cdecl]<nint, CBool, CDiagnostics*, void> callback,
        delegate* unmanaged[Cdecl]<nint, void> release, nint context, out nint watcher, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_watcher_update(Handle watcher);

    [LibraryImport(Library)]
    public static partial void spvmix_watcher_destroy(nint watcher);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_host_layout_parse(string json, string? fileName, out nint layout,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_host_layout_destroy(nint layout);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_mixer_open(string path, out nint mixer, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_mixer_destroy(nint mixer);

    [LibraryImport(Library)]
    public static partial Status spvmix_mixer_link(Handle mixer, Handle composition, CLinkOptions* options,
        out nint program, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_mixer_stages(Handle mixer, Handle composition, out StageMask stages,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_mixer_explain(Handle mixer, Handle composition, out CText text,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_mixer_link_family(Handle mixer, Handle composition, CLinkOptions* options,
        out nint family, out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_mixer_make_family(Handle mixer, ReadOnlySpan<nint> materials, nuint count,
        string? from, CLinkOptions* options, out nint family, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_mixer_sort_into_families(Handle mixer, ReadOnlySpan<nint> materials,
        nuint count, CLinkOptions* options, Span<int> numbers, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_family_destroy(nint family);

    [LibraryImport(Library)]
    public static partial Status spvmix_family_composition(Handle family, out nint composition, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_family_program(Handle family, out nint program, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_family_select(Handle family, Handle material, out CSelection* selection,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_selection_destroy(CSelection* selection);

    [LibraryImport(Library)]
    public static partial void spvmix_program_destroy(nint program);

    [LibraryImport(Library)]
    public static partial uint* spvmix_program_words(Handle program);

    [LibraryImport(Library)]
    public static partial nuint spvmix_program_word_count(Handle program);

    [LibraryImport(Library)]
    public static partial CReflection* spvmix_program_reflection(nint program);

    [LibraryImport(Library)]
    public static partial Status spvmix_program_reflection_json(Handle program, out CText json,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial nint* spvmix_program_sources(nint program);

    [LibraryImport(Library)]
    public static partial nuint spvmix_program_source_count(nint program);

    [LibraryImport(Library)]
    public static partial BufferLayout spvmix_target_layout(Target target);

    [LibraryImport(Library)]
    public static partial Status spvmix_translation_create(Handle program, CTargetOptions* options,
        out nint translation, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_translation_destroy(nint translation);

    [LibraryImport(Library)]
    public static partial Status spvmix_transition_create(Handle before, Handle after, out CTransition* transition,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_transition_destroy(CTransition* transition);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_pack_open(string path, out nint pack, out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_pack_from_memory(void* bytes, nuint size, string? name,
        delegate* unmanaged[Cdecl]<nint, void> release, nint context, out nint pack, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_pack_build(in CBuildOptions options, out nint pack, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_pack_destroy(nint pack);

    [LibraryImport(Library)]
    public static partial CText spvmix_pack_target(Handle pack);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_pack_describe(Handle pack, string surface, out CText json,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial Status spvmix_pack_create_mixer(Handle pack, out nint mixer, out CDiagnostics* said);

    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial Status spvmix_pack_find(Handle pack, string shader, Stage stage, nint* defines, nuint count,
        out nint variant, out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial nuint spvmix_pack_variant_count(Handle pack);

    [LibraryImport(Library)]
    public static partial Status spvmix_pack_variant(Handle pack, nuint index, out nint variant,
        out CDiagnostics* said);

    [LibraryImport(Library)]
    public static partial void spvmix_variant_destroy(nint variant);

    [LibraryImport(Library)]
    public static partial Status spvmix_variant_create_program(Handle variant, out nint program,
        out CDiagnostics* said);
}
