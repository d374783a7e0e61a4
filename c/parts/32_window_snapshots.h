/* ---- The registers of a window. `timed` is null for an untimed one. ---- */

#define SIEVELET_RING_REGISTERS_ 4u
#define SIEVELET_TIMED_REGISTERS_ 17u
#define SIEVELET_FIRST_EPOCH_REGISTER_ 7u

/* The filter's time has no meaning of its own, so epochs are stored by their ages. */
SIEVELET_FUNCTION_ void sievelet_emit_epochs_(sievelet_sink_ *sink, const sievelet_timed_ring_ *timed)
{
    uint32_t unused = timed->epochs[0].records == 0 ? 1u : 0u, index;
    sievelet_emit_word_(sink, timed->pushed_out);
    sievelet_emit_word_(sink, timed->clock);
    sievelet_emit_word_(sink, timed->clock_is_set);
    for (index = unused; index < unused + SIEVELET_EPOCHS_; index++) {
        uint32_t records = index < SIEVELET_EPOCHS_ ? timed->epochs[index].records : 0;
        sievelet_emit_word_(sink, records != 0 ? sievelet_now_(timed) - timed->epochs[index].start : 0);
        sievelet_emit_word_(sink, records);
    }
}

SIEVELET_FUNCTION_ sievelet_status sievelet_save_window_(const sievelet_layout_ *layout, const sievelet_ring_ *ring,
                                                         const sievelet_timed_ring_ *timed, const uint32_t *table,
                                                         sievelet_sink_ *sink)
{
    sievelet_begin_(sink, layout, ring->spread_seed);
    sievelet_emit_(sink, (const uint8_t *)table, layout->table_bytes);
    sievelet_emit_word_(sink, ring->serial);
    sievelet_emit_word_(sink, ring->newest);
    sievelet_emit_word_(sink, ring->live);
    sievelet_emit_word_(sink, ring->refused);
    if (timed != NULL) sievelet_emit_epochs_(sink, timed);
    return sievelet_end_(sink);
}

/* Whether a timed window could have these registers. */
SIEVELET_FUNCTION_ bool sievelet_clock_is_possible_(const sievelet_layout_ *layout, const uint8_t *registers)
{
    uint32_t last = layout->parameters[0], horizon = layout->parameters[2];
    uint32_t span = sievelet_span_(horizon), youngest = 0, total = 0, index;
    uint32_t clock = sievelet_word_(registers, 5), clock_is_set = sievelet_word_(registers, 6);
    if (clock_is_set != 1 && (clock | clock_is_set) != 0) return false;
    for (index = SIEVELET_FIRST_EPOCH_REGISTER_; index < SIEVELET_TIMED_REGISTERS_; index += 2) {
        uint32_t age = sievelet_word_(registers, index), records = sievelet_word_(registers, index + 1);
        if ((age | records) == 0) {
            youngest = UINT32_MAX;
            continue;
        }
        if (age < youngest || age >= horizon + span || records == 0 || records > last) return false;
        youngest = age + span;
        total += records;
    }
    return sievelet_word_(registers, 2) == sievelet_min_(total, last);
}

SIEVELET_FUNCTION_ void sievelet_load_clock_(sievelet_timed_ring_ *timed, const uint8_t *registers)
{
    uint32_t index;
    timed->pushed_out = sievelet_word_(registers, 4);
    timed->clock = sievelet_word_(registers, 5);
    timed->clock_is_set = sievelet_word_(registers, 6);
    timed->next_change = timed->quiet_ticks = 0;
    for (index = 0; index < SIEVELET_EPOCHS_; index++) {
        timed->epochs[index].start = 0u - sievelet_word_(registers, SIEVELET_FIRST_EPOCH_REGISTER_ + 2 * index);
        timed->epochs[index].records = sievelet_word_(registers, SIEVELET_FIRST_EPOCH_REGISTER_ + 2 * index + 1);
    }
}

SIEVELET_FUNCTION_ sievelet_status sievelet_restore_window_(const sievelet_layout_ *layout, sievelet_ring_ *ring,
                                                            sievelet_timed_ring_ *timed, uint32_t *table,
                                                            sievelet_stored_ *stored)
{
    uint32_t last = layout->parameters[0];
    sievelet_status status = sievelet_inspect_(stored, layout);
    if (status != SIEVELET_OK) return status;
    if (sievelet_register_(stored, 1) >= last || sievelet_register_(stored, 2) > last
        || (timed != NULL && !sievelet_clock_is_possible_(layout, stored->trailer)))
        return SIEVELET_INCONSISTENT;

    status = sievelet_load_table_(stored, layout, (uint8_t *)table);
    if (status != SIEVELET_OK) {
        sievelet_zero_(table, (size_t)layout->table_bytes);
        sievelet_reset_(ring, timed != NULL ? sizeof *timed : sizeof *ring, ring->spread_seed);
        return status;
    }
    ring->spread_seed = sievelet_stored_seed_(stored);
    ring->serial = sievelet_register_(stored, 0);
    ring->newest = sievelet_register_(stored, 1);
    ring->live = sievelet_register_(stored, 2);
    ring->refused = sievelet_register_(stored, 3);
    if (timed != NULL) sievelet_load_clock_(timed, stored->trailer);
    return SIEVELET_OK;
}

