/* ---- Expiry with no time stamp on each record: clock.rs and timed_dedup/epochs.rs ----
 *
 * Records are counted in epochs that each span a quarter of the horizon. When the oldest epoch
 * ends, the ring's live length shrinks to what the others hold.
 */

#define SIEVELET_EPOCHS_ 5

typedef struct {
    /* The filter's own time at its first record, and its records. With none, it is unused. */
    uint32_t start, records;
} sievelet_epoch_;

typedef struct {
    sievelet_ring_ ring;
    uint32_t pushed_out;
    /* The caller's time at the last step forwards, and whether there was one. */
    uint32_t clock, clock_is_set;
    /* The filter's own time at which an epoch next closes or ends, and the ticks until then. */
    uint32_t next_change, quiet_ticks;
    /* Newest first. Only the first takes records, and it is unused between a span and the next. */
    sievelet_epoch_ epochs[SIEVELET_EPOCHS_];
} sievelet_timed_ring_;

SIEVELET_INLINE_ uint32_t sievelet_span_(uint32_t horizon)
{
    return (horizon + 3) >> 2;
}

SIEVELET_INLINE_ uint32_t sievelet_now_(const sievelet_timed_ring_ *timed)
{
    return (uint32_t)(timed->next_change - timed->quiet_ticks);
}

/* Closes the first epoch if its span is over, ends those that have lived their time, and works out
 * when either is next due. */
SIEVELET_OUT_OF_LINE_ void sievelet_age_by_(sievelet_timed_ring_ *timed, uint32_t ticks, uint32_t horizon)
{
    uint32_t span = sievelet_span_(horizon), lifetime = horizon + span;
    /* No epoch outlives a lifetime, so a longer step changes nothing more, and no age wraps. */
    uint32_t now = sievelet_now_(timed) + sievelet_min_(ticks, lifetime);
    uint32_t age = now - timed->epochs[0].start, quiet_ticks = span, records = 0;
    sievelet_epoch_ *epoch;
    if (timed->epochs[0].records != 0 && age < span) {
        quiet_ticks = span - age;
    } else if (timed->epochs[0].records != 0) {
        /* The last epoch started four spans earlier still, so it has ended. */
        for (epoch = timed->epochs + SIEVELET_EPOCHS_ - 1; epoch != timed->epochs; epoch--) {
            epoch->start = epoch[-1].start;
            epoch->records = epoch[-1].records;
        }
        epoch->records = 0;
    }
    for (epoch = timed->epochs; epoch != timed->epochs + SIEVELET_EPOCHS_; epoch++) {
        age = now - epoch->start;
        if (age >= lifetime) epoch->records = 0;
        if (epoch->records != 0) quiet_ticks = sievelet_min_(quiet_ticks, lifetime - age);
        records += epoch->records;
    }
    timed->ring.live = sievelet_min_(timed->ring.live, records);
    timed->next_change = now + quiet_ticks;
    timed->quiet_ticks = quiet_ticks;
}

SIEVELET_INLINE_ void sievelet_set_time_(sievelet_timed_ring_ *timed, uint32_t now, uint32_t horizon)
{
    uint32_t step = now - timed->clock;
    if (step < timed->quiet_ticks) {
        timed->clock = now;
        timed->quiet_ticks -= step;
        return;
    }
    /* A step backwards of up to the horizon holds the clock. A restored epoch may still have to close. */
    if (timed->clock_is_set != 0 && step > UINT32_MAX - horizon) now = timed->clock;
    sievelet_age_by_(timed, timed->clock_is_set != 0 ? now - timed->clock : 0, horizon);
    timed->clock = now;
    timed->clock_is_set = 1;
}

SIEVELET_FUNCTION_ void sievelet_resume_(sievelet_timed_ring_ *timed, uint32_t ticks_off, uint32_t horizon)
{
    sievelet_age_by_(timed, ticks_off, horizon);
    timed->next_change = sievelet_now_(timed);
    timed->clock = timed->clock_is_set = timed->quiet_ticks = 0;
}

SIEVELET_INLINE_ bool sievelet_observe_timed_(const sievelet_shape_ *shape, sievelet_timed_ring_ *timed,
                                              uint32_t *table, sievelet_digest_ digest)
{
    sievelet_lookup_ lookup;
    sievelet_epoch_ *first = timed->epochs;
    if (!sievelet_is_absent_(shape, &timed->ring, table, digest, &lookup)) return false;
    if (timed->ring.live >= shape->last) sievelet_count_(&timed->pushed_out);
    if (first->records == 0) first->start = sievelet_now_(timed);
    if (first->records < shape->last) first->records++;
    sievelet_record_(shape, &timed->ring, table, &lookup);
    return true;
}

/* Makes `copy` what the ring would be at `now`. */
SIEVELET_FUNCTION_ void sievelet_foresee_(sievelet_timed_ring_ *copy, const sievelet_timed_ring_ *timed,
                                          uint32_t now, uint32_t horizon)
{
    sievelet_copy_((uint8_t *)copy, (const uint8_t *)timed, sizeof *copy);
    sievelet_set_time_(copy, now, horizon);
}

