/* ---- Numbers in bytes: fields.rs ---- */

SIEVELET_INLINE_ uint32_t sievelet_multiply_(uint32_t x, uint32_t y)
{
    return (uint32_t)(1u * x * y);
}

SIEVELET_INLINE_ uint32_t sievelet_min_(uint32_t x, uint32_t y)
{
    return x < y ? x : y;
}

/* From 1 to 32 low bits. */
SIEVELET_INLINE_ uint32_t sievelet_mask_(uint32_t bits)
{
    return UINT32_MAX >> (32 - bits);
}

/* Shifts by 0 to 32 bits. */
SIEVELET_INLINE_ uint32_t sievelet_shift_down_(uint32_t x, uint32_t bits)
{
    return bits < 32 ? x >> bits : 0;
}

SIEVELET_INLINE_ uint32_t sievelet_shift_up_(uint32_t x, uint32_t bits)
{
    return bits < 32 ? (uint32_t)(x << bits) : 0;
}

SIEVELET_INLINE_ uint32_t sievelet_rotate_right_(uint32_t x, uint32_t bits)
{
    return (uint32_t)(x >> (bits & 31) | x << ((32 - bits) & 31));
}

/* A little-endian number of 8, 16 or 32 bits. */
SIEVELET_INLINE_ uint32_t sievelet_load_(const uint8_t *bytes, uint32_t bits)
{
    uint32_t value = bytes[0];
    if (bits > 8) value |= (uint32_t)bytes[1] << 8;
    if (bits > 16) value |= (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    return value;
}

SIEVELET_INLINE_ void sievelet_store_(uint8_t *bytes, uint32_t bits, uint32_t value)
{
    bytes[0] = (uint8_t)value;
    if (bits > 8) bytes[1] = (uint8_t)(value >> 8);
    if (bits > 16) {
        bytes[2] = (uint8_t)(value >> 16);
        bytes[3] = (uint8_t)(value >> 24);
    }
}

/* Word `index` of bytes at any address. */
SIEVELET_FUNCTION_ uint32_t sievelet_word_(const uint8_t *bytes, uint32_t index)
{
    return sievelet_load_(bytes + 4 * index, 32);
}

/* Number `index` of a packed array at any address. It reads only that number's bytes. */
SIEVELET_FUNCTION_ uint32_t sievelet_packed_(const uint8_t *bytes, uint32_t bits, uint32_t index)
{
    uint32_t bit = index * bits, have = 8 - (bit & 7);
    const uint8_t *byte = bytes + (bit >> 3);
    uint32_t value = (uint32_t)*byte >> (bit & 7);
    for (; have < bits; have += 8) value |= (uint32_t)((uint32_t)*++byte << have);
    return value & sievelet_mask_(bits);
}

/* Where an array lies in a window's table, which is aligned. */
typedef struct {
    uint32_t first_word, bits;
} sievelet_fields_;

/* For 8, 16 or 32 bits. */
SIEVELET_INLINE_ uint32_t sievelet_get_unit_(const uint32_t *words, uint32_t bits, uint32_t index)
{
    const uint8_t *unit = (const uint8_t *)words + index * (bits >> 3);
    if (bits == 8) return *unit;
    if (bits == 16) return sievelet_load_((const uint8_t *)SIEVELET_ALIGNED_(unit, 2), 16);
    return sievelet_load_((const uint8_t *)SIEVELET_ALIGNED_(unit, 4), 32);
}

SIEVELET_INLINE_ void sievelet_set_unit_(uint32_t *words, uint32_t bits, uint32_t index, uint32_t value)
{
    uint8_t *unit = (uint8_t *)words + index * (bits >> 3);
    if (bits == 8) *unit = (uint8_t)value;
    else if (bits == 16) sievelet_store_((uint8_t *)SIEVELET_ALIGNED_(unit, 2), 16, value);
    else sievelet_store_((uint8_t *)SIEVELET_ALIGNED_(unit, 4), 32, value);
}

/* For 0 to 32 bits. A packed array is never the last in its table, so the next word can be read. */
SIEVELET_INLINE_ uint32_t sievelet_get_(const uint32_t *table, sievelet_fields_ fields, uint32_t index)
{
    uint32_t bits = fields.bits, shift = index * bits & 31, low, high;
    const uint32_t *words = table + fields.first_word;
    if (bits == 0) return 0;
    if (bits == 8 || bits == 16 || bits == 32) return sievelet_get_unit_(words, bits, index);
    words += index * bits >> 5;
    low = sievelet_get_unit_(words, 32, 0) >> shift;
    high = (uint32_t)(sievelet_get_unit_(words, 32, 1) << 1);
    return (uint32_t)(low | high << (31 - shift)) & sievelet_mask_(bits);
}

SIEVELET_INLINE_ void sievelet_set_field_(uint32_t *table, sievelet_fields_ fields, uint32_t index,
                                          uint32_t value)
{
    uint32_t bits = fields.bits, shift = index * bits & 31, old;
    uint32_t *words = table + fields.first_word;
    if (bits == 0) return;
    if (bits == 8 || bits == 16 || bits == 32) {
        sievelet_set_unit_(words, bits, index, value);
        return;
    }
    words += index * bits >> 5;
    old = sievelet_get_unit_(words, 32, 0);
    sievelet_set_unit_(words, 32, 0, (uint32_t)((old & ~(sievelet_mask_(bits) << shift)) | value << shift));
    if (shift > 32 - bits) {
        uint32_t done = 32 - shift;
        old = sievelet_get_unit_(words, 32, 1);
        sievelet_set_unit_(words, 32, 1, (old & ~(sievelet_mask_(bits) >> done)) | value >> done);
    }
}

SIEVELET_INLINE_ void sievelet_count_(uint32_t *counter)
{
    if (*counter != UINT32_MAX) ++*counter;
}

SIEVELET_FUNCTION_ void sievelet_zero_(void *memory, size_t size)
{
    uint8_t *bytes = (uint8_t *)memory;
    while (size != 0) bytes[--size] = 0;
}

SIEVELET_FUNCTION_ void sievelet_copy_(uint8_t *to, const uint8_t *from, uint32_t length)
{
    while (length-- != 0) *to++ = *from++;
}

