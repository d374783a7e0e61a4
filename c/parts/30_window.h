/* ---- A ring of fingerprints, chained by bucket: dedup/ring.rs ----
 *
 * The newest record has age 0, and a record is live while its age is under `live`. A link is the
 * number of records between a record and the next older one of its bucket.
 */

#define SIEVELET_MAX_CHAIN_ 24

typedef struct {
    uint32_t last;
    sievelet_range_ buckets;
    sievelet_fields_ slots, rests, heads;
    uint32_t tag_bits;
    /* One head is swept for every 2^`sweep_shift` records, in a round of 2^`round_bits`. */
    uint32_t sweep_shift, round_bits;
    /* The bytes of an exact key, or 0. */
    uint32_t exact_width;
} sievelet_shape_;

typedef struct {
    uint32_t spread_seed;
    /* The number of records ever made, and the slot of age 0. */
    uint32_t serial, newest;
    uint32_t live, refused;
} sievelet_ring_;

typedef enum { SIEVELET_FOUND_, SIEVELET_ABSENT_, SIEVELET_CHAIN_FULL_ } sievelet_outcome_;

/* A key as the ring knows it, and what a walk along its chain found. */
typedef struct {
    uint32_t bucket, tag, rest;
    /* The age of the chain's newest record. */
    uint32_t head;
    /* The slot of the record that matched, and of the one before it in the chain or `last`. */
    uint32_t slot, newer;
} sievelet_lookup_;

SIEVELET_INLINE_ uint32_t sievelet_head_age_(const sievelet_shape_ *shape, const sievelet_ring_ *ring,
                                             const uint32_t *table, uint32_t bucket)
{
    uint32_t age = ring->serial - sievelet_get_(table, shape->heads, bucket);
    return age & sievelet_mask_(shape->heads.bits);
}

SIEVELET_INLINE_ void sievelet_set_head_age_(const sievelet_shape_ *shape, const sievelet_ring_ *ring,
                                             uint32_t *table, uint32_t bucket, uint32_t age)
{
    sievelet_set_field_(table, shape->heads, bucket, ring->serial - age);
}

/* The longest link leads out of the window from any age, and so ends a chain. */
SIEVELET_INLINE_ void sievelet_set_slot_(const sievelet_shape_ *shape, uint32_t *table, uint32_t slot,
                                         uint32_t link, uint32_t tag)
{
    link = sievelet_min_(link, shape->last - 1);
    sievelet_set_field_(table, shape->slots, slot, sievelet_shift_up_(link, shape->tag_bits) | tag);
}

SIEVELET_INLINE_ void sievelet_mark_(const sievelet_shape_ *shape, sievelet_digest_ digest,
                                     sievelet_lookup_ *lookup)
{
    uint32_t remainder = digest.first;
    lookup->bucket = sievelet_reduce_(&shape->buckets, digest.first);
    /* The digest of an exact key is a bijection of it, and all of that is kept. */
    lookup->rest = shape->exact_width == 8 ? digest.second : 0;
    if (shape->exact_width == 0) {
        remainder = sievelet_fingerprint_(digest, shape->buckets.length, shape->tag_bits + shape->rests.bits);
        lookup->rest = sievelet_shift_down_(remainder, shape->tag_bits);
    }
    lookup->tag = remainder & sievelet_mask_(shape->tag_bits);
}

SIEVELET_INLINE_ sievelet_outcome_ sievelet_search_(const sievelet_shape_ *shape, const sievelet_ring_ *ring,
                                                    const uint32_t *table, sievelet_digest_ digest,
                                                    sievelet_lookup_ *lookup)
{
    uint32_t slot, end = ring->newest + ring->live, room = SIEVELET_MAX_CHAIN_;
    sievelet_mark_(shape, digest, lookup);
    lookup->head = sievelet_head_age_(shape, ring, table, lookup->bucket);
    lookup->slot = lookup->newer = shape->last;
    slot = ring->newest + sievelet_min_(lookup->head, UINT32_C(1) << 31);
    while (slot < end) {
        uint32_t record;
        if (slot >= shape->last) {
            slot -= shape->last;
            end -= shape->last;
        }
        record = sievelet_get_(table, shape->slots, slot);
        if ((record & sievelet_mask_(shape->tag_bits)) == lookup->tag
            && sievelet_get_(table, shape->rests, slot) == lookup->rest) {
            lookup->slot = slot;
            return SIEVELET_FOUND_;
        }
        if (shape->exact_width == 0 && --room == 0) return SIEVELET_CHAIN_FULL_;
        lookup->newer = slot;
        slot += 1 + sievelet_shift_down_(record, shape->tag_bits);
    }
    return SIEVELET_ABSENT_;
}

