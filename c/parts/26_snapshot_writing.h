/* ---- Writing a snapshot, to a buffer or in pieces ---- */

typedef struct {
    sievelet_writer *write;
    void *context;
    size_t room;
    uint32_t offset, checksum;
    bool has_failed;
} sievelet_sink_;

SIEVELET_FUNCTION_ bool sievelet_write_to_buffer_(void *buffer, uint32_t offset, const void *bytes, size_t length)
{
    sievelet_copy_((uint8_t *)buffer + offset, (const uint8_t *)bytes, (uint32_t)length);
    return true;
}

SIEVELET_FUNCTION_ void sievelet_emit_(sievelet_sink_ *sink, const uint8_t *bytes, uint32_t length)
{
    if (sink->has_failed || length == 0) return;
    sink->has_failed = !sink->write(sink->context, sink->offset, bytes, (size_t)length);
    sink->checksum = sievelet_checksum_(sink->checksum, bytes, length);
    sink->offset += length;
}

SIEVELET_FUNCTION_ void sievelet_emit_word_(sievelet_sink_ *sink, uint32_t word)
{
    uint8_t bytes[4];
    sievelet_store_(bytes, 32, word);
    sievelet_emit_(sink, bytes, 4);
}

/* With too little `room`, nothing at all is written. */
SIEVELET_FUNCTION_ void sievelet_begin_(sievelet_sink_ *sink, const sievelet_layout_ *layout, uint32_t spread_seed)
{
    const uint32_t version = 1, hash = 1, length = layout->table_bytes + sievelet_overhead_(layout);
    uint32_t index;
    sink->offset = sink->checksum = 0;
    sink->has_failed = sink->room < length;
    sievelet_emit_word_(sink, SIEVELET_MAGIC_);
    sievelet_emit_word_(sink, version | layout->kind << 8 | hash << 16);
    sievelet_emit_word_(sink, length);
    sievelet_emit_word_(sink, sievelet_multiply_(spread_seed, SIEVELET_GOLDEN_INVERSE_));
    for (index = 0; index < 3; index++) sievelet_emit_word_(sink, layout->parameters[index]);
}

SIEVELET_FUNCTION_ sievelet_status sievelet_end_(sievelet_sink_ *sink)
{
    sievelet_emit_word_(sink, sink->checksum);
    return sink->has_failed ? SIEVELET_TOO_SHORT : SIEVELET_OK;
}

SIEVELET_INLINE_ void sievelet_aim_sink_(sievelet_sink_ *sink, sievelet_writer *write, void *context, size_t room)
{
    sink->write = write;
    sink->context = context;
    sink->room = room;
}

