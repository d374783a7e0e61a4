/* ---- The type of one history: history/shape.rs ---- */

/* sizeof(Value), or 0 if it is written `sievelet_nothing`. */
#define SIEVELET_SECOND_(first, second, ...) second
#define SIEVELET_SECOND_OF_(...) SIEVELET_SECOND_(__VA_ARGS__)
#define SIEVELET_EMPTY_sievelet_nothing ~, 0
#define SIEVELET_VALUE_BYTES_(Value) SIEVELET_SECOND_OF_(SIEVELET_EMPTY_##Value, sizeof(Value), ~)

#if defined(__cplusplus) && defined(__GNUC__) && (__GNUC__ >= 5 || defined(__clang__))
#define SIEVELET_IS_PLAIN_(Type) __is_trivially_copyable(Type)
#else
#define SIEVELET_IS_PLAIN_(Type) 1
#endif

/* A bad number is taken as 1 here, so that its own error is the only one. */
#define SIEVELET_PLACES_(last) (SIEVELET_FROM_TO_(last, 1, 65535) ? SIEVELET_AS_(uint32_t, last) : UINT32_C(1))

/* Declares `name_part_`, and `name_part_data_`, which gives the bytes of such a variable. */
#define SIEVELET_USER_TYPE_(name, part, Type)                                                      \
    typedef Type name##_##part##_;                                                                 \
    typedef struct { char before_; name##_##part##_ aligned_; } name##_##part##_probe_;            \
    SIEVELET_REQUIRE_(name##_error_a_##part##_may_take_at_most_1024_bytes, sizeof(Type) <= 1024)   \
    SIEVELET_REQUIRE_(name##_error_a_##part##_must_be_plain_data, SIEVELET_IS_PLAIN_(name##_##part##_)) \
    SIEVELET_LOCAL_INLINE_ sievelet_data_ name##_##part##_data_(name##_##part##_ *variable_)       \
    { return sievelet_data_at_(variable_, sizeof(Type), sizeof(name##_##part##_probe_) - sizeof(Type)); }

/* The same for a type whose bytes are compared. `name_part_dense_` makes them fit for that. */
#define SIEVELET_COMPARED_TYPE_(name, part, Type)                                                  \
    SIEVELET_USER_TYPE_(name, part, Type)                                                          \
    SIEVELET_REQUIRE_(name##_error_a_##part##_must_have_no_padding_and_no_float,                   \
                      SIEVELET_IS_DENSE_(name##_##part##_) || !SIEVELET_IS_PLAIN_(name##_##part##_)) \
    SIEVELET_LOCAL_INLINE_ sievelet_data_ name##_##part##_dense_(name##_##part##_ *variable_)      \
    { SIEVELET_DROP_PADDING_(variable_) return name##_##part##_data_(variable_); }

/* A horizon of 0 stands for no clock. */
#define SIEVELET_WIDTHS_(name, Key, value_bytes, most, horizon)                                    \
    SIEVELET_REQUIRE_(name##_error_the_number_of_records_must_be_from_1_to_65535, SIEVELET_FROM_TO_(most, 1, 65535)) \
    SIEVELET_COMPARED_TYPE_(name, key, Key)                                                        \
    enum {                                                                                         \
        name##_value_bytes_ = SIEVELET_AS_(int, value_bytes),                                      \
        name##_call_bits_ = SIEVELET_BIT_LENGTH_((SIEVELET_PLACES_(most) + 7) / 8),                \
        name##_horizon_bits_ = SIEVELET_BIT_LENGTH_(horizon),                                      \
        name##_stamp_bytes_ = SIEVELET_STAMP_BYTES_(name##_call_bits_, name##_horizon_bits_),      \
        name##_link_bytes_ = SIEVELET_LINK_BYTES_(SIEVELET_PLACES_(most)),                         \
        name##_clock_words_ = name##_horizon_bits_ != 0 ? +SIEVELET_CLOCK_WORDS_ : 0,              \
        name##_record_bytes = SIEVELET_RECORD_BYTES_(name##_stamp_bytes_, name##_link_bytes_,      \
                                                     SIEVELET_AS_(int, sizeof(Key)) + name##_value_bytes_) \
    };

/* `name_records_` gives the history `f_` with its shape. The arguments are the table and its range. */
#define SIEVELET_RECORDS_OF_(name, most, horizon, ...)                                             \
    SIEVELET_LOCAL_INLINE_ sievelet_records_ name##_records_(const name##_t *history_)             \
    {                                                                                              \
        name##_t *f_ = SIEVELET_UNCONST_(name##_t *, history_);                                    \
        const sievelet_records_ h_ = {                                                             \
            &f_->ring_, f_->words_, __VA_ARGS__, SIEVELET_PLACES_(most), SIEVELET_AS_(uint32_t, horizon), \
            name##_stamp_bytes_, name##_link_bytes_, sizeof(name##_key_), name##_value_bytes_};    \
        return h_;                                                                                 \
    }

/* `words_` holds any clock, and then the table. */
#define SIEVELET_FIXED_(name, Key, value_bytes, last, horizon)                                     \
    SIEVELET_WIDTHS_(name, Key, value_bytes, last, horizon)                                        \
    enum {                                                                                         \
        name##_zeros_ = SIEVELET_BIT_LENGTH_(SIEVELET_PLACES_(last) ^ (SIEVELET_PLACES_(last) - 1)) - 1, \
        name##_odd_bits_ = SIEVELET_BIT_LENGTH_(SIEVELET_PLACES_(last)) - name##_zeros_            \
    };                                                                                             \
    enum { name##_snapshot_bytes = SIEVELET_FRAME_BYTES_ + 4 * SIEVELET_HISTORY_REGISTERS_ + SIEVELET_PLACES_(last) * name##_record_bytes }; \
    typedef struct {                                                                               \
        sievelet_age_ring_ ring_;                                                                  \
        uint32_t words_[name##_clock_words_ + SIEVELET_PLACES_(last) * name##_record_bytes / 4];   \
    } name##_t;                                                                                    \
    SIEVELET_RECORDS_OF_(name, last, horizon,                                                      \
                         SIEVELET_AS_(uint8_t *, SIEVELET_AS_(void *, f_->words_ + name##_clock_words_)), \
                         {SIEVELET_PLACES_(last), name##_odd_bits_, name##_zeros_})

#define SIEVELET_IN_BUFFER_(name, Key, value_bytes, most, horizon)                                 \
    SIEVELET_WIDTHS_(name, Key, value_bytes, most, horizon)                                        \
    typedef struct {                                                                               \
        sievelet_age_ring_ ring_;                                                                  \
        uint32_t words_[name##_clock_words_ != 0 ? +name##_clock_words_ : 1];                      \
        sievelet_range_ places_;                                                                   \
        uint8_t *table_;                                                                           \
    } name##_t;                                                                                    \
    SIEVELET_LOCAL_INLINE_ uint32_t name##_most_(void) { return SIEVELET_PLACES_(most); }          \
    SIEVELET_RECORDS_OF_(name, most, horizon, f_->table_, {f_->places_.length, f_->places_.odd_bits, f_->places_.zeros})

#define SIEVELET_REQUIRE_COUNTER_(name, Counter, words, condition)                                 \
    typedef Counter name##_counter_;                                                               \
    SIEVELET_REQUIRE_(name##_error_the_counter_must_be_##words,                                    \
                      SIEVELET_AS_(Counter, -1) > 1 && SIEVELET_AS_(Counter, 1) / 2 == 0 && (condition))