/* Holds one stale head just outside the window, before its age can wrap and look young. */
SIEVELET_INLINE_ void sievelet_sweep_(const sievelet_shape_ *shape, const sievelet_ring_ *ring, uint32_t *table)
{
    if ((ring->serial & ((UINT32_C(1) << shape->sweep_shift) - 1)) == 0) {
        uint32_t bucket = ring->serial >> shape->sweep_shift & ((UINT32_C(1) << shape->round_bits) - 1);
        if (bucket < shape->buckets.length && sievelet_head_age_(shape, ring, table, bucket) > shape->last)
            sievelet_set_head_age_(shape, ring, table, bucket, shape->last);
    }
}

SIEVELET_INLINE_ void sievelet_record_(const sievelet_shape_ *shape, sievelet_ring_ *ring, uint32_t *table,
                                       const sievelet_lookup_ *lookup)
{
    uint32_t slot = (ring->newest == 0 ? shape->last : ring->newest) - 1;
    ring->newest = slot;
    ring->serial++;
    if (ring->live < shape->last) ring->live++;
    sievelet_set_head_age_(shape, ring, table, lookup->bucket, 0);
    sievelet_set_slot_(shape, table, slot, lookup->head, lookup->tag);
    sievelet_set_field_(table, shape->rests, slot, lookup->rest);
    sievelet_sweep_(shape, ring, table);
}

/* Whether the key is absent. A key that meets a full chain is not. */
SIEVELET_INLINE_ bool sievelet_is_absent_(const sievelet_shape_ *shape, sievelet_ring_ *ring,
                                          const uint32_t *table, sievelet_digest_ digest,
                                          sievelet_lookup_ *lookup)
{
    sievelet_outcome_ outcome = sievelet_search_(shape, ring, table, digest, lookup);
    if (outcome == SIEVELET_CHAIN_FULL_) sievelet_count_(&ring->refused);
    return outcome == SIEVELET_ABSENT_;
}

SIEVELET_INLINE_ bool sievelet_observe_(const sievelet_shape_ *shape, sievelet_ring_ *ring, uint32_t *table,
                                        sievelet_digest_ digest)
{
    sievelet_lookup_ lookup;
    if (!sievelet_is_absent_(shape, ring, table, digest, &lookup)) return false;
    sievelet_record_(shape, ring, table, &lookup);
    return true;
}

SIEVELET_INLINE_ bool sievelet_holds_(const sievelet_shape_ *shape, const sievelet_ring_ *ring,
                                      const uint32_t *table, sievelet_digest_ digest)
{
    sievelet_lookup_ lookup;
    return sievelet_search_(shape, ring, table, digest, &lookup) == SIEVELET_FOUND_;
}

/* Takes the key's record out of its chain. Its slot stays taken until the ring comes round. */
SIEVELET_INLINE_ bool sievelet_forget_(const sievelet_shape_ *shape, const sievelet_ring_ *ring,
                                       uint32_t *table, sievelet_digest_ digest)
{
    sievelet_lookup_ lookup;
    uint32_t skipped, record;
    if (sievelet_search_(shape, ring, table, digest, &lookup) != SIEVELET_FOUND_) return false;
    skipped = 1 + sievelet_shift_down_(sievelet_get_(table, shape->slots, lookup.slot), shape->tag_bits);
    if (lookup.newer == shape->last) {
        uint32_t age = sievelet_min_(lookup.head + skipped, shape->last);
        sievelet_set_head_age_(shape, ring, table, lookup.bucket, age);
        return true;
    }
    record = sievelet_get_(table, shape->slots, lookup.newer);
    sievelet_set_slot_(shape, table, lookup.newer, sievelet_shift_down_(record, shape->tag_bits) + skipped,
                       record & sievelet_mask_(shape->tag_bits));
    return true;
}

/* `filter` is the whole filter, which starts with its ring. */
SIEVELET_INLINE_ void sievelet_reset_(void *filter, size_t size, uint32_t spread_seed)
{
    sievelet_zero_(filter, size);
    ((sievelet_ring_ *)filter)->spread_seed = spread_seed;
}

