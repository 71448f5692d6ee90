// Which symbols leave a library. throng is compiled with hidden visibility, so only those between these markers do.
#pragma once

/// For the API.
#define THRONG_BEGIN_EXPORT _Pragma("GCC visibility push(default)")

/// For the few internals that throng::geometry or throng::io calls in the library below it. Only throng's own shared
/// libraries export these, so a user's library that holds the static ones does not.
#ifdef THRONG_SHARED
#define THRONG_BEGIN_PRIVATE_EXPORT THRONG_BEGIN_EXPORT
#else
#define THRONG_BEGIN_PRIVATE_EXPORT _Pragma("GCC visibility push(hidden)")
#endif

#define THRONG_END_EXPORT _Pragma("GCC visibility pop")
