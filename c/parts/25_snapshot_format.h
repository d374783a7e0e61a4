/* ---- Snapshots: the crate sievelet-snapshot ---- */

/* The kinds of filter, as they are stored. */
enum {
    SIEVELET_BLOOM_KIND_ = 1,
    SIEVELET_BLOCKED_BLOOM_KIND_ = 2,
    SIEVELET_CUCKOO_KIND_ = 4,
    SIEVELET_DEDUP_KIND_ = 5,
    SIEVELET_TIMED_DEDUP_KIND_ = 6,
    SIEVELET_HISTORY_KIND_ = 7,
    SIEVELET_XOR_KIND_ = 8
};

/* The places of a header's bytes, and then of its words. */
enum { SIEVELET_VERSION_AT_ = 4, SIEVELET_KIND_AT_, SIEVELET_HASH_AT_, SIEVELET_KEY_TYPE_AT_ };
enum { SIEVELET_LENGTH_WORD_ = 2, SIEVELET_SEED_WORD_, SIEVELET_SHAPE_WORD_ };

#define SIEVELET_MAGIC_ UINT32_C(0x544C5653) /* "SVLT" */
#define SIEVELET_IS_COMPRESSED_ (UINT32_C(1) << 31)
#define SIEVELET_HEADER_BYTES_ 28u
/* The header and the checksum. */
#define SIEVELET_FRAME_BYTES_ 32u
#define SIEVELET_MOST_REGISTERS_ 17u

/* zlib's CRC-32, a bit at a time, because a table would take a kilobyte of flash. It starts at 0. */
SIEVELET_FUNCTION_ uint32_t sievelet_checksum_(uint32_t so_far, const uint8_t *bytes, uint32_t length)
{
    uint32_t crc = so_far ^ UINT32_MAX, bit;
    while (length-- != 0) {
        crc ^= *bytes++;
        for (bit = 0; bit < 8; bit++) crc = (crc & 1) != 0 ? crc >> 1 ^ UINT32_C(0xEDB88320) : crc >> 1;
    }
    return crc ^ UINT32_MAX;
}

SIEVELET_FUNCTION_ uint32_t sievelet_length_(const uint8_t *snapshot)
{
    return sievelet_word_(snapshot, SIEVELET_LENGTH_WORD_) & (SIEVELET_IS_COMPRESSED_ - 1);
}

SIEVELET_FUNCTION_ bool sievelet_is_compressed_(const uint8_t *snapshot)
{
    return sievelet_word_(snapshot, SIEVELET_LENGTH_WORD_) >= SIEVELET_IS_COMPRESSED_;
}

/* What a header shows before the checksum is known, of an input of `size` bytes. */
SIEVELET_FUNCTION_ sievelet_status sievelet_check_start_(const uint8_t *header, size_t size)
{
    if (sievelet_word_(header, 0) != SIEVELET_MAGIC_ || header[SIEVELET_VERSION_AT_] == 0)
        return SIEVELET_NOT_A_SNAPSHOT;
    if (header[SIEVELET_VERSION_AT_] != 1) return SIEVELET_NEWER_FORMAT;
    if (sievelet_length_(header) > size) return SIEVELET_TOO_SHORT;
    return sievelet_length_(header) < SIEVELET_FRAME_BYTES_ ? SIEVELET_BAD_CHECKSUM : SIEVELET_OK;
}

SIEVELET_FUNCTION_ sievelet_status sievelet_check_kind_(const uint8_t *header, uint32_t kind)
{
    if (header[SIEVELET_HASH_AT_] != 1) return SIEVELET_NEWER_FORMAT;
    return header[SIEVELET_KIND_AT_] == kind ? SIEVELET_OK : SIEVELET_OTHER_KIND;
}

/* What a snapshot says of its filter's type. */
typedef struct {
    uint32_t kind, parameters[3], table_bytes, registers;
} sievelet_layout_;

SIEVELET_INLINE_ uint32_t sievelet_overhead_(const sievelet_layout_ *layout)
{
    return SIEVELET_FRAME_BYTES_ + 4 * layout->registers;
}

