/* ---- A record for each sender: changes/, sequences/, replay_guard/ and trail.rs ---- */

SIEVELET_INLINE_ sievelet_verdict sievelet_observe_reading_(const sievelet_records_ *h, sievelet_data_ sender,
                                                            sievelet_data_ reading)
{
    sievelet_entry entry = sievelet_enter_(h, sender, true);
    uint8_t *record = sievelet_place_(h, entry.place_);
    reading.length = h->value_bytes;
    if (!entry.is_new && sievelet_are_equal_(sievelet_value_in_(h, record), reading)) return SIEVELET_DUPLICATE;
    sievelet_assign_(sievelet_value_in_(h, record), reading);
    sievelet_renew_(h, entry.place_, record);
    return SIEVELET_NEW;
}

/* A value is the highest counter, and then its trail: bit n stands for the counter n below that.
 * The highest has come, whatever bit 0 says. */
#define SIEVELET_TRAIL_LENGTH_ 32u

SIEVELET_INLINE_ sievelet_data_ sievelet_highest_in_(const sievelet_records_ *h, const uint8_t *record)
{
    sievelet_data_ highest = sievelet_value_in_(h, record);
    highest.length -= 4;
    return highest;
}

SIEVELET_INLINE_ sievelet_data_ sievelet_trail_in_(const sievelet_records_ *h, const uint8_t *record)
{
    sievelet_data_ highest = sievelet_highest_in_(h, record);
    return sievelet_data_at_(highest.bytes + highest.length, 4, sievelet_min_(highest.alignment, highest.length));
}

/* A counter this far ahead becomes the highest. */
SIEVELET_INLINE_ void sievelet_move_up_(sievelet_data_ trail, uint32_t ahead)
{
    sievelet_set_word_at_(trail, 0, sievelet_shift_up_(sievelet_word_at_(trail, 0) | 1, ahead) | 1);
}

SIEVELET_INLINE_ bool sievelet_has_come_(sievelet_data_ trail, uint32_t behind)
{
    return ((sievelet_word_at_(trail, 0) | 1) >> behind & 1) != 0;
}

SIEVELET_INLINE_ void sievelet_fill_in_(sievelet_data_ trail, uint32_t behind)
{
    sievelet_set_word_at_(trail, 0, sievelet_word_at_(trail, 0) | UINT32_C(1) << behind);
}

SIEVELET_INLINE_ sievelet_verdict sievelet_observe_counter_(const sievelet_records_ *h, sievelet_data_ sender,
                                                            uint32_t counter, uint32_t bits)
{
    sievelet_entry entry = sievelet_enter_(h, sender, true);
    uint8_t *record = sievelet_place_(h, entry.place_);
    sievelet_data_ highest = sievelet_highest_in_(h, record), trail = sievelet_trail_in_(h, record);
    uint32_t behind = (uint32_t)(sievelet_word_at_(highest, 0) - counter) & sievelet_mask_(bits);
    if (entry.is_new || behind >= SIEVELET_TRAIL_LENGTH_) {
        /* A restart needs no case of its own: like a long leap, it leaves no bit of the trail. */
        sievelet_move_up_(trail, entry.is_new ? SIEVELET_TRAIL_LENGTH_ : (0u - behind) & sievelet_mask_(bits));
        sievelet_set_word_at_(highest, 0, counter);
    } else {
        if (sievelet_has_come_(trail, behind)) return SIEVELET_DUPLICATE;
        sievelet_fill_in_(trail, behind);
    }
    sievelet_renew_(h, entry.place_, record);
    return SIEVELET_NEW;
}

/* Once a guard has lost records, a sender that seems new may be one of those. */
SIEVELET_INLINE_ bool sievelet_is_shut_(const sievelet_records_ *h)
{
    return h->ring->pushed_out != 0;
}

SIEVELET_INLINE_ void sievelet_shut_(const sievelet_records_ *h)
{
    sievelet_reset_records_(h, h->ring->spread_seed);
    h->ring->pushed_out = 1;
}

SIEVELET_INLINE_ uint64_t sievelet_highest_(const sievelet_records_ *h, const uint8_t *record)
{
    sievelet_data_ highest = sievelet_highest_in_(h, record);
    return sievelet_word_at_(highest, 0) | (highest.length == 8 ? (uint64_t)sievelet_word_at_(highest, 4) << 32 : 0);
}

/* `record` is the sender's, or null. */
SIEVELET_INLINE_ sievelet_refusal sievelet_judge_(const sievelet_records_ *h, const uint8_t *record, uint64_t counter)
{
    uint64_t highest;
    if (record == NULL) return sievelet_is_full_(h) || sievelet_is_shut_(h) ? SIEVELET_FULL : SIEVELET_ACCEPTED;
    highest = sievelet_highest_(h, record);
    if (counter > highest) return SIEVELET_ACCEPTED;
    if (highest - counter >= SIEVELET_TRAIL_LENGTH_) return SIEVELET_TOO_OLD;
    return sievelet_has_come_(sievelet_trail_in_(h, record), (uint32_t)(highest - counter)) ? SIEVELET_SEEN
                                                                                            : SIEVELET_ACCEPTED;
}

SIEVELET_INLINE_ sievelet_refusal sievelet_check_counter_(const sievelet_records_ *h, sievelet_data_ sender,
                                                          uint64_t counter)
{
    uint32_t place;
    return sievelet_judge_(h, sievelet_locate_(h, sender, &place), counter);
}

SIEVELET_INLINE_ sievelet_refusal sievelet_accept_(const sievelet_records_ *h, sievelet_data_ sender, uint64_t counter)
{
    uint32_t place, ahead = SIEVELET_TRAIL_LENGTH_;
    uint8_t *bucket = sievelet_bucket_(h, sender), *record = sievelet_seek_(h, sender, bucket, &place);
    sievelet_refusal refusal = sievelet_judge_(h, record, counter);
    if (refusal != SIEVELET_ACCEPTED) return refusal;
    if (record == NULL) {
        record = sievelet_append_(h, sender, bucket);
    } else {
        uint64_t highest = sievelet_highest_(h, record);
        if (counter < highest) {
            sievelet_fill_in_(sievelet_trail_in_(h, record), (uint32_t)(highest - counter));
            return SIEVELET_ACCEPTED;
        }
        if (counter - highest < ahead) ahead = (uint32_t)(counter - highest);
    }
    sievelet_move_up_(sievelet_trail_in_(h, record), ahead);
    sievelet_set_word_at_(sievelet_highest_in_(h, record), 0, (uint32_t)counter);
    if (sievelet_highest_in_(h, record).length == 8)
        sievelet_set_word_at_(sievelet_highest_in_(h, record), 4, (uint32_t)(counter >> 32));
    return SIEVELET_ACCEPTED;
}

