/* ---- What the macros of all types share ----
 *
 * Small results are named in enums, so that each is worked out once. Large ones stay expressions,
 * because an enum may have only 16 bits.
 */

/* Stops the build unless the condition holds. The compiler's message shows the name. */
#if defined(__cplusplus)
#define SIEVELET_REQUIRE_(name, condition) static_assert(condition, #name);
#else
#define SIEVELET_REQUIRE_(name, condition) typedef char name[(condition) ? 1 : -1];
#endif
#define SIEVELET_FROM_TO_(x, least, most) (SIEVELET_AS_(long long, x) >= (least) && SIEVELET_AS_(long long, x) <= (most))

#define SIEVELET_BITS_4_(x, n) (((x) >> (n) != 0) + ((x) >> (n) > 1) + ((x) >> (n) > 3) + ((x) >> (n) > 7))
#define SIEVELET_BITS_16_(x, n)                                                                    \
    (SIEVELET_BITS_4_(x, n) + SIEVELET_BITS_4_(x, n + 4) + SIEVELET_BITS_4_(x, n + 8)              \
     + SIEVELET_BITS_4_(x, n + 12))
#define SIEVELET_BIT_LENGTH_(x) (SIEVELET_BITS_16_(SIEVELET_AS_(uint32_t, x), 0) + SIEVELET_BITS_16_(SIEVELET_AS_(uint32_t, x), 16))
#define SIEVELET_WORDS_(count, bits) ((SIEVELET_AS_(uint32_t, count) * SIEVELET_AS_(uint32_t, bits) + 31) / 32)

/* Each kind has a macro for its type and one for its calls. The second gives each call's signature and
 * body to one of these. The names of parameters end in an underscore, so that they shadow none of yours. */
#define SIEVELET_STATIC_(signature, ...) SIEVELET_LOCAL_ signature { __VA_ARGS__ }
#define SIEVELET_DECLARED_(signature, ...) SIEVELET_EXTERN_ signature;
#define SIEVELET_DEFINED_(signature, ...) SIEVELET_EXTERN_ signature { __VA_ARGS__ }

/* It ends in a declaration for the user's semicolon. */
#define SIEVELET_WHOLE_(KIND, name, ...)                                                           \
    SIEVELET_##KIND##TYPE_(SIEVELET_CONSTANT_, name, __VA_ARGS__)                                  \
    SIEVELET_##KIND##CALLS_(SIEVELET_STATIC_, name) struct name##_end_

/* What a clock adds to a call. */
#define SIEVELET_TIMED_NOW_ , uint32_t now_
#define SIEVELET_TIMED_PASS_ , now_
#define SIEVELET_TIMED_TELL_(name) name##_tell_time_(f_, now_);
#define SIEVELET_TIMED_CONST_
#define SIEVELET_UNTIMED_NOW_
#define SIEVELET_UNTIMED_PASS_
#define SIEVELET_UNTIMED_TELL_(name)
#define SIEVELET_UNTIMED_CONST_ const

#define SIEVELET_REQUIRE_HORIZON_(name, within)                                                    \
    SIEVELET_REQUIRE_(name##_error_the_horizon_must_be_from_1_to_1073741824_ticks,                 \
                      SIEVELET_FROM_TO_(within, 1, 1073741824))

/* The type has the steps `name_write_` and `name_read_`. */
#define SIEVELET_SNAPSHOT_CALLS_(CALL, name)                                                       \
    CALL(sievelet_status name##_save(const name##_t *f_, void *buffer_, size_t size_),             \
         sievelet_sink_ sink_;                                                                     \
         sievelet_aim_sink_(&sink_, sievelet_write_to_buffer_, buffer_, size_);                    \
         return name##_write_(f_, &sink_);)                                                        \
    CALL(sievelet_status name##_save_to(const name##_t *f_, sievelet_writer *write_, void *context_), \
         sievelet_sink_ sink_;                                                                     \
         sievelet_aim_sink_(&sink_, write_, context_, SIEVELET_UNLIMITED_);                        \
         return name##_write_(f_, &sink_);)                                                        \
    CALL(sievelet_status name##_restore(name##_t *f_, const void *snapshot_, size_t size_),        \
         sievelet_stored_ stored_;                                                                 \
         sievelet_aim_source_(&stored_.source, sievelet_read_from_buffer_, snapshot_, size_);      \
         return name##_read_(f_, &stored_);)                                                       \
    CALL(sievelet_status name##_restore_from(name##_t *f_, sievelet_reader *read_, void *context_), \
         sievelet_stored_ stored_;                                                                 \
         sievelet_aim_source_(&stored_.source, read_, context_, SIEVELET_UNLIMITED_);              \
         return name##_read_(f_, &stored_);)

