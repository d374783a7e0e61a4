/* ---- Reading a snapshot, from memory or in pieces ---- */

#define SIEVELET_UNLIMITED_ (~SIEVELET_AS_(size_t, 0))

typedef struct {
    sievelet_reader *read;
    void *context;
    size_t size;
    bool has_failed;
} sievelet_source_;

SIEVELET_FUNCTION_ bool sievelet_read_from_buffer_(void *buffer, uint32_t offset, void *bytes, size_t length)
{
    sievelet_copy_((uint8_t *)bytes, (const uint8_t *)buffer + offset, (uint32_t)length);
    return true;
}

SIEVELET_INLINE_ void sievelet_aim_source_(sievelet_source_ *source, sievelet_reader *read, const void *context,
                                           size_t size)
{
    source->read = read;
    source->context = SIEVELET_UNCONST_(void *, context);
    source->size = size;
    source->has_failed = false;
}

/* Once a read has failed, it gives zeros. */
SIEVELET_FUNCTION_ void sievelet_fetch_(sievelet_source_ *source, uint32_t offset, uint8_t *bytes, uint32_t length)
{
    if (!source->has_failed) source->has_failed = !source->read(source->context, offset, bytes, (size_t)length);
    if (source->has_failed) sievelet_zero_(bytes, (size_t)length);
}

/* A number of 0 to 4 bytes. */
SIEVELET_FUNCTION_ uint32_t sievelet_fetch_number_(sievelet_source_ *source, uint32_t offset, uint32_t length)
{
    uint8_t bytes[4];
    sievelet_store_(bytes, 32, 0);
    if (length != 0) sievelet_fetch_(source, offset, bytes, length);
    return sievelet_word_(bytes, 0);
}

/* All of a snapshot but its table. */
typedef struct {
    sievelet_source_ source;
    uint8_t header[SIEVELET_HEADER_BYTES_];
    /* The registers, and then the checksum. */
    uint8_t trailer[4 * SIEVELET_MOST_REGISTERS_ + 4];
    /* The length of the table as it is stored. */
    uint32_t stored_bytes;
} sievelet_stored_;

SIEVELET_FUNCTION_ uint32_t sievelet_register_(const sievelet_stored_ *stored, uint32_t index)
{
    return sievelet_word_(stored->trailer, index);
}

SIEVELET_FUNCTION_ uint32_t sievelet_stored_seed_(const sievelet_stored_ *stored)
{
    return sievelet_spread_(sievelet_word_(stored->header, SIEVELET_SEED_WORD_));
}

/* The bits of a compressed table, lowest first. */
typedef struct {
    sievelet_stored_ *stored;
    uint32_t bit, checksum;
    uint8_t byte;
} sievelet_codes_;

/* Beyond the end, the bits are zeros. */
SIEVELET_FUNCTION_ uint32_t sievelet_take_bits_(sievelet_codes_ *codes, uint32_t count)
{
    uint32_t value = 0, taken;
    for (taken = 0; taken < count; taken++, codes->bit++) {
        if ((codes->bit & 7) == 0 && codes->bit >> 3 < codes->stored->stored_bytes) {
            sievelet_fetch_(&codes->stored->source, SIEVELET_HEADER_BYTES_ + (codes->bit >> 3), &codes->byte, 1);
            codes->checksum = sievelet_checksum_(codes->checksum, &codes->byte, 1);
        }
        value |= (uint32_t)(codes->byte & 1u) << taken;
        codes->byte = (uint8_t)(codes->byte >> 1);
    }
    return value;
}

/* Sets the bits of `table`, which began as zeros. With a null `table` it only checks the codes. */
SIEVELET_FUNCTION_ bool sievelet_decompress_(sievelet_stored_ *stored, uint8_t *table, uint32_t table_bytes,
                                             uint32_t *checksum)
{
    const uint32_t widest = 10, table_bits = 8 * table_bytes, length = stored->stored_bytes;
    uint32_t width, position = 0;
    sievelet_codes_ codes;
    codes.stored = stored;
    codes.checksum = *checksum;
    codes.bit = codes.byte = 0;
    if (length <= table_bytes >> widest || length >= table_bytes) return false;
    width = sievelet_take_bits_(&codes, 8);
    if (width > widest) return false;
    while (position < table_bits) {
        if (codes.bit >= 8 * length) return false;
        if (sievelet_take_bits_(&codes, 1) == 0) {
            position += UINT32_C(1) << width;
            continue;
        }
        position += sievelet_take_bits_(&codes, width);
        if (position >= table_bits) return false;
        if (table != NULL) table[position >> 3] = (uint8_t)(table[position >> 3] | 1u << (position & 7));
        position++;
    }
    *checksum = codes.checksum;
    /* Only zeros may follow, and no whole byte. */
    return (codes.bit + 7) >> 3 == length && codes.byte == 0;
}

