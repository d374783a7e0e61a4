/* ---- The calls of a History: history/calls.rs and entry.rs. The clock has been moved before. ---- */

SIEVELET_INLINE_ sievelet_entry sievelet_entry_at_(uint32_t place, bool exists, bool is_new)
{
    sievelet_entry entry;
    entry.place_ = (uint16_t)place;
    entry.exists = exists;
    entry.is_new = is_new;
    return entry;
}

SIEVELET_INLINE_ sievelet_entry sievelet_no_entry_(void)
{
    return sievelet_entry_at_(SIEVELET_NOWHERE_, false, false);
}

/* Whatever the entry holds, a place that passes this lies in the ring. */
SIEVELET_INLINE_ bool sievelet_reaches_(const sievelet_records_ *h, sievelet_entry entry)
{
    return entry.exists && entry.place_ < h->ring->used;
}

/* A history that has had no `init` has no places. */
SIEVELET_INLINE_ uint8_t *sievelet_locate_(const sievelet_records_ *h, sievelet_data_ key, uint32_t *place)
{
    return h->places.length != 0 ? sievelet_seek_(h, key, sievelet_bucket_(h, key), place) : NULL;
}

SIEVELET_INLINE_ sievelet_entry sievelet_enter_(const sievelet_records_ *h, sievelet_data_ key, bool may_push_out)
{
    uint8_t *bucket, *record;
    uint32_t place = 0;
    if (h->places.length == 0) return sievelet_no_entry_();
    bucket = sievelet_bucket_(h, key);
    record = sievelet_seek_(h, key, bucket, &place);
    if (record != NULL) {
        if (sievelet_is_live_(h, record)) return sievelet_entry_at_(place, true, false);
        sievelet_renew_(h, place, record);
    } else {
        if (!may_push_out && sievelet_is_full_(h)) return sievelet_no_entry_();
        record = sievelet_append_(h, key, bucket);
    }
    sievelet_erase_(sievelet_value_in_(h, record));
    return sievelet_entry_at_(h->ring->newest, true, true);
}

/* The key's record, if that is still live after `ticks` more. */
SIEVELET_INLINE_ sievelet_entry sievelet_find_(const sievelet_records_ *h, sievelet_data_ key, uint32_t ticks)
{
    uint32_t place = 0;
    const uint8_t *record = sievelet_locate_(h, key, &place);
    bool exists = record != NULL && ticks <= h->horizon && sievelet_age_(h, record) <= h->horizon - ticks;
    return exists ? sievelet_entry_at_(place, true, false) : sievelet_no_entry_();
}

SIEVELET_INLINE_ sievelet_entry sievelet_if_live_(const sievelet_records_ *h, uint32_t place)
{
    bool exists = h->ring->records != 0 && sievelet_is_live_(h, sievelet_place_(h, place));
    return exists ? sievelet_entry_at_(place, true, false) : sievelet_no_entry_();
}

/* `link` is NEWER or OLDER. */
SIEVELET_INLINE_ sievelet_entry sievelet_neighbour_(const sievelet_records_ *h, sievelet_entry entry, uint32_t link)
{
    uint32_t end = link == SIEVELET_NEWER_ ? h->ring->newest : h->ring->oldest;
    if (!sievelet_reaches_(h, entry) || entry.place_ == end) return sievelet_no_entry_();
    return sievelet_if_live_(h, sievelet_link_(h, sievelet_place_(h, entry.place_), link));
}

/* Steps over the expired records that are not yet freed. Returns how many records are live. */
SIEVELET_INLINE_ uint32_t sievelet_skip_expired_(const sievelet_records_ *h, uint32_t *oldest)
{
    uint32_t live = h->ring->records;
    *oldest = h->ring->oldest;
    for (; live != 0 && !sievelet_is_live_(h, sievelet_place_(h, *oldest)); live--)
        *oldest = sievelet_link_(h, sievelet_place_(h, *oldest), SIEVELET_NEWER_);
    return live;
}

SIEVELET_INLINE_ uint32_t sievelet_live_records_(const sievelet_records_ *h)
{
    uint32_t oldest;
    return sievelet_skip_expired_(h, &oldest);
}

SIEVELET_INLINE_ sievelet_entry sievelet_oldest_(const sievelet_records_ *h)
{
    uint32_t oldest;
    return sievelet_skip_expired_(h, &oldest) != 0 ? sievelet_entry_at_(oldest, true, false) : sievelet_no_entry_();
}

SIEVELET_INLINE_ void sievelet_entry_key_(const sievelet_records_ *h, sievelet_entry entry, sievelet_data_ key)
{
    if (sievelet_reaches_(h, entry)) sievelet_assign_(key, sievelet_key_in_(h, sievelet_place_(h, entry.place_)));
    else sievelet_erase_(key);
}

/* `value` is the user's whole variable, which for `sievelet_nothing` is longer than the record's. */
SIEVELET_INLINE_ void sievelet_entry_get_(const sievelet_records_ *h, sievelet_entry entry, sievelet_data_ value)
{
    if (sievelet_reaches_(h, entry) && h->value_bytes != 0)
        sievelet_assign_(value, sievelet_value_in_(h, sievelet_place_(h, entry.place_)));
    else sievelet_erase_(value);
}

/* Writes the value only if there is a record, and a variable for it. */
SIEVELET_INLINE_ bool sievelet_hand_over_(const sievelet_records_ *h, sievelet_entry entry, sievelet_data_ value)
{
    if (entry.exists && value.bytes != NULL) sievelet_entry_get_(h, entry, value);
    return entry.exists;
}

SIEVELET_INLINE_ void sievelet_entry_set_(const sievelet_records_ *h, sievelet_entry entry, sievelet_data_ value)
{
    if (sievelet_reaches_(h, entry) && h->value_bytes != 0)
        sievelet_assign_(sievelet_value_in_(h, sievelet_place_(h, entry.place_)), value);
}

SIEVELET_INLINE_ uint32_t sievelet_entry_age_(const sievelet_records_ *h, sievelet_entry entry)
{
    return sievelet_reaches_(h, entry) ? sievelet_age_(h, sievelet_place_(h, entry.place_)) : 0;
}

SIEVELET_INLINE_ void sievelet_entry_renew_(const sievelet_records_ *h, sievelet_entry entry)
{
    if (sievelet_reaches_(h, entry)) sievelet_renew_(h, entry.place_, sievelet_place_(h, entry.place_));
}

SIEVELET_INLINE_ bool sievelet_entry_remove_(const sievelet_records_ *h, sievelet_entry entry)
{
    if (sievelet_reaches_(h, entry)) sievelet_free_(h, entry.place_, sievelet_place_(h, entry.place_));
    return entry.exists;
}

/* Gives a history its places in the caller's buffer, or changes nothing. */
SIEVELET_FUNCTION_ sievelet_status sievelet_lend_(uint8_t **table, sievelet_range_ *places, uint32_t most,
                                                  uint32_t record_bytes, void *buffer, size_t size, uint32_t last)
{
    uint32_t skipped = (uint32_t)((0u - (uintptr_t)buffer) & 3u);
    if (last == 0 || last > most) return SIEVELET_OTHER_SHAPE;
    if (buffer == NULL || size < skipped + last * record_bytes) return SIEVELET_TOO_SHORT;
    *table = (uint8_t *)buffer + skipped;
    *places = sievelet_range_of_(last);
    return SIEVELET_OK;
}

