/* ==== What differs between compilers. Skip this part. ========================================== */

/* In C++, the linker keeps one copy of an inline function for all files. */
#if defined(__cplusplus)
#define SIEVELET_LINKAGE_ inline
#define SIEVELET_EXTERN_ extern "C"
#define SIEVELET_AS_(Type, x) static_cast<Type>(x)
#define SIEVELET_UNCONST_(Type, pointer) const_cast<Type>(pointer)
#define SIEVELET_NULL_ nullptr
#else
#define SIEVELET_LINKAGE_ static inline
#define SIEVELET_EXTERN_
#define SIEVELET_AS_(Type, x) ((Type)(x))
#define SIEVELET_UNCONST_(Type, pointer) ((Type)(uintptr_t)(pointer))
#define SIEVELET_NULL_ NULL
#endif

#if defined(__GNUC__)
#define SIEVELET_UNUSED_ __attribute__((unused))
/* Lets the compiler join the bytes of a number into one load or store. */
#define SIEVELET_ALIGNED_(bytes, size) __builtin_assume_aligned(bytes, size)
/* These two warnings are about your code. The macros, which expand there, give neither. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#if defined(__cplusplus)
#pragma GCC diagnostic ignored "-Wold-style-cast"
#endif
#if !defined(__clang__)
/* Under its sanitizers, gcc loses track of a key's length, and warns of reads that never happen. */
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#else
#define SIEVELET_UNUSED_
#define SIEVELET_ALIGNED_(bytes, size) (bytes)
#endif

/* Inlined, the steps of a call fold its constant shape away. Unoptimised, that would only multiply
 * flash and stack, and gcc would keep an unused function that is not inline. */
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define SIEVELET_ALWAYS_ __attribute__((always_inline))
#if defined(__cplusplus) && !defined(__clang__)
/* A clone would belong to one file. */
#define SIEVELET_NEVER_ __attribute__((noinline, noclone))
#else
#define SIEVELET_NEVER_ __attribute__((noinline))
#endif
#define SIEVELET_LOCAL_OUT_OF_LINE_ static SIEVELET_UNUSED_ SIEVELET_NEVER_
#else
#define SIEVELET_ALWAYS_
#define SIEVELET_NEVER_
#define SIEVELET_LOCAL_OUT_OF_LINE_ SIEVELET_LOCAL_
#endif

#define SIEVELET_FUNCTION_ SIEVELET_LINKAGE_ SIEVELET_UNUSED_
#define SIEVELET_INLINE_ SIEVELET_FUNCTION_ SIEVELET_ALWAYS_
#if defined(__cplusplus)
#define SIEVELET_OUT_OF_LINE_ SIEVELET_FUNCTION_ SIEVELET_NEVER_
#else
#define SIEVELET_OUT_OF_LINE_ SIEVELET_LOCAL_OUT_OF_LINE_
#endif
/* The functions that a macro makes belong to their file, or to their class. */
#define SIEVELET_LOCAL_ static inline SIEVELET_UNUSED_
#define SIEVELET_LOCAL_INLINE_ SIEVELET_LOCAL_ SIEVELET_ALWAYS_
#define SIEVELET_CONSTANT_ static const SIEVELET_UNUSED_

/* For a loop over the words of a key, which gcc would keep at -Os. */
#if defined(__GNUC__) && __GNUC__ >= 8 && defined(__OPTIMIZE__)
#define SIEVELET_UNROLL_ _Pragma("GCC unroll 4")
#else
#define SIEVELET_UNROLL_
#endif

