/* ---- Sizing a window at compile time: dedup/shape.rs ---- */

/* A bad window is taken as 1 here, so that its own error is the only one. */
#define SIEVELET_LAST_(last) (SIEVELET_FROM_TO_(last, 1, 16777216) ? SIEVELET_AS_(uint32_t, last) : UINT32_C(1))
#define SIEVELET_SHARE_(name, last) (((SIEVELET_LAST_(last) << name##_halvings_) + 3) / 4)
#define SIEVELET_BUCKETS_(name, last)                                                              \
    (name##_exact_width_ == 0 ? SIEVELET_SHARE_(name, last) : UINT32_C(1) << name##_link_bits_)

/* With remainders of r bits, the rate is last / buckets / 2^r * 501 / 500 + 3 / 250,000,000,000. That
 * is at most 1 / one_in if DEMAND + FULL_CHAINS <= 500 * SUPPLY. Nothing here passes 64 bits. */
#define SIEVELET_DEMAND_(last, one_in) (UINT64_C(501) * SIEVELET_LAST_(last) * SIEVELET_AS_(uint32_t, one_in))
#define SIEVELET_SUPPLY_(name, last, bits) (SIEVELET_AS_(uint64_t, SIEVELET_SHARE_(name, last)) << (bits))
#define SIEVELET_FULL_CHAINS_(supply, one_in)                                                      \
    ((supply) / 500000000 * 3 * SIEVELET_AS_(uint32_t, one_in)                                     \
     + ((supply) % 500000000 * 3 * SIEVELET_AS_(uint32_t, one_in) + 499999999) / 500000000)

#define SIEVELET_REQUIRE_WINDOW_(name, last)                                                       \
    SIEVELET_REQUIRE_(name##_error_the_window_must_be_from_1_to_16777216_keys,                     \
                      SIEVELET_FROM_TO_(last, 1, 16777216))

#define SIEVELET_SIZE_FOR_RATE_(name, last, one_in, bucket_size)                                   \
    SIEVELET_REQUIRE_WINDOW_(name, last)                                                           \
    SIEVELET_REQUIRE_(name##_error_the_rate_must_be_one_in_2_to_one_in_1000000000,                 \
                      SIEVELET_FROM_TO_(one_in, 2, 1000000000))                                    \
    SIEVELET_REQUIRE_(name##_error_the_bucket_size_must_be_1_2_or_4,                               \
                      SIEVELET_FROM_TO_(bucket_size, 1, 2) || SIEVELET_FROM_TO_(bucket_size, 4, 4)) \
    enum {                                                                                         \
        name##_halvings_ = SIEVELET_FROM_TO_(bucket_size, 1, 2) + SIEVELET_FROM_TO_(bucket_size, 1, 1), \
        name##_exact_width_ = 0,                                                                   \
        name##_link_bits_ = SIEVELET_BIT_LENGTH_(SIEVELET_LAST_(last) - 1),                        \
        name##_slot_bits_ = name##_link_bits_ <= 14 ? 16 : 32,                                     \
        name##_tag_bits_ = name##_slot_bits_ - name##_link_bits_,                                  \
        name##_least_bits_ =                                                                       \
            SIEVELET_BIT_LENGTH_((SIEVELET_DEMAND_(last, one_in) - 1) / 500 / SIEVELET_SHARE_(name, last)), \
        name##_needed_bits_ = name##_least_bits_                                                   \
            + (SIEVELET_DEMAND_(last, one_in)                                                      \
                   + SIEVELET_FULL_CHAINS_(SIEVELET_SUPPLY_(name, last, name##_least_bits_), one_in) \
               > 500 * SIEVELET_SUPPLY_(name, last, name##_least_bits_)),                          \
        name##_rest_bits_ =                                                                        \
            name##_needed_bits_ > name##_tag_bits_ ? name##_needed_bits_ - name##_tag_bits_ : 0,   \
        name##_details_ = name##_tag_bits_ + name##_rest_bits_                                     \
    };

#define SIEVELET_SIZE_EXACT_(name, last, width)                                                    \
    SIEVELET_REQUIRE_WINDOW_(name, last)                                                           \
    enum {                                                                                         \
        name##_halvings_ = 0,                                                                      \
        name##_exact_width_ = width,                                                               \
        name##_link_bits_ = SIEVELET_BIT_LENGTH_(SIEVELET_LAST_(last) - 1),                        \
        name##_slot_bits_ = 32,                                                                    \
        name##_tag_bits_ = 32 - name##_link_bits_,                                                 \
        name##_rest_bits_ = 8 * (width - 4),                                                       \
        name##_details_ = width << 8                                                               \
    };

#define SIEVELET_RESTS_START_(name, last) SIEVELET_WORDS_(SIEVELET_LAST_(last), name##_slot_bits_)
#define SIEVELET_HEADS_START_(name, last)                                                          \
    (SIEVELET_RESTS_START_(name, last) + SIEVELET_WORDS_(SIEVELET_LAST_(last), name##_rest_bits_))
#define SIEVELET_TABLE_WORDS_(name, last)                                                          \
    (SIEVELET_HEADS_START_(name, last) + SIEVELET_WORDS_(SIEVELET_BUCKETS_(name, last), name##_head_bits_))

/* A head must be swept before its age, at most `last` after a sweep, can wrap. */
#define SIEVELET_SHAPE_(CONSTANT, name, last, horizon, State, kind, registers)                     \
    enum {                                                                                         \
        name##_bucket_bits_ = SIEVELET_BIT_LENGTH_(SIEVELET_BUCKETS_(name, last)),                 \
        name##_bucket_zeros_ =                                                                     \
            SIEVELET_BIT_LENGTH_(SIEVELET_BUCKETS_(name, last) ^ (SIEVELET_BUCKETS_(name, last) - 1)) - 1, \
        name##_round_bits_ = SIEVELET_BIT_LENGTH_(SIEVELET_BUCKETS_(name, last) - 1),              \
        name##_age_bits_ = SIEVELET_BIT_LENGTH_(SIEVELET_LAST_(last) + (UINT32_C(1) << name##_round_bits_)), \
        name##_head_bits_ = name##_age_bits_ <= 8 ? 8 : name##_age_bits_ <= 16 ? 16 : 32,          \
        name##_sweep_shift_ =                                                                      \
            SIEVELET_BIT_LENGTH_((UINT32_MAX >> (32 - name##_head_bits_)) - SIEVELET_LAST_(last))  \
            - name##_round_bits_ - 1                                                               \
    };                                                                                             \
    typedef struct {                                                                               \
        State state_;                                                                              \
        uint32_t table_[SIEVELET_TABLE_WORDS_(name, last)];                                        \
    } name##_t;                                                                                    \
    enum { name##_snapshot_bytes = SIEVELET_FRAME_BYTES_ + 4 * (SIEVELET_TABLE_WORDS_(name, last) + registers) }; \
    CONSTANT sievelet_shape_ name##_shape_ = {                                                     \
        SIEVELET_LAST_(last),                                                                      \
        {SIEVELET_BUCKETS_(name, last), name##_bucket_bits_ - name##_bucket_zeros_, name##_bucket_zeros_}, \
        {0, name##_slot_bits_},                                                                    \
        {SIEVELET_RESTS_START_(name, last), name##_rest_bits_},                                    \
        {SIEVELET_HEADS_START_(name, last), name##_head_bits_},                                    \
        name##_tag_bits_, name##_sweep_shift_, name##_round_bits_, name##_exact_width_};           \
    CONSTANT sievelet_layout_ name##_layout_ = {                                                   \
        kind,                                                                                      \
        {SIEVELET_LAST_(last), name##_details_ | SIEVELET_AS_(uint32_t, name##_halvings_) << 16,   \
         SIEVELET_AS_(uint32_t, horizon)},                                                         \
        4 * SIEVELET_TABLE_WORDS_(name, last), registers};

