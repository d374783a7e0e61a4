/* ---- Sets: bloom/, blocked_bloom/, cuckoo/ and xor/ ---- */

#define SIEVELET_MAX_KEYS_ (UINT32_C(1) << 30)
#define SIEVELET_MAX_WORDS_ (UINT32_C(1) << 26)

typedef bool sievelet_lookup_function_(const sievelet_set *set, uint32_t first, uint32_t second);

struct sievelet_set_ {
    /* Null until the set is open. A pointer, so that only the kinds that are opened are linked. */
    sievelet_lookup_function_ *holds_;
    const uint8_t *table_;
    uint32_t table_bytes_, spread_seed_;
    /* The shape's three words. docs/format.md gives their meaning for each kind. */
    uint32_t keys_, size_, details_;
    /* What a hash chooses from. */
    sievelet_range_ range_;
};

/* Byte `index` of the shape's last word. */
SIEVELET_INLINE_ uint32_t sievelet_detail_(const sievelet_set *set, uint32_t index)
{
    return set->details_ >> 8 * index & 0xFF;
}

SIEVELET_INLINE_ bool sievelet_is_between_(uint32_t x, uint32_t least, uint32_t most)
{
    return least <= x && x <= most;
}

/* Checks that the input starts with an intact snapshot of this kind. */
SIEVELET_FUNCTION_ sievelet_status sievelet_check_(const uint8_t *snapshot, size_t size, uint32_t kind)
{
    uint32_t end;
    sievelet_status status = size < SIEVELET_FRAME_BYTES_ ? SIEVELET_TOO_SHORT : sievelet_check_start_(snapshot, size);
    if (status != SIEVELET_OK) return status;
    end = sievelet_length_(snapshot) - 4;
    if (sievelet_checksum_(0, snapshot, end) != sievelet_word_(snapshot + end, 0)) return SIEVELET_BAD_CHECKSUM;
    return sievelet_check_kind_(snapshot, kind);
}

/* The part of opening that all kinds share. The set still contains nothing. */
SIEVELET_FUNCTION_ sievelet_status sievelet_read_header_(sievelet_set *set, const void *input, size_t size,
                                                         uint32_t kind, uint8_t key_type)
{
    const uint8_t *snapshot = (const uint8_t *)input;
    sievelet_status status = sievelet_check_(snapshot, size, kind);
    uint8_t tag;
    sievelet_zero_(set, sizeof *set);
    set->holds_ = NULL;
    if (status != SIEVELET_OK) return status;
    if (sievelet_is_compressed_(snapshot)) return SIEVELET_COMPRESSED;
    tag = snapshot[SIEVELET_KEY_TYPE_AT_];
    if (tag != key_type && tag != SIEVELET_KEY_ANY && key_type != SIEVELET_KEY_ANY) return SIEVELET_OTHER_KEY_TYPE;
    set->table_ = snapshot + SIEVELET_HEADER_BYTES_;
    set->table_bytes_ = sievelet_length_(snapshot) - SIEVELET_FRAME_BYTES_;
    set->spread_seed_ = sievelet_spread_(sievelet_word_(snapshot, SIEVELET_SEED_WORD_));
    set->keys_ = sievelet_word_(snapshot, SIEVELET_SHAPE_WORD_);
    set->size_ = sievelet_word_(snapshot, SIEVELET_SHAPE_WORD_ + 1);
    set->details_ = sievelet_word_(snapshot, SIEVELET_SHAPE_WORD_ + 2);
    return SIEVELET_OK;
}

/* The last step of opening, for a valid shape whose table has `table_bits` before its padding. */
SIEVELET_FUNCTION_ sievelet_status sievelet_admit_(sievelet_set *set, uint32_t table_bits, uint32_t choices,
                                                   sievelet_lookup_function_ *holds)
{
    if (set->table_bytes_ != ((table_bits + 31) >> 5) * 4) return SIEVELET_INCONSISTENT;
    set->range_ = sievelet_range_of_(choices);
    set->holds_ = holds;
    return SIEVELET_OK;
}

/* Returns a Bloom type's next probe, and steps on. */
SIEVELET_INLINE_ uint32_t sievelet_next_probe_(const sievelet_set *set, uint32_t *probe, uint32_t second)
{
    uint32_t hash = *probe, increment = sievelet_detail_(set, 1) != 0 ? second | 1 : 0;
    *probe = sievelet_multiply_(hash, UINT32_C(0x93D765DD)) + increment;
    return hash;
}

