/* ---- Records in hash chains, and in a ring in order of age: history/records.rs and ring.rs ----
 *
 * Going newer, the ring runs from `oldest` to `newest`, and then through the free places. The ring's
 * links need no checks: a restore has checked them, and the calls write only places below `used`.
 * A stale entry can tangle the chains, so walks along those are counted.
 */

#define SIEVELET_NOWHERE_ 0xFFFFu
#define SIEVELET_FREED_PER_CALL_ 8u

typedef struct {
    uint32_t spread_seed, newest, oldest;
    /* The records, with those that have expired but are not yet freed; and the places in the ring. */
    uint32_t records, used, pushed_out;
} sievelet_age_ring_;

/* The words of a history's clock. It stamps records with its own time, which has two. No record
 * expires within the quiet ticks. */
enum {
    SIEVELET_TIME_,
    SIEVELET_IS_SET_,
    SIEVELET_ELAPSED_,
    SIEVELET_ELAPSED_HIGH_,
    SIEVELET_QUIET_TICKS_,
    SIEVELET_CLOCK_WORDS_
};

/* A place's links. The first two hold a place plus one. Any other number ends a chain. */
enum { SIEVELET_HEAD_, SIEVELET_CHAIN_, SIEVELET_NEWER_, SIEVELET_OLDER_, SIEVELET_LINKS_ };

/* A history and its shape. With no clock, `horizon` and `stamp_bytes` are 0. */
typedef struct {
    sievelet_age_ring_ *ring;
    uint32_t *clock;
    uint8_t *table;
    sievelet_range_ places;
    uint32_t most, horizon, stamp_bytes, link_bytes, key_bytes, value_bytes;
} sievelet_records_;

#define SIEVELET_RECORD_BYTES_(stamp_bytes, link_bytes, content_bytes)                             \
    ((stamp_bytes) + 4 * (link_bytes) + ((content_bytes) + 3) / 4 * 4)

SIEVELET_INLINE_ uint32_t sievelet_record_bytes_(const sievelet_records_ *h)
{
    return SIEVELET_RECORD_BYTES_(h->stamp_bytes, h->link_bytes, h->key_bytes + h->value_bytes);
}

SIEVELET_INLINE_ uint32_t sievelet_link_offset_(const sievelet_records_ *h, uint32_t link)
{
    return h->stamp_bytes + link * h->link_bytes;
}

SIEVELET_INLINE_ uint8_t *sievelet_place_(const sievelet_records_ *h, uint32_t place)
{
    return h->table + place * sievelet_record_bytes_(h);
}

SIEVELET_INLINE_ uint32_t sievelet_link_(const sievelet_records_ *h, const uint8_t *record, uint32_t link)
{
    return sievelet_read_(record + sievelet_link_offset_(h, link), h->link_bytes, h->link_bytes);
}

SIEVELET_INLINE_ void sievelet_set_link_(const sievelet_records_ *h, uint8_t *record, uint32_t link, uint32_t to)
{
    sievelet_write_(record + sievelet_link_offset_(h, link), h->link_bytes, h->link_bytes, to);
}

SIEVELET_INLINE_ sievelet_data_ sievelet_key_in_(const sievelet_records_ *h, const uint8_t *record)
{
    return sievelet_data_at_(record + sievelet_link_offset_(h, SIEVELET_LINKS_), h->key_bytes, 4);
}

SIEVELET_INLINE_ sievelet_data_ sievelet_value_in_(const sievelet_records_ *h, const uint8_t *record)
{
    uint32_t alignment = (h->key_bytes & 3) == 0 ? 4 : (h->key_bytes & 1) == 0 ? 2 : 1;
    return sievelet_data_at_(sievelet_key_in_(h, record).bytes + h->key_bytes, h->value_bytes, alignment);
}

/* The place that holds the head of the key's chain. */
SIEVELET_INLINE_ uint8_t *sievelet_bucket_(const sievelet_records_ *h, sievelet_data_ key)
{
    uint32_t hash = sievelet_hash_data_(h->ring->spread_seed, key);
    return sievelet_place_(h, h->most < SIEVELET_SMALL_RANGE_ ? sievelet_reduce_small_(&h->places, hash)
                                                              : sievelet_reduce_(&h->places, hash));
}

/* The key's record, even if it has expired, or null. */
SIEVELET_INLINE_ uint8_t *sievelet_seek_(const sievelet_records_ *h, sievelet_data_ key, const uint8_t *bucket,
                                         uint32_t *place)
{
    uint32_t next = sievelet_link_(h, bucket, SIEVELET_HEAD_) - 1, steps = h->places.length;
    while (next < h->places.length) {
        uint8_t *record = sievelet_place_(h, next);
        if (sievelet_are_equal_(sievelet_key_in_(h, record), key)) {
            *place = next;
            return record;
        }
        if (--steps == 0) break;
        next = sievelet_link_(h, record, SIEVELET_CHAIN_) - 1;
    }
    return NULL;
}

SIEVELET_INLINE_ void sievelet_unchain_(const sievelet_records_ *h, uint32_t place, const uint8_t *record)
{
    uint8_t *from = sievelet_bucket_(h, sievelet_key_in_(h, record)) + sievelet_link_offset_(h, SIEVELET_HEAD_);
    uint32_t next, steps = h->places.length;
    while ((next = sievelet_read_(from, h->link_bytes, h->link_bytes) - 1) != place) {
        if (next >= h->places.length || --steps == 0) return;
        from = sievelet_place_(h, next) + sievelet_link_offset_(h, SIEVELET_CHAIN_);
    }
    sievelet_write_(from, h->link_bytes, h->link_bytes, sievelet_link_(h, record, SIEVELET_CHAIN_));
}

