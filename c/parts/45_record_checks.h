/* ---- Whether a stored table of records is sound: history/stored.rs. docs/format.md has the rules. ---- */

enum {
    SIEVELET_NEWEST_REGISTER_,
    SIEVELET_OLDEST_REGISTER_,
    SIEVELET_RECORDS_REGISTER_,
    SIEVELET_USED_REGISTER_,
    SIEVELET_PUSHED_OUT_REGISTER_,
    /* The first four words of the clock follow. */
    SIEVELET_CLOCK_REGISTER_,
    SIEVELET_HISTORY_REGISTERS_ = 9
};

/* A table that starts at `start` in a source. Only the shape of `h` is used. */
typedef struct {
    const sievelet_records_ *h;
    const sievelet_stored_ *stored;
    sievelet_source_ *source;
    uint32_t start;
} sievelet_image_;

SIEVELET_FUNCTION_ uint32_t sievelet_clock_register_(const sievelet_stored_ *stored, uint32_t word)
{
    return sievelet_register_(stored, SIEVELET_CLOCK_REGISTER_ + word);
}

SIEVELET_FUNCTION_ bool sievelet_registers_suit_(const sievelet_records_ *h, const sievelet_stored_ *stored)
{
    uint32_t used = sievelet_register_(stored, SIEVELET_USED_REGISTER_), places = used != 0 ? used : 1;
    uint32_t is_set = sievelet_clock_register_(stored, SIEVELET_IS_SET_);
    return sievelet_register_(stored, SIEVELET_NEWEST_REGISTER_) < places
        && sievelet_register_(stored, SIEVELET_OLDEST_REGISTER_) < places
        && sievelet_register_(stored, SIEVELET_RECORDS_REGISTER_) <= used && used <= h->places.length
        && (is_set == 1 || (is_set | sievelet_clock_register_(stored, SIEVELET_TIME_)) == 0)
        && (h->stamp_bytes == 8 || sievelet_clock_register_(stored, SIEVELET_ELAPSED_HIGH_) == 0)
        && (h->stamp_bytes != 0 || (is_set | sievelet_clock_register_(stored, SIEVELET_ELAPSED_)) == 0);
}

/* A device may give other bytes at each reading, so every place is checked here. */
SIEVELET_FUNCTION_ uint32_t sievelet_field_(const sievelet_image_ *image, uint32_t place, uint32_t offset,
                                            uint32_t length)
{
    if (place >= image->h->places.length) return SIEVELET_NOWHERE_;
    return sievelet_fetch_number_(image->source, image->start + place * sievelet_record_bytes_(image->h) + offset,
                                  sievelet_min_(length, 4));
}

SIEVELET_FUNCTION_ uint32_t sievelet_stored_link_(const sievelet_image_ *image, uint32_t place, uint32_t link)
{
    return sievelet_field_(image, place, sievelet_link_offset_(image->h, link), image->h->link_bytes);
}

SIEVELET_FUNCTION_ uint32_t sievelet_stored_key_(const sievelet_image_ *image, uint32_t place, uint32_t offset)
{
    const sievelet_records_ *h = image->h;
    return sievelet_field_(image, place, sievelet_link_offset_(h, SIEVELET_LINKS_) + offset, h->key_bytes - offset);
}

/* Where each link is matched by the link back, a walk meets no place twice before it returns. */
SIEVELET_FUNCTION_ bool sievelet_ring_is_closed_(const sievelet_image_ *image)
{
    uint32_t newest = sievelet_register_(image->stored, SIEVELET_NEWEST_REGISTER_), place = newest;
    uint32_t used = sievelet_register_(image->stored, SIEVELET_USED_REGISTER_), length = used != 0 ? used : 1, left;
    for (left = length; left != 0; left--) {
        uint32_t older = sievelet_stored_link_(image, place, SIEVELET_OLDER_);
        if (older >= length || sievelet_stored_link_(image, older, SIEVELET_NEWER_) != place
            || (older == newest) != (left == 1))
            return false;
        place = older;
    }
    return true;
}

