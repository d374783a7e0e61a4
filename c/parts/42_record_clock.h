/* ---- The expiry of records: clock.rs and history/ring.rs ---- */

SIEVELET_INLINE_ void sievelet_elapse_(const sievelet_records_ *h, uint32_t ticks)
{
    h->clock[SIEVELET_ELAPSED_] += ticks;
    if (h->stamp_bytes == 8 && h->clock[SIEVELET_ELAPSED_] < ticks) h->clock[SIEVELET_ELAPSED_HIGH_]++;
}

/* Moves the clock, if that is a step forwards in which no record can expire. */
SIEVELET_INLINE_ bool sievelet_step_quietly_(const sievelet_records_ *h, uint32_t now)
{
    uint32_t ticks = now - h->clock[SIEVELET_TIME_];
    if (ticks >= h->clock[SIEVELET_QUIET_TICKS_]) return false;
    h->clock[SIEVELET_TIME_] = now;
    h->clock[SIEVELET_QUIET_TICKS_] -= ticks;
    sievelet_elapse_(h, ticks);
    return true;
}

/* No time has passed at the first call, or after a step backwards of up to the horizon. */
SIEVELET_INLINE_ uint32_t sievelet_ticks_until_(const sievelet_records_ *h, uint32_t now)
{
    uint32_t ticks = now - h->clock[SIEVELET_TIME_];
    return h->clock[SIEVELET_IS_SET_] != 0 && ticks <= UINT32_MAX - h->horizon ? ticks : 0;
}

/* Lets time pass, frees some expired records, and notes when the next one expires. */
SIEVELET_INLINE_ void sievelet_expire_(const sievelet_records_ *h, uint32_t ticks)
{
    uint32_t freed;
    /* A longer step would expire nothing more, and could make an age wrap. */
    sievelet_elapse_(h, sievelet_min_(ticks, h->horizon + 1));
    h->clock[SIEVELET_QUIET_TICKS_] = 0;
    for (freed = 0; freed < SIEVELET_FREED_PER_CALL_; freed++) {
        uint32_t age = h->ring->records != 0 ? sievelet_age_(h, sievelet_place_(h, h->ring->oldest)) : 0;
        if (age <= h->horizon) {
            h->clock[SIEVELET_QUIET_TICKS_] = h->horizon - age + 1;
            return;
        }
        h->ring->records--;
        sievelet_drop_oldest_(h);
    }
}

SIEVELET_INLINE_ void sievelet_step_clock_(const sievelet_records_ *h, uint32_t now)
{
    uint32_t ticks = sievelet_ticks_until_(h, now);
    if (ticks != 0 || h->clock[SIEVELET_IS_SET_] == 0) h->clock[SIEVELET_TIME_] = now;
    h->clock[SIEVELET_IS_SET_] = 1;
    sievelet_expire_(h, ticks);
}

SIEVELET_INLINE_ void sievelet_resume_records_(const sievelet_records_ *h, uint32_t ticks_off)
{
    sievelet_expire_(h, ticks_off);
    h->clock[SIEVELET_TIME_] = h->clock[SIEVELET_IS_SET_] = h->clock[SIEVELET_QUIET_TICKS_] = 0;
}