SIEVELET_INLINE_ void sievelet_stamp_(const sievelet_records_ *h, uint8_t *record)
{
    if (h->stamp_bytes != 0) sievelet_write_(record, 4, 4, h->clock[SIEVELET_ELAPSED_]);
    if (h->stamp_bytes == 8) sievelet_write_(record + 4, 4, 4, h->clock[SIEVELET_ELAPSED_HIGH_]);
}

/* An age that does not fit is UINT32_MAX. */
SIEVELET_INLINE_ uint32_t sievelet_age_(const sievelet_records_ *h, const uint8_t *record)
{
    uint32_t now, stamp;
    if (h->stamp_bytes == 0) return 0;
    now = h->clock[SIEVELET_ELAPSED_];
    stamp = sievelet_read_(record, 4, 4);
    if (h->stamp_bytes == 8
        && (uint32_t)(h->clock[SIEVELET_ELAPSED_HIGH_] - sievelet_read_(record + 4, 4, 4)) != (now < stamp ? 1u : 0u))
        return UINT32_MAX;
    return (uint32_t)(now - stamp);
}

SIEVELET_INLINE_ bool sievelet_is_live_(const sievelet_records_ *h, const uint8_t *record)
{
    return sievelet_age_(h, record) <= h->horizon;
}

/* Puts a place in the ring, just newer than the newest, and makes it the newest. */
SIEVELET_INLINE_ void sievelet_splice_(const sievelet_records_ *h, uint32_t place, uint8_t *record)
{
    uint32_t newest = h->ring->newest, next;
    uint8_t *before = sievelet_place_(h, newest);
    h->ring->newest = place;
    sievelet_set_link_(h, record, SIEVELET_OLDER_, newest);
    next = sievelet_link_(h, before, SIEVELET_NEWER_);
    sievelet_set_link_(h, before, SIEVELET_NEWER_, place);
    sievelet_set_link_(h, record, SIEVELET_NEWER_, next);
    sievelet_set_link_(h, sievelet_place_(h, next), SIEVELET_OLDER_, place);
}

SIEVELET_INLINE_ void sievelet_renew_(const sievelet_records_ *h, uint32_t place, uint8_t *record)
{
    uint32_t older, newer;
    sievelet_stamp_(h, record);
    if (place == h->ring->newest) return;
    older = sievelet_link_(h, record, SIEVELET_OLDER_);
    newer = sievelet_link_(h, record, SIEVELET_NEWER_);
    if (place == h->ring->oldest) h->ring->oldest = newer;
    sievelet_set_link_(h, sievelet_place_(h, older), SIEVELET_NEWER_, newer);
    sievelet_set_link_(h, sievelet_place_(h, newer), SIEVELET_OLDER_, older);
    sievelet_splice_(h, place, record);
}

/* Frees any record, by way of the newest end. Its value stays in the place. */
SIEVELET_INLINE_ void sievelet_free_(const sievelet_records_ *h, uint32_t place, uint8_t *record)
{
    sievelet_unchain_(h, place, record);
    sievelet_renew_(h, place, record);
    h->ring->newest = sievelet_link_(h, record, SIEVELET_OLDER_);
    if (h->ring->records != 0) h->ring->records--;
}

/* Returns its place. */
SIEVELET_INLINE_ uint8_t *sievelet_drop_oldest_(const sievelet_records_ *h)
{
    uint32_t place = h->ring->oldest;
    uint8_t *record = sievelet_place_(h, place);
    h->ring->oldest = sievelet_link_(h, record, SIEVELET_NEWER_);
    sievelet_unchain_(h, place, record);
    return record;
}

SIEVELET_INLINE_ bool sievelet_is_full_(const sievelet_records_ *h)
{
    return h->ring->records == h->places.length;
}

/* Makes the newest record, for a key that has none. Its value is anything. */
SIEVELET_INLINE_ uint8_t *sievelet_append_(const sievelet_records_ *h, sievelet_data_ key, uint8_t *bucket)
{
    sievelet_age_ring_ *ring = h->ring;
    uint8_t *record;
    if (sievelet_is_full_(h)) {
        sievelet_count_(&ring->pushed_out);
        ring->newest = ring->oldest;
        record = sievelet_drop_oldest_(h);
    } else if (ring->records++ == ring->used) {
        record = sievelet_place_(h, ring->used);
        sievelet_splice_(h, ring->used++, record);
    } else {
        ring->newest = sievelet_link_(h, sievelet_place_(h, ring->newest), SIEVELET_NEWER_);
        record = sievelet_place_(h, ring->newest);
    }
    sievelet_stamp_(h, record);
    sievelet_assign_(sievelet_key_in_(h, record), key);
    sievelet_set_link_(h, record, SIEVELET_CHAIN_, sievelet_link_(h, bucket, SIEVELET_HEAD_));
    sievelet_set_link_(h, bucket, SIEVELET_HEAD_, ring->newest + 1);
    return record;
}

/* The clock follows the ring. So does the table, unless it lies in a buffer. */
SIEVELET_INLINE_ void sievelet_reset_records_(const sievelet_records_ *h, uint32_t spread_seed)
{
    size_t state_bytes = sizeof *h->ring + (h->horizon != 0 ? 4u * SIEVELET_CLOCK_WORDS_ : 0);
    size_t table_bytes = (size_t)(h->places.length * sievelet_record_bytes_(h));
    if (h->table == (uint8_t *)h->ring + state_bytes) state_bytes += table_bytes;
    else sievelet_zero_(h->table, table_bytes);
    sievelet_zero_(h->ring, state_bytes);
    h->ring->spread_seed = spread_seed;
}

