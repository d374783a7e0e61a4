/* ---- Saving and restoring records ----
 *
 * In a caller's buffer, the widths of stamps and links follow from `most`. In a snapshot they follow
 * from `last`, so they may be narrower there.
 */

#define SIEVELET_LINK_BYTES_(last) ((last) <= 255 ? 1 : 2)
/* From the bit lengths of ceil(last / 8) and of the horizon. */
#define SIEVELET_STAMP_BYTES_(call_bits, horizon_bits) ((horizon_bits) == 0 ? 0 : (call_bits) + (horizon_bits) <= 32 ? 4 : 8)

/* Gives `narrow` the shape that is stored for `h`. */
SIEVELET_FUNCTION_ void sievelet_describe_(const sievelet_records_ *h, sievelet_records_ *narrow,
                                           sievelet_layout_ *layout)
{
    uint32_t last = h->places.length, horizon_bits = sievelet_bit_length_(h->horizon);
    sievelet_copy_((uint8_t *)narrow, (const uint8_t *)h, sizeof *h);
    narrow->link_bytes = SIEVELET_LINK_BYTES_(last);
    narrow->stamp_bytes = SIEVELET_STAMP_BYTES_(sievelet_bit_length_((last + 7) / 8), horizon_bits);
    layout->kind = SIEVELET_HISTORY_KIND_;
    layout->parameters[0] = last;
    layout->parameters[1] = h->key_bytes | h->value_bytes << 16;
    layout->parameters[2] = h->horizon;
    layout->table_bytes = last * sievelet_record_bytes_(narrow);
    layout->registers = SIEVELET_HISTORY_REGISTERS_;
}

SIEVELET_FUNCTION_ uint32_t sievelet_snapshot_size_(const sievelet_records_ *h)
{
    sievelet_records_ narrow;
    sievelet_layout_ layout;
    sievelet_describe_(h, &narrow, &layout);
    return layout.table_bytes + sievelet_overhead_(&layout);
}

/* Copies a record's stamp and links to other widths, and to any address. A wider stamp gets the high
 * word that gives it the same age at the time `now`. */
SIEVELET_FUNCTION_ void sievelet_convert_(const sievelet_records_ *to, uint8_t *start, const sievelet_records_ *from,
                                          const uint8_t *record, uint32_t now)
{
    uint32_t link;
    sievelet_copy_(start, record, sievelet_min_(to->stamp_bytes, from->stamp_bytes));
    if (to->stamp_bytes > from->stamp_bytes) sievelet_store_(start + 4, 32, sievelet_word_(record, 0) > now ? UINT32_MAX : 0);
    for (link = 0; link < SIEVELET_LINKS_; link++)
        sievelet_store_(start + sievelet_link_offset_(to, link), 8 * to->link_bytes,
                        sievelet_load_(record + sievelet_link_offset_(from, link), 8 * from->link_bytes));
}

#define SIEVELET_LONGEST_START_ 16

SIEVELET_FUNCTION_ void sievelet_emit_narrowed_(sievelet_sink_ *sink, const sievelet_records_ *h,
                                                const sievelet_records_ *narrow)
{
    uint32_t place, start_bytes = sievelet_link_offset_(narrow, SIEVELET_LINKS_);
    uint8_t start[SIEVELET_LONGEST_START_];
    for (place = 0; place < h->places.length; place++) {
        const uint8_t *record = sievelet_place_(h, place);
        sievelet_convert_(narrow, start, h, record, 0);
        sievelet_emit_(sink, start, start_bytes);
        sievelet_emit_(sink, sievelet_key_in_(h, record).bytes, sievelet_record_bytes_(narrow) - start_bytes);
    }
}

/* The last record moves first, so that none is overwritten before it has moved. */
SIEVELET_FUNCTION_ void sievelet_widen_(const sievelet_records_ *h, const sievelet_records_ *narrow, uint32_t now)
{
    uint32_t place = h->places.length, start_bytes = sievelet_link_offset_(h, SIEVELET_LINKS_);
    uint8_t start[SIEVELET_LONGEST_START_];
    while (place-- != 0) {
        uint8_t *to = sievelet_place_(h, place), *from = sievelet_place_(narrow, place);
        uint32_t left = sievelet_record_bytes_(h) - start_bytes;
        sievelet_convert_(h, start, narrow, from, now);
        while (left-- != 0) to[start_bytes + left] = sievelet_key_in_(narrow, from).bytes[left];
        sievelet_copy_(to, start, start_bytes);
    }
}