SIEVELET_FUNCTION_ bool sievelet_bloom_holds_(const sievelet_set *set, uint32_t probe, uint32_t second)
{
    uint32_t left;
    for (left = sievelet_detail_(set, 0); left != 0; left--) {
        uint32_t cell = sievelet_reduce_(&set->range_, sievelet_next_probe_(set, &probe, second));
        if ((set->table_[cell >> 3] >> (cell & 7) & 1) == 0) return false;
    }
    return true;
}

SIEVELET_FUNCTION_ sievelet_status sievelet_open_bloom(sievelet_set *set, const void *snapshot, size_t size,
                                                       uint8_t key_type)
{
    sievelet_status status = sievelet_read_header_(set, snapshot, size, SIEVELET_BLOOM_KIND_, key_type);
    uint32_t words = set->size_, probes = sievelet_detail_(set, 0);
    if (status != SIEVELET_OK) return status;
    if (!sievelet_is_between_(set->keys_, 1, SIEVELET_MAX_KEYS_) || !sievelet_is_between_(probes, 1, 32)
        || !sievelet_is_between_(words, 1, SIEVELET_MAX_WORDS_) || set->details_ >> 8 > 1)
        return SIEVELET_INCONSISTENT;
    return sievelet_admit_(set, 32 * words, 32 * words, sievelet_bloom_holds_);
}

SIEVELET_FUNCTION_ bool sievelet_blocked_bloom_holds_(const sievelet_set *set, uint32_t probe, uint32_t second)
{
    uint32_t words = set->size_, turn_bits = 5 * sievelet_detail_(set, 0), segment;
    for (segment = 0; segment < sievelet_detail_(set, 2); segment++) {
        uint32_t index = sievelet_reduce_(&set->range_, sievelet_next_probe_(set, &probe, second));
        uint32_t turns = index, mask = 0, shift;
        /* In a small filter, one hash chooses both the word and its bits. */
        if (set->range_.length != words) index >>= turn_bits;
        else turns = sievelet_next_probe_(set, &probe, second) >> (32 - turn_bits);
        for (shift = 0; shift < turn_bits; shift += 5) mask = sievelet_rotate_right_(mask | 1, turns >> shift & 31);
        if ((sievelet_word_(set->table_, segment * words + index) & mask) != mask) return false;
    }
    return true;
}

SIEVELET_FUNCTION_ sievelet_status sievelet_open_blocked_bloom(sievelet_set *set, const void *snapshot,
                                                               size_t size, uint8_t key_type)
{
    sievelet_status status = sievelet_read_header_(set, snapshot, size, SIEVELET_BLOCKED_BLOOM_KIND_, key_type);
    uint32_t words = set->size_, probes = sievelet_detail_(set, 0), segments = set->details_ >> 16, choices = words;
    if (status != SIEVELET_OK) return status;
    if (!sievelet_is_between_(set->keys_, 1, SIEVELET_MAX_KEYS_) || !sievelet_is_between_(probes, 1, 5)
        || !sievelet_is_between_(segments, 1, 4) || sievelet_detail_(set, 1) > 1
        || !sievelet_is_between_(words, 1, SIEVELET_MAX_WORDS_) || words * segments > SIEVELET_MAX_WORDS_)
        return SIEVELET_INCONSISTENT;
    if (sievelet_bit_length_(words) + 5 * probes <= 26) choices = words << 5 * probes;
    return sievelet_admit_(set, 32 * words * segments, choices, sievelet_blocked_bloom_holds_);
}

SIEVELET_FUNCTION_ bool sievelet_bucket_holds_(const sievelet_set *set, uint32_t bucket, uint32_t fingerprint)
{
    uint32_t bits = sievelet_detail_(set, 0), slots = sievelet_detail_(set, 1), slot;
    for (slot = bucket * slots; slot < (bucket + 1) * slots; slot++)
        if (sievelet_packed_(set->table_, bits, slot) == fingerprint) return true;
    return false;
}

SIEVELET_FUNCTION_ bool sievelet_cuckoo_holds_(const sievelet_set *set, uint32_t first, uint32_t second)
{
    sievelet_digest_ digest = {first, second};
    uint32_t buckets = set->size_, bucket = sievelet_reduce_(&set->range_, first), x, sum;
    uint32_t fingerprint = sievelet_fingerprint_(digest, buckets, sievelet_detail_(set, 0));
    if (fingerprint == 0) fingerprint = 1; /* 0 marks an empty slot. */
    if (sievelet_bucket_holds_(set, bucket, fingerprint)) return true;
    /* A key's two buckets add up to an odd number, modulo an even one. */
    x = fingerprint + set->spread_seed_;
    sum = sievelet_reduce_(&set->range_, sievelet_spread_(sievelet_multiply_(x, x))) | 1;
    return sievelet_bucket_holds_(set, sum >= bucket ? sum - bucket : sum + buckets - bucket, fingerprint);
}

