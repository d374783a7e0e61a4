/* ==== Sets in flash ==============================================================================
 *
 *     sievelet_set allowed;
 *     if (sievelet_open_xor(&allowed, bytes, sizeof bytes, SIEVELET_KEY_U32) != SIEVELET_OK) fail();
 *     if (sievelet_contains_u32(&allowed, id)) admit(id);
 *
 * Opening checks the whole snapshot, which may lie at any address and must stay there. A set that
 * is all zeros, or that failed to open, contains nothing.
 */

/* The type that you will ask with. A snapshot with no tag suits any. From 128 up, tags are yours. */
enum {
    SIEVELET_KEY_ANY = 0,
    SIEVELET_KEY_STRING = 1,
    SIEVELET_KEY_BYTES = 2,
    SIEVELET_KEY_U32 = 3,
    SIEVELET_KEY_U64 = 4
};

typedef struct sievelet_set_ sievelet_set;

/* Each opens one kind, and links only the code for that. */
SIEVELET_FUNCTION_ sievelet_status sievelet_open_bloom(sievelet_set *set, const void *snapshot,
                                                       size_t size, uint8_t key_type);
SIEVELET_FUNCTION_ sievelet_status sievelet_open_blocked_bloom(sievelet_set *set, const void *snapshot,
                                                               size_t size, uint8_t key_type);
SIEVELET_FUNCTION_ sievelet_status sievelet_open_cuckoo(sievelet_set *set, const void *snapshot,
                                                        size_t size, uint8_t key_type);
SIEVELET_FUNCTION_ sievelet_status sievelet_open_xor(sievelet_set *set, const void *snapshot,
                                                     size_t size, uint8_t key_type);

/* False if the key is certainly absent; true if it is probably present. */
SIEVELET_FUNCTION_ bool sievelet_contains(const sievelet_set *set, const void *key, size_t length);
SIEVELET_FUNCTION_ bool sievelet_contains_u32(const sievelet_set *set, uint32_t key);
SIEVELET_FUNCTION_ bool sievelet_contains_u64(const sievelet_set *set, uint64_t key);

/* ==== The interface ends here. ===================================================================
 *
 * The rest follows the Rust, whose files are named in the headings. An `int` may have 16 bits or
 * 64, so a result that can wrap is stored in a `uint32_t` before it is used.
 */