SIEVELET_FUNCTION_ sievelet_status sievelet_check_whole_(sievelet_stored_ *stored, uint32_t kind)
{
    sievelet_source_ *source = &stored->source;
    uint32_t offset, piece, end, checksum = 0;
    sievelet_status status;
    if (source->size < SIEVELET_FRAME_BYTES_) return SIEVELET_TOO_SHORT;
    sievelet_fetch_(source, 0, stored->header, SIEVELET_HEADER_BYTES_);
    status = sievelet_check_start_(stored->header, source->size);
    if (status != SIEVELET_OK) return status;
    end = sievelet_length_(stored->header) - 4;
    checksum = sievelet_checksum_(0, stored->header, SIEVELET_HEADER_BYTES_);
    /* The trailer is not in use yet, so it serves as the buffer. */
    for (offset = SIEVELET_HEADER_BYTES_; offset < end && !source->has_failed; offset += piece) {
        piece = sievelet_min_(end - offset, sizeof stored->trailer);
        sievelet_fetch_(source, offset, stored->trailer, piece);
        checksum = sievelet_checksum_(checksum, stored->trailer, piece);
    }
    if (checksum != sievelet_fetch_number_(source, end, 4)) return SIEVELET_BAD_CHECKSUM;
    return sievelet_check_kind_(stored->header, kind);
}

SIEVELET_FUNCTION_ sievelet_status sievelet_check_layout_(sievelet_stored_ *stored, const sievelet_layout_ *layout)
{
    uint32_t index, checksum = 0, length = sievelet_length_(stored->header);
    for (index = 0; index < 3; index++)
        if (sievelet_word_(stored->header, SIEVELET_SHAPE_WORD_ + index) != layout->parameters[index])
            return SIEVELET_OTHER_SHAPE;
    if (length < sievelet_overhead_(layout)) return SIEVELET_INCONSISTENT;
    stored->stored_bytes = length - sievelet_overhead_(layout);
    sievelet_fetch_(&stored->source, SIEVELET_HEADER_BYTES_ + stored->stored_bytes, stored->trailer,
                    4 * layout->registers + 4);
    if (sievelet_is_compressed_(stored->header) ? !sievelet_decompress_(stored, NULL, layout->table_bytes, &checksum)
                                                : stored->stored_bytes != layout->table_bytes)
        return SIEVELET_INCONSISTENT;
    return SIEVELET_OK;
}

/* The first reading. It checks all but the meaning of the registers, and changes no filter. */
SIEVELET_FUNCTION_ sievelet_status sievelet_inspect_(sievelet_stored_ *stored, const sievelet_layout_ *layout)
{
    sievelet_status status = sievelet_check_whole_(stored, layout->kind);
    if (status == SIEVELET_OK) status = sievelet_check_layout_(stored, layout);
    return stored->source.has_failed ? SIEVELET_TOO_SHORT : status;
}

/* The second reading. After an error, the table holds anything. */
SIEVELET_FUNCTION_ sievelet_status sievelet_load_table_(sievelet_stored_ *stored, const sievelet_layout_ *layout,
                                                        uint8_t *table)
{
    /* A device may give other bytes the second time. Memory does not, so it is spared the checksum. */
    bool is_in_memory = stored->source.size != SIEVELET_UNLIMITED_, is_decoded = true;
    uint32_t checksum = sievelet_checksum_(0, stored->header, SIEVELET_HEADER_BYTES_);
    if (sievelet_is_compressed_(stored->header)) {
        sievelet_zero_(table, (size_t)layout->table_bytes);
        is_decoded = sievelet_decompress_(stored, table, layout->table_bytes, &checksum);
    } else {
        sievelet_fetch_(&stored->source, SIEVELET_HEADER_BYTES_, table, layout->table_bytes);
        if (is_in_memory) return SIEVELET_OK;
        checksum = sievelet_checksum_(checksum, table, layout->table_bytes);
    }
    if (stored->source.has_failed) return SIEVELET_TOO_SHORT;
    checksum = sievelet_checksum_(checksum, stored->trailer, 4 * layout->registers);
    return is_decoded && checksum == sievelet_register_(stored, layout->registers) ? SIEVELET_OK
                                                                                   : SIEVELET_BAD_CHECKSUM;
}