SIEVELET_FUNCTION_ sievelet_status sievelet_open_cuckoo(sievelet_set *set, const void *snapshot, size_t size,
                                                        uint8_t key_type)
{
    sievelet_status status = sievelet_read_header_(set, snapshot, size, SIEVELET_CUCKOO_KIND_, key_type);
    uint32_t buckets = set->size_, bits = sievelet_detail_(set, 0), bucket_size = sievelet_detail_(set, 1), slots;
    if (status != SIEVELET_OK) return status;
    if (!sievelet_is_between_(buckets, 2, UINT32_C(1) << 28) || (buckets & 1) != 0
        || !sievelet_is_between_(bits, 6, 32) || (bucket_size != 2 && bucket_size != 4 && bucket_size != 8)
        || set->details_ >> 16 == 0)
        return SIEVELET_INCONSISTENT;
    slots = buckets * bucket_size;
    /* First roughly, so that the product cannot wrap. */
    if (!sievelet_is_between_(set->keys_, 1, sievelet_min_(slots, SIEVELET_MAX_KEYS_))
        || (slots >> 5) * bits > SIEVELET_MAX_WORDS_ || slots * bits > 32 * SIEVELET_MAX_WORDS_)
        return SIEVELET_INCONSISTENT;
    return sievelet_admit_(set, slots * bits, buckets, sievelet_cuckoo_holds_);
}

SIEVELET_FUNCTION_ bool sievelet_xor_holds_(const sievelet_set *set, uint32_t first, uint32_t second)
{
    uint32_t bits = set->details_, shard = sievelet_high_product_(first, set->range_.length);
    uint32_t entry = sievelet_word_(set->table_, shard), salt = entry & 0xFF, start = entry >> 8;
    uint32_t slots = ((sievelet_word_(set->table_, shard + 1) >> 8) - start) & 0xFFFF;
    uint32_t x = second + salt, sum = 0, round;
    if (slots == 0 || (start + slots) * bits > 8 * set->table_bytes_) return false;
    for (round = 0; round < 4; round++) {
        x = sievelet_multiply_(x, first | salt);
        sum ^= sievelet_packed_(set->table_, bits, start + ((x >> 16) * slots >> 16));
    }
    return sum == second >> (32 - bits);
}

SIEVELET_FUNCTION_ sievelet_status sievelet_open_xor(sievelet_set *set, const void *snapshot, size_t size,
                                                     uint8_t key_type)
{
    sievelet_status status = sievelet_read_header_(set, snapshot, size, SIEVELET_XOR_KIND_, key_type);
    uint32_t keys = set->keys_, slots = set->size_, bits = set->details_;
    uint32_t shards = keys == 0 ? 1 : ((keys - 1) >> 8) + 1;
    if (status != SIEVELET_OK) return status;
    if (keys > UINT32_C(15000000) || slots >= UINT32_C(1) << 24 || !sievelet_is_between_(bits, 4, 32)
        || slots * bits < 32 * (shards + 1) + keys * bits)
        return SIEVELET_INCONSISTENT;
    return sievelet_admit_(set, slots * bits, shards, sievelet_xor_holds_);
}

SIEVELET_INLINE_ bool sievelet_set_holds_(const sievelet_set *set, sievelet_digest_ digest)
{
    return set->holds_ != NULL && set->holds_(set, digest.first, digest.second);
}

SIEVELET_FUNCTION_ bool sievelet_contains(const sievelet_set *set, const void *key, size_t length)
{
    return sievelet_set_holds_(set, sievelet_hash_(set->spread_seed_, key, length));
}

SIEVELET_FUNCTION_ bool sievelet_contains_u32(const sievelet_set *set, uint32_t key)
{
    return sievelet_set_holds_(set, sievelet_hash_u32_(set->spread_seed_, key));
}

SIEVELET_FUNCTION_ bool sievelet_contains_u64(const sievelet_set *set, uint64_t key)
{
    return sievelet_set_holds_(set, sievelet_hash_u64_(set->spread_seed_, key));
}

