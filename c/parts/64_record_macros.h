/* ---- The calls of one history, which only pass its constants on. CLOCK is TIMED or UNTIMED. ---- */

#define SIEVELET_VIEW_(name) const sievelet_records_ h_ = name##_records_(f_);
#define SIEVELET_KEY_(name) name##_key_dense_(&key_)

#define SIEVELET_RECORD_STEPS_(name, is_guard)                                                     \
    SIEVELET_LOCAL_ uint32_t name##_capacity(const name##_t *f_) { return name##_records_(f_).places.length; } \
    SIEVELET_LOCAL_ uint32_t name##_pushed_out(const name##_t *f_) { return f_->ring_.pushed_out; } \
    SIEVELET_LOCAL_ sievelet_status name##_write_(const name##_t *f_, sievelet_sink_ *sink_)       \
    { SIEVELET_VIEW_(name) return sievelet_save_records_(&h_, sink_); }                            \
    SIEVELET_LOCAL_ sievelet_status name##_read_(name##_t *f_, sievelet_stored_ *stored_)          \
    { SIEVELET_VIEW_(name) return sievelet_restore_records_(&h_, is_guard, stored_); }             \
    SIEVELET_LOCAL_INLINE_ name##_key_ name##_entry_key(const name##_t *f_, sievelet_entry entry_) \
    { name##_key_ key_; SIEVELET_VIEW_(name) sievelet_entry_key_(&h_, entry_, name##_key_data_(&key_)); return key_; }

#define SIEVELET_VALUE_STEPS_(name)                                                                \
    SIEVELET_LOCAL_INLINE_ name##_value_ name##_entry_get(const name##_t *f_, sievelet_entry entry_) \
    { name##_value_ value_; SIEVELET_VIEW_(name) sievelet_entry_get_(&h_, entry_, name##_value_data_(&value_)); return value_; }

/* The rare step of the clock is out of line, so that the calls share it. */
#define SIEVELET_CLOCK_STEPS_(name, within)                                                        \
    SIEVELET_REQUIRE_HORIZON_(name, within)                                                        \
    SIEVELET_LOCAL_OUT_OF_LINE_ void name##_step_clock_(name##_t *f_, uint32_t now_)               \
    { SIEVELET_VIEW_(name) sievelet_step_clock_(&h_, now_); }                                      \
    SIEVELET_LOCAL_INLINE_ void name##_tell_time_(name##_t *f_, uint32_t now_)                     \
    { SIEVELET_VIEW_(name) if (!sievelet_step_quietly_(&h_, now_)) name##_step_clock_(f_, now_); } \
    SIEVELET_LOCAL_ uint32_t name##_entry_age(const name##_t *f_, sievelet_entry entry_)           \
    { SIEVELET_VIEW_(name) return sievelet_entry_age_(&h_, entry_); }

#define SIEVELET_UNTIMED_TICKS_ 0
#define SIEVELET_TIMED_TICKS_ sievelet_ticks_until_(&h_, now_)
#define SIEVELET_UNTIMED_CLOCK_CALLS_(CALL, name)
#define SIEVELET_TIMED_CLOCK_CALLS_(CALL, name)                                                    \
    CALL(void name##_advance(name##_t *f_, uint32_t now_), name##_tell_time_(f_, now_);)           \
    CALL(void name##_resume(name##_t *f_, uint32_t ticks_off_),                                    \
         SIEVELET_VIEW_(name) sievelet_resume_records_(&h_, ticks_off_);)

#define SIEVELET_RECORD_CALLS_(CALL, name, CLOCK)                                                  \
    SIEVELET_SNAPSHOT_CALLS_(CALL, name)                                                           \
    CLOCK##CLOCK_CALLS_(CALL, name)                                                                \
    CALL(void name##_reset(name##_t *f_, uint32_t seed_),                                          \
         SIEVELET_VIEW_(name) sievelet_reset_records_(&h_, sievelet_spread_(seed_));)              \
    CALL(void name##_clear(name##_t *f_), SIEVELET_VIEW_(name) sievelet_reset_records_(&h_, f_->ring_.spread_seed);) \
    CALL(uint32_t name##_len(const name##_t *f_), SIEVELET_VIEW_(name) return sievelet_live_records_(&h_);) \
    CALL(sievelet_entry name##_newest(CLOCK##CONST_ name##_t *f_ CLOCK##NOW_),                     \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name) return sievelet_if_live_(&h_, f_->ring_.newest);) \
    CALL(sievelet_entry name##_oldest(CLOCK##CONST_ name##_t *f_ CLOCK##NOW_),                     \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name) return sievelet_oldest_(&h_);)                    \
    CALL(sievelet_entry name##_older(const name##_t *f_, sievelet_entry entry_),                   \
         SIEVELET_VIEW_(name) return sievelet_neighbour_(&h_, entry_, SIEVELET_OLDER_);)           \
    CALL(sievelet_entry name##_newer(const name##_t *f_, sievelet_entry entry_),                   \
         SIEVELET_VIEW_(name) return sievelet_neighbour_(&h_, entry_, SIEVELET_NEWER_);)

#define SIEVELET_FOUND_IN_(name, ticks) sievelet_find_(&h_, SIEVELET_KEY_(name), ticks)

#define SIEVELET_VALUE_CALLS_(CALL, name, CLOCK)                                                   \
    CALL(bool name##_get(CLOCK##CONST_ name##_t *f_, name##_key_ key_, name##_value_ *value_ CLOCK##NOW_), \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name)                                                   \
         return sievelet_hand_over_(&h_, SIEVELET_FOUND_IN_(name, 0), name##_value_data_(value_));) \
    CALL(bool name##_peek(const name##_t *f_, name##_key_ key_, name##_value_ *value_ CLOCK##NOW_), \
         SIEVELET_VIEW_(name)                                                                      \
         return sievelet_hand_over_(&h_, SIEVELET_FOUND_IN_(name, CLOCK##TICKS_), name##_value_data_(value_));)

#define SIEVELET_FORGET_CALL_(CALL, name, CLOCK)                                                   \
    CALL(bool name##_forget(name##_t *f_, name##_key_ key_ CLOCK##NOW_),                           \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name) return sievelet_entry_remove_(&h_, SIEVELET_FOUND_IN_(name, 0));)

/* ---- History. STORAGE is FIXED or IN_BUFFER. ---- */

#define SIEVELET_ANY_HISTORY_(STORAGE, name, Key, Value, value_bytes, last, horizon)               \
    STORAGE(name, Key, value_bytes, last, horizon)                                                 \
    SIEVELET_USER_TYPE_(name, value, Value)                                                        \
    SIEVELET_RECORD_STEPS_(name, false)                                                            \
    SIEVELET_VALUE_STEPS_(name)                                                                    \
    SIEVELET_LOCAL_INLINE_ void name##_entry_set(name##_t *f_, sievelet_entry entry_, name##_value_ value_) \
    { SIEVELET_VIEW_(name) sievelet_entry_set_(&h_, entry_, name##_value_data_(&value_)); }

#define SIEVELET_ANY_HISTORY_CALLS_(CALL, name, CLOCK)                                             \
    SIEVELET_RECORD_CALLS_(CALL, name, CLOCK)                                                      \
    SIEVELET_VALUE_CALLS_(CALL, name, CLOCK)                                                       \
    CALL(sievelet_entry name##_entry(name##_t *f_, name##_key_ key_ CLOCK##NOW_),                  \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name) return sievelet_enter_(&h_, SIEVELET_KEY_(name), true);) \
    CALL(sievelet_entry name##_try_entry(name##_t *f_, name##_key_ key_ CLOCK##NOW_),              \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name) return sievelet_enter_(&h_, SIEVELET_KEY_(name), false);) \
    CALL(sievelet_entry name##_find(CLOCK##CONST_ name##_t *f_, name##_key_ key_ CLOCK##NOW_),     \
         SIEVELET_VIEW_(name) CLOCK##TELL_(name) return SIEVELET_FOUND_IN_(name, 0);)              \
    CALL(bool name##_contains(CLOCK##CONST_ name##_t *f_, name##_key_ key_ CLOCK##NOW_),           \
         return name##_find(f_, key_ CLOCK##PASS_).exists;)                                        \
    CALL(void name##_entry_renew(name##_t *f_, sievelet_entry entry_),                             \
         SIEVELET_VIEW_(name) sievelet_entry_renew_(&h_, entry_);)                                 \
    CALL(void name##_entry_remove(name##_t *f_, sievelet_entry entry_),                            \
         SIEVELET_VIEW_(name) sievelet_entry_remove_(&h_, entry_);)                                \
    CALL(bool name##_remove(name##_t *f_, name##_key_ key_, name##_value_ *value_ CLOCK##NOW_),    \
         const sievelet_entry entry_ = name##_find(f_, key_ CLOCK##PASS_);                         \
         SIEVELET_VIEW_(name) name##_entry_remove(f_, entry_);                                     \
         return sievelet_hand_over_(&h_, entry_, name##_value_data_(value_));)

/* A number that `init` refuses must not wrap round to a small size. */
#define SIEVELET_BUFFER_BYTES_(last, record_bytes) (((last) < 65536 ? (last) : 65536) * (record_bytes))

#define SIEVELET_BUFFER_CALLS_(CALL, name)                                                         \
    CALL(uint32_t name##_buffer_bytes(uint32_t last_), return SIEVELET_BUFFER_BYTES_(last_, name##_record_bytes);) \
    CALL(uint32_t name##_snapshot_size(const name##_t *f_), SIEVELET_VIEW_(name) return sievelet_snapshot_size_(&h_);) \
    CALL(sievelet_status name##_init(name##_t *f_, void *buffer_, size_t size_, uint32_t last_),   \
         const sievelet_status status_ = sievelet_lend_(&f_->table_, &f_->places_, name##_most_(), \
                                                        name##_record_bytes, buffer_, size_, last_); \
         if (status_ == SIEVELET_OK) name##_reset(f_, 0);                                          \
         return status_;)

#define SIEVELET_HISTORY_TYPE_(CONSTANT, name, Key, Value, last)                                   \
    SIEVELET_ANY_HISTORY_(SIEVELET_FIXED_, name, Key, Value, SIEVELET_VALUE_BYTES_(Value), last, 0)
#define SIEVELET_HISTORY_CALLS_(CALL, name) SIEVELET_ANY_HISTORY_CALLS_(CALL, name, SIEVELET_UNTIMED_)

#define SIEVELET_TIMED_HISTORY_TYPE_(CONSTANT, name, Key, Value, last, within)                     \
    SIEVELET_ANY_HISTORY_(SIEVELET_FIXED_, name, Key, Value, SIEVELET_VALUE_BYTES_(Value), last, within) \
    SIEVELET_CLOCK_STEPS_(name, within)
#define SIEVELET_TIMED_HISTORY_CALLS_(CALL, name) SIEVELET_ANY_HISTORY_CALLS_(CALL, name, SIEVELET_TIMED_)

#define SIEVELET_HISTORY_IN_BUFFER_TYPE_(CONSTANT, name, Key, Value, most)                         \
    SIEVELET_ANY_HISTORY_(SIEVELET_IN_BUFFER_, name, Key, Value, SIEVELET_VALUE_BYTES_(Value), most, 0)
#define SIEVELET_HISTORY_IN_BUFFER_CALLS_(CALL, name) SIEVELET_HISTORY_CALLS_(CALL, name) SIEVELET_BUFFER_CALLS_(CALL, name)

#define SIEVELET_TIMED_HISTORY_IN_BUFFER_TYPE_(CONSTANT, name, Key, Value, most, within)           \
    SIEVELET_ANY_HISTORY_(SIEVELET_IN_BUFFER_, name, Key, Value, SIEVELET_VALUE_BYTES_(Value), most, within) \
    SIEVELET_CLOCK_STEPS_(name, within)
#define SIEVELET_TIMED_HISTORY_IN_BUFFER_CALLS_(CALL, name)                                        \
    SIEVELET_TIMED_HISTORY_CALLS_(CALL, name) SIEVELET_BUFFER_CALLS_(CALL, name)

/* ---- Changes, Sequences and ReplayGuard ---- */

#define SIEVELET_CHANGES_TYPE_(CONSTANT, name, Key, Value, senders, within)                        \
    SIEVELET_ANY_CHANGES_(name, Key, Value, SIEVELET_VALUE_BYTES_(Value), senders, within)
#define SIEVELET_ANY_CHANGES_(name, Key, Value, value_bytes, senders, within)                      \
    SIEVELET_FIXED_(name, Key, value_bytes, senders, within)                                       \
    SIEVELET_COMPARED_TYPE_(name, value, Value)                                                    \
    SIEVELET_RECORD_STEPS_(name, false) SIEVELET_VALUE_STEPS_(name) SIEVELET_CLOCK_STEPS_(name, within)
#define SIEVELET_CHANGES_CALLS_(CALL, name)                                                        \
    SIEVELET_RECORD_CALLS_(CALL, name, SIEVELET_TIMED_)                                            \
    SIEVELET_VALUE_CALLS_(CALL, name, SIEVELET_TIMED_)                                             \
    SIEVELET_FORGET_CALL_(CALL, name, SIEVELET_TIMED_)                                             \
    CALL(sievelet_verdict name##_observe(name##_t *f_, name##_key_ key_, name##_value_ value_, uint32_t now_), \
         SIEVELET_VIEW_(name) name##_tell_time_(f_, now_);                                         \
         return sievelet_observe_reading_(&h_, SIEVELET_KEY_(name), name##_value_dense_(&value_));)

#define SIEVELET_SEQUENCES_TYPE_(CONSTANT, name, Key, Counter, bits, senders, within)              \
    SIEVELET_REQUIRE_COUNTER_(name, Counter, uint8_t_or_uint16_t_or_uint32_t, sizeof(Counter) <= 4) \
    SIEVELET_REQUIRE_(name##_error_the_bits_must_be_from_7_up_to_the_width_of_the_counter,         \
                      SIEVELET_FROM_TO_(bits, 7, 8 * SIEVELET_AS_(int, sizeof(Counter))))          \
    enum { name##_bits_ = SIEVELET_AS_(int, bits) };                                               \
    SIEVELET_FIXED_(name, Key, sizeof(Counter) + 4, senders, within)                               \
    SIEVELET_RECORD_STEPS_(name, false) SIEVELET_CLOCK_STEPS_(name, within)
#define SIEVELET_SEQUENCES_CALLS_(CALL, name)                                                      \
    SIEVELET_RECORD_CALLS_(CALL, name, SIEVELET_TIMED_)                                            \
    SIEVELET_FORGET_CALL_(CALL, name, SIEVELET_TIMED_)                                             \
    CALL(sievelet_verdict name##_observe(name##_t *f_, name##_key_ key_, name##_counter_ counter_, uint32_t now_), \
         SIEVELET_VIEW_(name) name##_tell_time_(f_, now_);                                         \
         return sievelet_observe_counter_(&h_, SIEVELET_KEY_(name), SIEVELET_AS_(uint32_t, counter_), \
                                          SIEVELET_AS_(uint32_t, name##_bits_));)

#define SIEVELET_REPLAY_GUARD_TYPE_(CONSTANT, name, Key, Counter, senders)                         \
    SIEVELET_REQUIRE_COUNTER_(name, Counter, uint32_t_or_uint64_t, sizeof(Counter) == 4 || sizeof(Counter) == 8) \
    SIEVELET_FIXED_(name, Key, sizeof(Counter) + 4, senders, 0)                                    \
    SIEVELET_RECORD_STEPS_(name, true)
#define SIEVELET_REPLAY_GUARD_CALLS_(CALL, name)                                                   \
    SIEVELET_RECORD_CALLS_(CALL, name, SIEVELET_UNTIMED_)                                          \
    SIEVELET_FORGET_CALL_(CALL, name, SIEVELET_UNTIMED_)                                           \
    CALL(sievelet_refusal name##_check(const name##_t *f_, name##_key_ key_, name##_counter_ counter_), \
         SIEVELET_VIEW_(name) return sievelet_check_counter_(&h_, SIEVELET_KEY_(name), counter_);) \
    CALL(sievelet_refusal name##_accept(name##_t *f_, name##_key_ key_, name##_counter_ counter_), \
         SIEVELET_VIEW_(name) return sievelet_accept_(&h_, SIEVELET_KEY_(name), counter_);)        \
    CALL(void name##_shut(name##_t *f_), SIEVELET_VIEW_(name) sievelet_shut_(&h_);)                \
    CALL(bool name##_is_shut(const name##_t *f_), SIEVELET_VIEW_(name) return sievelet_is_shut_(&h_);)

