// Statuses, diagnostics and text. <spvmix/spvmix.h> has the rules of the C API.
#pragma once

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(SPVMIX_BUILDING_C_API)
#define SPVMIX_EXPORT __declspec(dllexport)
#elif defined(_WIN32)
#define SPVMIX_EXPORT __declspec(dllimport)
#else
#define SPVMIX_EXPORT __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define SPVMIX_API extern "C" SPVMIX_EXPORT
#else
#define SPVMIX_API SPVMIX_EXPORT
#endif

/// Zero is false, and anything else is true. Results hold 0 or 1.
typedef uint32_t spvmix_bool;

/// How a call ended.
typedef uint32_t spvmix_status;
enum {
    SPVMIX_OK = 0,
    SPVMIX_BAD_INPUT = 1,         ///< A source, composition or file is at fault. The diagnostics say how.
    SPVMIX_NOT_FOUND = 2,         ///< A pack has no such variant or surface.
    SPVMIX_INVALID_ARGUMENT = 3,  ///< The call breaks a rule of this API. The diagnostics say which.
    SPVMIX_OUT_OF_MEMORY = 4,
    SPVMIX_INTERNAL_ERROR = 5,  ///< A fault in spvmix, or a refusal by the system, such as of a new thread.
};

/// A constant such as "bad input", for any number.
SPVMIX_API const char* spvmix_status_name(spvmix_status status);

/// The version of the library that is loaded: a constant such as "1.0.0".
SPVMIX_API const char* spvmix_version(void);

/// Frees a string that a function gave through a `char**`.
SPVMIX_API void spvmix_text_destroy(char* text);

/// Called once, on any thread, when spvmix needs a caller's `context` no longer. That may be during the call that was
/// given it, as when that fails, unless it fails for a wrong `struct_size`.
typedef void (*spvmix_release)(void* context);

/// A stretch of one source line. Lines and columns count from 1; line 0 means the whole file, or no place at all.
typedef struct spvmix_location {
    const char* file;
    const char* line_text;  ///< The line itself, if the source was at hand.
    uint32_t line;
    uint32_t column;
    uint32_t length;
} spvmix_location;

/// A related place or fact.
typedef struct spvmix_note {
    const char* message;
    const spvmix_location* location;
} spvmix_note;

/// Whether a diagnostic made the call fail.
typedef uint32_t spvmix_severity;
enum { SPVMIX_SEVERITY_ERROR = 0, SPVMIX_SEVERITY_WARNING = 1 };

/// One error or warning.
typedef struct spvmix_diagnostic {
    spvmix_severity severity;
    const char* code;  ///< Stable, such as "undeclared-name".
    const char* message;
    const spvmix_location* location;
    const spvmix_note* const* notes;
    size_t note_count;
} spvmix_diagnostic;

/// All that one call had to say. It owns everything that it points to.
typedef struct spvmix_diagnostics {
    const spvmix_diagnostic* const* items;
    size_t count;
    const char* text;  ///< As the command prints them, with source lines and carets.
    const char* json;  ///< An array with an object for each.
} spvmix_diagnostics;

/// Frees them.
SPVMIX_API void spvmix_diagnostics_destroy(spvmix_diagnostics* diagnostics);
