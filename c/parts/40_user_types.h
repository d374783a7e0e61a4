/* ---- The bytes of the user's keys and values: plain/ ----
 *
 * `alignment` is what is known of an address: it is a multiple of that.
 */

#if defined(__GNUC__) && defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define SIEVELET_HAS_UNITS_ 1
typedef uint16_t __attribute__((may_alias)) sievelet_any_half_;
typedef uint32_t __attribute__((may_alias)) sievelet_any_word_;
#else
#define SIEVELET_HAS_UNITS_ 0
typedef uint16_t sievelet_any_half_;
typedef uint32_t sievelet_any_word_;
#endif

/* The little-endian number in the first four of `length` bytes, of which there is at least one. */
SIEVELET_INLINE_ uint32_t sievelet_read_(const void *from, uint32_t length, uint32_t alignment)
{
    const uint8_t *bytes = (const uint8_t *)from;
    const sievelet_any_half_ *halves;
    uint32_t low;
    if (SIEVELET_HAS_UNITS_ && alignment >= 4 && length >= 4) return *(const sievelet_any_word_ *)from;
    if (length == 1) return bytes[0];
    if (SIEVELET_HAS_UNITS_ && alignment >= 2) {
        halves = (const sievelet_any_half_ *)from;
        if (length >= 4) return halves[0] | (uint32_t)halves[1] << 16;
        low = halves[0];
    } else {
        if (length >= 4) return sievelet_load_(bytes, 32);
        low = sievelet_load_(bytes, 16);
    }
    return length == 3 ? low | (uint32_t)bytes[2] << 16 : low;
}

SIEVELET_INLINE_ void sievelet_write_(void *to, uint32_t length, uint32_t alignment, uint32_t value)
{
    uint8_t *bytes = (uint8_t *)to;
    if (SIEVELET_HAS_UNITS_ && alignment >= 4 && length >= 4) {
        *(sievelet_any_word_ *)to = value;
    } else if (SIEVELET_HAS_UNITS_ && alignment >= 2 && length >= 2) {
        sievelet_any_half_ *halves = (sievelet_any_half_ *)to;
        halves[0] = (uint16_t)value;
        if (length >= 4) halves[1] = (uint16_t)(value >> 16);
    } else {
        sievelet_store_(bytes, length >= 4 ? 32 : length >= 2 ? 16 : 8, value);
    }
    if (length == 3) bytes[2] = (uint8_t)(value >> 16);
}

/* A key or a value, in a record or in the user's variable. */
typedef struct {
    uint8_t *bytes;
    uint32_t length, alignment;
} sievelet_data_;

SIEVELET_INLINE_ sievelet_data_ sievelet_data_at_(const void *bytes, uint32_t length, uint32_t alignment)
{
    sievelet_data_ data;
    data.bytes = (uint8_t *)SIEVELET_UNCONST_(void *, bytes);
    data.length = length;
    data.alignment = alignment;
    return data;
}

SIEVELET_INLINE_ uint32_t sievelet_word_at_(sievelet_data_ data, uint32_t offset)
{
    return sievelet_read_(data.bytes + offset, data.length - offset, data.alignment);
}

SIEVELET_INLINE_ void sievelet_set_word_at_(sievelet_data_ data, uint32_t offset, uint32_t word)
{
    sievelet_write_(data.bytes + offset, data.length - offset, data.alignment, word);
}

SIEVELET_INLINE_ void sievelet_assign_(sievelet_data_ to, sievelet_data_ from)
{
    uint32_t offset;
    SIEVELET_UNROLL_
    for (offset = 0; offset < from.length; offset += 4) sievelet_set_word_at_(to, offset, sievelet_word_at_(from, offset));
}

SIEVELET_INLINE_ void sievelet_erase_(sievelet_data_ data)
{
    uint32_t offset;
    SIEVELET_UNROLL_
    for (offset = 0; offset < data.length; offset += 4) sievelet_set_word_at_(data, offset, 0);
}

SIEVELET_INLINE_ bool sievelet_are_equal_(sievelet_data_ one, sievelet_data_ other)
{
    uint32_t offset;
    SIEVELET_UNROLL_
    for (offset = 0; offset < one.length; offset += 4)
        if (sievelet_word_at_(one, offset) != sievelet_word_at_(other, offset)) return false;
    return true;
}

SIEVELET_INLINE_ uint32_t sievelet_hash_data_(uint32_t spread_seed, sievelet_data_ key)
{
    sievelet_digest_ state = {spread_seed, 0};
    uint32_t offset;
    SIEVELET_UNROLL_
    for (offset = 0; offset < key.length; offset += 4) state = sievelet_absorb_(state, sievelet_word_at_(key, offset));
    return sievelet_finish_(state, key.length).first;
}

/* Padding may hold anything, so equal keys would look different. C++ can ask whether a type has any.
 * In C, gcc can clear it. With optimisation it then also knows whether that changed a byte. */
#if defined(__cplusplus) && defined(__clang__)
#define SIEVELET_IS_DENSE_(Type) __has_unique_object_representations(Type)
#elif defined(__cplusplus) && defined(__GNUC__) && __GNUC__ >= 7
#define SIEVELET_IS_DENSE_(Type) __has_unique_object_representations(Type)
#else
#define SIEVELET_IS_DENSE_(Type) 1
#endif

#if !defined(__cplusplus) && defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__)
void sievelet_refuse_padding_(void)
    __attribute__((error("a key, or a value of Changes, must have no padding: reorder its fields, or add some")));

SIEVELET_INLINE_ void sievelet_expect_ones_(const void *probe, size_t size)
{
    unsigned int all = 0xFF;
    size_t index;
#if defined(__OPTIMIZE__)
#pragma GCC unroll 1024
#endif
    for (index = 0; index < size; index++) all &= ((const uint8_t *)probe)[index];
    if (__builtin_constant_p(all) && all != 0xFF) sievelet_refuse_padding_();
}

#define SIEVELET_DROP_PADDING_(pointer)                                                            \
    {                                                                                              \
        __typeof__(*(pointer)) probe_;                                                             \
        __builtin_memset(&probe_, 0xFF, sizeof probe_);                                            \
        __builtin_clear_padding(&probe_);                                                          \
        sievelet_expect_ones_(&probe_, sizeof probe_);                                             \
        __builtin_clear_padding(pointer);                                                          \
    }
#else
#define SIEVELET_DROP_PADDING_(pointer)
#endif

