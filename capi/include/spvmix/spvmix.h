// The C API of spvmix. These rules hold for all of it.
//
// Results.   A function that can fail returns a status, and gives its result through a pointer, which it sets to null
//            on failure. Its last parameter, if not null, receives the errors and warnings, or null if there are none.
// Ownership. You destroy whatever a function gives you through such a pointer, with the `_destroy` of its type, in any
//            order: each object keeps what it needs. Functions copy their arguments.
// Null.      Destroying null does nothing. Null options are the defaults, and an empty array may be null. Unless
//            a function allows it, any other null gives SPVMIX_INVALID_ARGUMENT, or zero or null if there is no status.
// Text.      All strings and paths are UTF-8 and end with a zero. In results an absent string is "", not null.
// Threads.   Any number of threads may pass one object as const, and a library as non-const too. Otherwise a change or
//            a `_destroy` must not overlap another use of that object.
// Callbacks. They may come on any thread, and must not throw or jump out.
// Stack.     256 KiB is enough. Work that needs more continues on a new thread while the caller waits.
// Growth.    Structures gain fields at their ends. So zero your options and set their `struct_size`, and reach the
//            structures that the library makes only through its pointers. Enumerations may gain values.
#pragma once

#include <spvmix/c/base.h>
#include <spvmix/c/build.h>
#include <spvmix/c/composition.h>
#include <spvmix/c/effect_parameters.h>
#include <spvmix/c/family.h>
#include <spvmix/c/host_layout.h>
#include <spvmix/c/library.h>
#include <spvmix/c/mixer.h>
#include <spvmix/c/pack.h>
#include <spvmix/c/program.h>
#include <spvmix/c/reflection.h>
#include <spvmix/c/render_state.h>
#include <spvmix/c/surface.h>
#include <spvmix/c/target.h>
#include <spvmix/c/transition.h>
#include <spvmix/c/watcher.h>
