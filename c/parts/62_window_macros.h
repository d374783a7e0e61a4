/* ---- The calls of one window, which only pass its constants on ---- */

/* `ring` and `timed` name those parts of the filter `f_`. */
#define SIEVELET_WINDOW_STEPS_(name, ring, timed)                                                  \
    SIEVELET_LOCAL_ void name##_reset(name##_t *f_, uint32_t seed_)                                \
    { sievelet_reset_(f_, sizeof *f_, sievelet_spread_(seed_)); }                                  \
    SIEVELET_LOCAL_ void name##_clear(name##_t *f_)                                                \
    { sievelet_reset_(f_, sizeof *f_, ring.spread_seed); }                                         \
    SIEVELET_LOCAL_ uint32_t name##_len(const name##_t *f_) { return ring.live; }                  \
    SIEVELET_LOCAL_ uint32_t name##_refused(const name##_t *f_) { return ring.refused; }           \
    SIEVELET_LOCAL_ sievelet_status name##_write_(const name##_t *f_, sievelet_sink_ *sink_)       \
    { return sievelet_save_window_(&name##_layout_, &ring, timed, f_->table_, sink_); }            \
    SIEVELET_LOCAL_ sievelet_status name##_read_(name##_t *f_, sievelet_stored_ *stored_)          \
    { return sievelet_restore_window_(&name##_layout_, &ring, timed, f_->table_, stored_); }       \
    SIEVELET_LOCAL_ bool name##_holds_(const name##_t *f_, const sievelet_ring_ *ring_, sievelet_digest_ digest_) \
    { return sievelet_holds_(&name##_shape_, ring_, f_->table_, digest_); }                        \
    SIEVELET_LOCAL_ bool name##_forget_(name##_t *f_, sievelet_digest_ digest_)                    \
    { return sievelet_forget_(&name##_shape_, &ring, f_->table_, digest_); }

#define SIEVELET_UNTIMED_WINDOW_(CONSTANT, name, last)                                             \
    SIEVELET_SHAPE_(CONSTANT, name, last, 0, sievelet_ring_, SIEVELET_DEDUP_KIND_, SIEVELET_RING_REGISTERS_) \
    SIEVELET_WINDOW_STEPS_(name, f_->state_, SIEVELET_NULL_)                                       \
    SIEVELET_LOCAL_ bool name##_observe_(name##_t *f_, sievelet_digest_ digest_)                   \
    { return sievelet_observe_(&name##_shape_, &f_->state_, f_->table_, digest_); }

#define SIEVELET_TIMED_WINDOW_(CONSTANT, name, last, within)                                       \
    SIEVELET_REQUIRE_HORIZON_(name, within)                                                        \
    SIEVELET_SHAPE_(CONSTANT, name, last, within, sievelet_timed_ring_, SIEVELET_TIMED_DEDUP_KIND_, \
                    SIEVELET_TIMED_REGISTERS_)                                                     \
    SIEVELET_WINDOW_STEPS_(name, f_->state_.ring, &f_->state_)                                     \
    SIEVELET_LOCAL_ void name##_tell_time_(name##_t *f_, uint32_t now_)                            \
    { sievelet_set_time_(&f_->state_, now_, name##_layout_.parameters[2]); }                       \
    SIEVELET_LOCAL_ uint32_t name##_pushed_out(const name##_t *f_) { return f_->state_.pushed_out; } \
    SIEVELET_LOCAL_ bool name##_observe_(name##_t *f_, sievelet_digest_ digest_)                   \
    { return sievelet_observe_timed_(&name##_shape_, &f_->state_, f_->table_, digest_); }

#define SIEVELET_UNTIMED_WINDOW_CALLS_(CALL, name) SIEVELET_SNAPSHOT_CALLS_(CALL, name)
#define SIEVELET_TIMED_WINDOW_CALLS_(CALL, name)                                                   \
    SIEVELET_SNAPSHOT_CALLS_(CALL, name)                                                           \
    CALL(void name##_advance(name##_t *f_, uint32_t now_), name##_tell_time_(f_, now_);)           \
    CALL(void name##_resume(name##_t *f_, uint32_t ticks_off_),                                    \
         sievelet_resume_(&f_->state_, ticks_off_, name##_layout_.parameters[2]);)

/* The calls for one form of key. `arguments` are in brackets, and the parameters follow them. */
#define SIEVELET_ARGUMENTS_(...) __VA_ARGS__
#define SIEVELET_DIGEST_(ring, hash, arguments) hash(ring.spread_seed, SIEVELET_ARGUMENTS_ arguments)

#define SIEVELET_UNTIMED_KEY_CALLS_(CALL, name, form, hash, arguments, ...)                        \
    CALL(bool name##_is_new##form(name##_t *f_, __VA_ARGS__),                                      \
         return name##_observe_(f_, SIEVELET_DIGEST_(f_->state_, hash, arguments));)               \
    CALL(bool name##_contains##form(const name##_t *f_, __VA_ARGS__),                              \
         return name##_holds_(f_, &f_->state_, SIEVELET_DIGEST_(f_->state_, hash, arguments));)    \
    CALL(bool name##_forget##form(name##_t *f_, __VA_ARGS__),                                      \
         return name##_forget_(f_, SIEVELET_DIGEST_(f_->state_, hash, arguments));)

#define SIEVELET_TIMED_KEY_CALLS_(CALL, name, form, hash, arguments, ...)                          \
    CALL(bool name##_is_new##form(name##_t *f_, __VA_ARGS__, uint32_t now_),                       \
         name##_tell_time_(f_, now_);                                                              \
         return name##_observe_(f_, SIEVELET_DIGEST_(f_->state_.ring, hash, arguments));)          \
    CALL(bool name##_contains##form(name##_t *f_, __VA_ARGS__, uint32_t now_),                     \
         name##_tell_time_(f_, now_);                                                              \
         return name##_holds_(f_, &f_->state_.ring, SIEVELET_DIGEST_(f_->state_.ring, hash, arguments));) \
    CALL(bool name##_peek##form(const name##_t *f_, __VA_ARGS__, uint32_t now_),                   \
         sievelet_timed_ring_ then_;                                                               \
         sievelet_foresee_(&then_, &f_->state_, now_, name##_layout_.parameters[2]);               \
         return name##_holds_(f_, &then_.ring, SIEVELET_DIGEST_(then_.ring, hash, arguments));)    \
    CALL(bool name##_forget##form(name##_t *f_, __VA_ARGS__, uint32_t now_),                       \
         name##_tell_time_(f_, now_);                                                              \
         return name##_forget_(f_, SIEVELET_DIGEST_(f_->state_.ring, hash, arguments));)

/* The forms of key that a window takes. */
#define SIEVELET_ANY_KEY_(CALLS, CALL, name)                                                       \
    CALLS(CALL, name, , sievelet_hash_, (key_, length_), const void *key_, size_t length_)         \
    CALLS(CALL, name, _u32, sievelet_hash_u32_, (key_), uint32_t key_)                             \
    CALLS(CALL, name, _u64, sievelet_hash_u64_, (key_), uint64_t key_)

#define SIEVELET_EXACT_U32_(CALLS, CALL, name) CALLS(CALL, name, _u32, sievelet_hash_u32_, (key_), uint32_t key_)

/* A narrower key is padded with zeros. */
#define SIEVELET_EXACT_U64_(CALLS, CALL, name)                                                     \
    CALLS(CALL, name, _u32, sievelet_hash_u64_, (key_), uint32_t key_)                             \
    CALLS(CALL, name, _u64, sievelet_hash_u64_, (key_), uint64_t key_)

/* The bucket size may be left out, so its default follows the user's numbers. */
#define SIEVELET_DEDUP_TYPE_(...) SIEVELET_ANY_DEDUP_(__VA_ARGS__, 4, too_few_numbers_, ~)
#define SIEVELET_ANY_DEDUP_(CONSTANT, name, last, one_in, bucket_size, ...)                        \
    SIEVELET_SIZE_FOR_RATE_(name, last, one_in, bucket_size) SIEVELET_UNTIMED_WINDOW_(CONSTANT, name, last)
#define SIEVELET_DEDUP_CALLS_(CALL, name) SIEVELET_ANY_KEY_(SIEVELET_UNTIMED_KEY_CALLS_, CALL, name) \
    SIEVELET_UNTIMED_WINDOW_CALLS_(CALL, name)

#define SIEVELET_DEDUP_EXACT_U32_TYPE_(CONSTANT, name, last)                                       \
    SIEVELET_SIZE_EXACT_(name, last, 4) SIEVELET_UNTIMED_WINDOW_(CONSTANT, name, last)
#define SIEVELET_DEDUP_EXACT_U32_CALLS_(CALL, name) SIEVELET_EXACT_U32_(SIEVELET_UNTIMED_KEY_CALLS_, CALL, name) \
    SIEVELET_UNTIMED_WINDOW_CALLS_(CALL, name)

#define SIEVELET_DEDUP_EXACT_U64_TYPE_(CONSTANT, name, last)                                       \
    SIEVELET_SIZE_EXACT_(name, last, 8) SIEVELET_UNTIMED_WINDOW_(CONSTANT, name, last)
#define SIEVELET_DEDUP_EXACT_U64_CALLS_(CALL, name) SIEVELET_EXACT_U64_(SIEVELET_UNTIMED_KEY_CALLS_, CALL, name) \
    SIEVELET_UNTIMED_WINDOW_CALLS_(CALL, name)

#define SIEVELET_TIMED_DEDUP_TYPE_(...) SIEVELET_ANY_TIMED_DEDUP_(__VA_ARGS__, 4, too_few_numbers_, ~)
#define SIEVELET_ANY_TIMED_DEDUP_(CONSTANT, name, last, one_in, within, bucket_size, ...)          \
    SIEVELET_SIZE_FOR_RATE_(name, last, one_in, bucket_size) SIEVELET_TIMED_WINDOW_(CONSTANT, name, last, within)
#define SIEVELET_TIMED_DEDUP_CALLS_(CALL, name) SIEVELET_ANY_KEY_(SIEVELET_TIMED_KEY_CALLS_, CALL, name) \
    SIEVELET_TIMED_WINDOW_CALLS_(CALL, name)

#define SIEVELET_TIMED_DEDUP_EXACT_U32_TYPE_(CONSTANT, name, last, within)                         \
    SIEVELET_SIZE_EXACT_(name, last, 4) SIEVELET_TIMED_WINDOW_(CONSTANT, name, last, within)
#define SIEVELET_TIMED_DEDUP_EXACT_U32_CALLS_(CALL, name) SIEVELET_EXACT_U32_(SIEVELET_TIMED_KEY_CALLS_, CALL, name) \
    SIEVELET_TIMED_WINDOW_CALLS_(CALL, name)

#define SIEVELET_TIMED_DEDUP_EXACT_U64_TYPE_(CONSTANT, name, last, within)                         \
    SIEVELET_SIZE_EXACT_(name, last, 8) SIEVELET_TIMED_WINDOW_(CONSTANT, name, last, within)
#define SIEVELET_TIMED_DEDUP_EXACT_U64_CALLS_(CALL, name) SIEVELET_EXACT_U64_(SIEVELET_TIMED_KEY_CALLS_, CALL, name) \
    SIEVELET_TIMED_WINDOW_CALLS_(CALL, name)