SIEVELET_FUNCTION_ bool sievelet_chains_are_as_long_(const sievelet_image_ *image)
{
    uint32_t left = sievelet_register_(image->stored, SIEVELET_RECORDS_REGISTER_), bucket;
    for (bucket = 0; bucket < image->h->places.length; bucket++) {
        uint32_t link = sievelet_stored_link_(image, bucket, SIEVELET_HEAD_);
        for (; link - 1 < image->h->places.length; link = sievelet_stored_link_(image, link - 1, SIEVELET_CHAIN_))
            if (left-- == 0) return false;
    }
    return left == 0;
}

SIEVELET_FUNCTION_ bool sievelet_is_reached_(const sievelet_image_ *image, uint32_t place)
{
    const sievelet_records_ *h = image->h;
    sievelet_digest_ state = {0, 0};
    uint32_t offset, link, steps = h->places.length;
    state.first = sievelet_stored_seed_(image->stored);
    for (offset = 0; offset < h->key_bytes; offset += 4)
        state = sievelet_absorb_(state, sievelet_stored_key_(image, place, offset));
    link = sievelet_reduce_(&h->places, sievelet_finish_(state, h->key_bytes).first);
    link = sievelet_stored_link_(image, link, SIEVELET_HEAD_);
    for (; link != place + 1; link = sievelet_stored_link_(image, link - 1, SIEVELET_CHAIN_)) {
        offset = 0;
        while (offset < h->key_bytes
               && sievelet_stored_key_(image, link - 1, offset) == sievelet_stored_key_(image, place, offset))
            offset += 4;
        if (link - 1 >= h->places.length || offset >= h->key_bytes || --steps == 0) return false;
    }
    return true;
}

/* The age, in the width of a stamp. */
SIEVELET_FUNCTION_ uint64_t sievelet_stored_age_(const sievelet_image_ *image, uint32_t place)
{
    uint64_t now = sievelet_clock_register_(image->stored, SIEVELET_ELAPSED_);
    uint64_t stamp = sievelet_field_(image, place, 0, image->h->stamp_bytes);
    if (image->h->stamp_bytes != 8) return (uint32_t)(now - stamp);
    now |= (uint64_t)sievelet_clock_register_(image->stored, SIEVELET_ELAPSED_HIGH_) << 32;
    return now - (stamp | (uint64_t)sievelet_field_(image, place, 4, 4) << 32);
}

/* It looks each key up, so keys that all share a chain take a time that grows with their square. */
SIEVELET_FUNCTION_ bool sievelet_is_sound_(const sievelet_image_ *image)
{
    uint32_t place = sievelet_register_(image->stored, SIEVELET_NEWEST_REGISTER_);
    uint32_t left = sievelet_register_(image->stored, SIEVELET_RECORDS_REGISTER_);
    uint64_t previous_age = 0;
    if (!sievelet_ring_is_closed_(image) || !sievelet_chains_are_as_long_(image)) return false;
    for (; left != 0; left--, place = sievelet_stored_link_(image, place, SIEVELET_OLDER_)) {
        /* Each call until the record is freed may age it by the horizon and a tick. */
        uint32_t calls = (left - 1) / SIEVELET_FREED_PER_CALL_ + 1;
        uint64_t age = sievelet_stored_age_(image, place), greatest = ~(uint64_t)0 >> 1;
        if (image->h->stamp_bytes != 8) greatest = UINT32_MAX - sievelet_multiply_(calls, image->h->horizon + 1);
        if (age < previous_age || age > greatest || !sievelet_is_reached_(image, place)) return false;
        previous_age = age;
    }
    return sievelet_stored_link_(image, place, SIEVELET_NEWER_)
        == sievelet_register_(image->stored, SIEVELET_OLDEST_REGISTER_);
}

