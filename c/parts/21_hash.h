/* ---- The hash: hash.rs ---- */

#define SIEVELET_GOLDEN_ UINT32_C(0x9E3779B9)
#define SIEVELET_GOLDEN_INVERSE_ UINT32_C(0x144CBC89)

typedef struct {
    uint32_t first, second;
} sievelet_digest_;

/* Filters keep their seeds spread out like this. */
SIEVELET_INLINE_ uint32_t sievelet_spread_(uint32_t seed)
{
    return sievelet_multiply_(seed, SIEVELET_GOLDEN_);
}

SIEVELET_INLINE_ sievelet_digest_ sievelet_absorb_(sievelet_digest_ state, uint32_t word)
{
    uint32_t x = state.first ^ word;
    x = sievelet_multiply_(x ^ x >> 15, UINT32_C(0x85EBCA77));
    x = sievelet_multiply_(x ^ x >> 13, UINT32_C(0xC2B2AE3D));
    state.first = x ^ x >> 16;
    state.second = sievelet_spread_(sievelet_rotate_right_(state.second, 17) ^ state.first);
    return state;
}

SIEVELET_INLINE_ sievelet_digest_ sievelet_finish_(sievelet_digest_ state, uint32_t length)
{
    uint32_t mark = sievelet_multiply_((uint32_t)(length + 1), UINT32_C(0x25252525));
    state.first += mark;
    state.second = (uint32_t)((state.second ^ state.second >> 16) + mark);
    return state;
}

SIEVELET_INLINE_ sievelet_digest_ sievelet_hash_u32_(uint32_t spread_seed, uint32_t key)
{
    sievelet_digest_ state = {spread_seed, 0};
    return sievelet_finish_(sievelet_absorb_(state, key), 4);
}

SIEVELET_INLINE_ sievelet_digest_ sievelet_hash_u64_(uint32_t spread_seed, uint64_t key)
{
    sievelet_digest_ state = {spread_seed, 0};
    state = sievelet_absorb_(state, (uint32_t)key);
    return sievelet_finish_(sievelet_absorb_(state, (uint32_t)(key >> 32)), 8);
}

SIEVELET_FUNCTION_ sievelet_digest_ sievelet_hash_(uint32_t spread_seed, const void *key, size_t length)
{
    const uint8_t *bytes = (const uint8_t *)key;
    sievelet_digest_ state = {spread_seed, 0};
    size_t left = length;
    while (left != 0) {
        uint32_t word = 0, shift = 0;
        if (left >= 4) {
            word = sievelet_load_(bytes, 32);
            bytes += 4;
            left -= 4;
        } else {
            for (; left != 0; shift += 8, left--) word |= (uint32_t)*bytes++ << shift;
        }
        state = sievelet_absorb_(state, word);
    }
    return sievelet_finish_(state, (uint32_t)length);
}

/* From 1 to 32 bits that have nothing to do with the bucket. */
SIEVELET_INLINE_ uint32_t sievelet_fingerprint_(sievelet_digest_ digest, uint32_t buckets, uint32_t bits)
{
    bool needs_two_lanes = buckets > sievelet_shift_down_(UINT32_C(1) << 28, bits);
    return needs_two_lanes ? digest.second >> (32 - bits) : digest.first & sievelet_mask_(bits);
}

/* ---- From a hash to an index: range.rs ---- */

/* The indices below `length`, which is an odd number of `odd_bits` bits and then `zeros` zeros. */
typedef struct {
    uint32_t length;
    uint8_t odd_bits, zeros;
} sievelet_range_;

SIEVELET_FUNCTION_ uint32_t sievelet_bit_length_(uint32_t x)
{
    uint32_t bits = 0;
    for (; x != 0; x >>= 1) bits++;
    return bits;
}

SIEVELET_FUNCTION_ sievelet_range_ sievelet_range_of_(uint32_t length)
{
    sievelet_range_ range;
    range.length = length;
    range.zeros = (uint8_t)(sievelet_bit_length_(length ^ (length - 1)) - 1);
    range.odd_bits = (uint8_t)sievelet_bit_length_(length >> range.zeros);
    return range;
}

SIEVELET_INLINE_ uint32_t sievelet_high_product_(uint32_t x, uint32_t y)
{
    return (uint32_t)((uint64_t)x * y >> 32);
}

/* Every length below this is small. */
#define SIEVELET_SMALL_RANGE_ 8192u

/* A small range leaves out low bits of the hash, so that one 32-bit product gives the index. */
SIEVELET_INLINE_ uint32_t sievelet_reduce_small_(const sievelet_range_ *range, uint32_t hash)
{
    uint32_t odd_bits = range->odd_bits, bits = odd_bits + range->zeros;
    return (hash >> odd_bits) * (range->length >> range->zeros) >> (32 - bits);
}

SIEVELET_INLINE_ uint32_t sievelet_reduce_(const sievelet_range_ *range, uint32_t hash)
{
    bool is_small = 2 * range->odd_bits + range->zeros <= 26;
    return is_small ? sievelet_reduce_small_(range, hash) : sievelet_high_product_(hash, range->length);
}