SIEVELET_FUNCTION_ sievelet_status sievelet_save_records_(const sievelet_records_ *h, sievelet_sink_ *sink)
{
    sievelet_records_ narrow;
    sievelet_layout_ layout;
    uint32_t word;
    if (h->places.length == 0) return SIEVELET_OTHER_SHAPE;
    sievelet_describe_(h, &narrow, &layout);
    sievelet_begin_(sink, &layout, h->ring->spread_seed);
    if (sievelet_record_bytes_(h) == sievelet_record_bytes_(&narrow)) sievelet_emit_(sink, h->table, layout.table_bytes);
    else sievelet_emit_narrowed_(sink, h, &narrow);
    sievelet_emit_word_(sink, h->ring->newest);
    sievelet_emit_word_(sink, h->ring->oldest);
    sievelet_emit_word_(sink, h->ring->records);
    sievelet_emit_word_(sink, h->ring->used);
    sievelet_emit_word_(sink, h->ring->pushed_out);
    for (word = 0; word < SIEVELET_QUIET_TICKS_; word++) {
        bool is_stored = narrow.stamp_bytes >= (word == SIEVELET_ELAPSED_HIGH_ ? 8u : 4u);
        sievelet_emit_word_(sink, is_stored ? h->clock[word] : 0);
    }
    return sievelet_end_(sink);
}

SIEVELET_FUNCTION_ void sievelet_take_registers_(const sievelet_records_ *h, const sievelet_stored_ *stored)
{
    uint32_t word;
    h->ring->spread_seed = sievelet_stored_seed_(stored);
    h->ring->newest = sievelet_register_(stored, SIEVELET_NEWEST_REGISTER_);
    h->ring->oldest = sievelet_register_(stored, SIEVELET_OLDEST_REGISTER_);
    h->ring->records = sievelet_register_(stored, SIEVELET_RECORDS_REGISTER_);
    h->ring->used = sievelet_register_(stored, SIEVELET_USED_REGISTER_);
    h->ring->pushed_out = sievelet_register_(stored, SIEVELET_PUSHED_OUT_REGISTER_);
    if (h->horizon == 0) return;
    for (word = 0; word < SIEVELET_QUIET_TICKS_; word++) h->clock[word] = sievelet_clock_register_(stored, word);
    h->clock[SIEVELET_QUIET_TICKS_] = 0;
}

/* As in Rust, an unsound table leaves a history empty. For a guard it is an error. */
SIEVELET_FUNCTION_ sievelet_status sievelet_restore_records_(const sievelet_records_ *h, bool is_guard,
                                                             sievelet_stored_ *stored)
{
    sievelet_records_ narrow;
    sievelet_layout_ layout;
    sievelet_source_ loaded;
    sievelet_image_ image;
    sievelet_status status;
    if (h->places.length == 0) return SIEVELET_OTHER_SHAPE;
    sievelet_describe_(h, &narrow, &layout);
    status = sievelet_inspect_(stored, &layout);
    if (status != SIEVELET_OK) return status;
    if (!sievelet_registers_suit_(&narrow, stored)) return SIEVELET_INCONSISTENT;
    image.h = &narrow;
    image.stored = stored;
    image.source = &stored->source;
    image.start = SIEVELET_HEADER_BYTES_;
    if (is_guard && !sievelet_is_compressed_(stored->header) && !sievelet_is_sound_(&image))
        status = SIEVELET_INCONSISTENT;
    if (stored->source.has_failed) return SIEVELET_TOO_SHORT;
    if (status != SIEVELET_OK) return status;

    status = sievelet_load_table_(stored, &layout, h->table);
    sievelet_aim_source_(&loaded, sievelet_read_from_buffer_, h->table, (size_t)layout.table_bytes);
    image.source = &loaded;
    image.start = 0;
    if (status == SIEVELET_OK && sievelet_is_sound_(&image)) {
        if (sievelet_record_bytes_(h) != sievelet_record_bytes_(&narrow))
            sievelet_widen_(h, &narrow, sievelet_clock_register_(stored, SIEVELET_ELAPSED_));
        sievelet_take_registers_(h, stored);
        return SIEVELET_OK;
    }
    sievelet_reset_records_(h, status == SIEVELET_OK ? sievelet_stored_seed_(stored) : h->ring->spread_seed);
    if (!is_guard) return status;
    sievelet_shut_(h);
    return status == SIEVELET_OK ? SIEVELET_INCONSISTENT : status;
}

