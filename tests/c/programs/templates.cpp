/* Uses every method of sievelet.hpp, as a member and inside another template. It exits with 0 if they
 * work. The answers themselves are held to Rust's through the C calls, which these pass on to. */

#include "sievelet.hpp"

#define REQUIRE(condition) if (!(condition)) return __LINE__

namespace {

using sievelet::Refusal;
using sievelet::Verdict;

struct Packet {
    uint32_t sender, id;
};

struct Route {
    uint8_t hops;
    uint16_t next_hop;
};

/* Under -Wshadow, the templates' own names must not clash with these. */
uint32_t now, seed, key;
uint8_t file[4096];

bool write_file(uint32_t offset, const void *bytes, size_t length)
{
    __builtin_memcpy(file + offset, bytes, length);
    return true;
}

template <class Filter> int survives_a_reboot(const Filter &filter)
{
    Filter from_pieces, from_buffer;
    uint8_t saved[Filter::snapshot_bytes()];
    REQUIRE(filter.save(saved, sizeof saved) == SIEVELET_OK && filter.save_to(write_file) == SIEVELET_OK);
    REQUIRE(__builtin_memcmp(saved, file, sizeof saved) == 0);
    REQUIRE(from_buffer.restore(saved, sizeof saved) == SIEVELET_OK);
    REQUIRE(from_pieces.restore_from([&saved](uint32_t offset, void *bytes, size_t length) {
        __builtin_memcpy(bytes, saved + offset, length);
        return true;
    }) == SIEVELET_OK);
    REQUIRE(filter.len() > 0 && from_pieces.len() == filter.len() && from_buffer.len() == filter.len());
    from_buffer.clear();
    REQUIRE(from_buffer.len() == 0);
    return 0;
}

template <int Last> class Relay {
  public:
    bool hear(uint32_t id) { return heard.is_new(id, now); }
    bool has_heard(uint32_t id, uint32_t when) const { return heard.contains(id, when); }
    sievelet::TimedDedup<2 * Last, 100000, 9000> heard;
};

template <class Window, class... Now> int window_works(Now... when)
{
    Window window;
    const Window &shared = window;
    const uint16_t narrow = 7;
    window.reset(seed);
    REQUIRE(window.is_new(7, when...) && !window.is_new(narrow, when...) && window.contains(7u, when...));
    REQUIRE(shared.contains(7, when...) && window.is_new(8, when...) && window.forget(7, when...));
    REQUIRE(!shared.contains(7, when...) && window.refused() == 0);
    return survives_a_reboot(window);
}

int windows()
{
    Relay<50> relay;
    const uint64_t wide = 7;
    REQUIRE(relay.hear(7) && relay.has_heard(7, 9000) && !relay.has_heard(7, 20000));
    /* Asking about a later time has not moved the clock. */
    REQUIRE(!relay.hear(7) && relay.heard.is_new(wide, now));
    REQUIRE(!relay.heard.is_new("\7\0\0", 4, now) && relay.heard.forget("\7\0\0", 4, now));
    relay.heard.advance(100);
    relay.heard.resume(20000);
    REQUIRE(!relay.heard.contains(wide, now) && relay.heard.pushed_out() == 0);
    return window_works<sievelet::Dedup<100, 1000>>() + window_works<sievelet::Dedup<100, 1000, 1>>()
        + window_works<sievelet::TimedDedup<9, 1000, 9, 2>>(now) + window_works<sievelet::DedupExactU32<5>>()
        + window_works<sievelet::DedupExactU64<5>>() + window_works<sievelet::TimedDedup<9, 1000, 9>>(now)
        + window_works<sievelet::TimedDedupExactU32<5, 9>>(now) + window_works<sievelet::TimedDedupExactU64<5, 9>>(now);
}

template <class History, class... Now> int history_works(History &history, Now... when)
{
    const History &shared = history;
    Route found = {0, 0};
    typename History::Entry record = history.entry({7, 1}, when...);
    REQUIRE(record && record.is_new() && record.key().sender == 7);
    record.set({3, 9});
    record.update([](Route &route) { route.hops++; });
    REQUIRE(history.try_entry({7, 2}, when...).is_new() && !history.try_entry({7, 3}, when...));
    REQUIRE(history.oldest(when...).get().hops == 4 && history.newest(when...).older().key().id == 1);
    history.find({7, 1}, when...).renew();
    REQUIRE(history.oldest(when...).newer().key().id == 1 && history.entry({7, 3}, when...).is_new());
    REQUIRE(history.pushed_out() == 1 && history.capacity() == 2 && !history.contains({7, 2}, when...));
    REQUIRE(shared.contains({7, 3}, when...) && shared.get({7, 1}, &found, when...) && found.next_hop == 9);
    REQUIRE(history.remove({7, 3}, &found, when...) && found.next_hop == 0 && !history.remove({7, 3}, when...));
    history.entry({7, 4}, when...).remove();
    REQUIRE(history.len() == 1 && history.get({7, 1}, &found, when...) && shared.peek({7, 1}, nullptr, when...));
    return 0;
}

int histories()
{
    sievelet::History<Packet, Route, 2> untimed;
    sievelet::History<Packet, Route, 2, 9000> timed;
    sievelet::HistoryInBuffer<Packet, Route, 300> lent;
    sievelet::HistoryInBuffer<Packet, Route, 2, 9000> timed_lent;
    uint32_t first[decltype(lent)::buffer_bytes(2) / 4], second[decltype(timed_lent)::buffer_bytes(2) / 4];
    static_assert(sizeof(sievelet::History<uint32_t, sievelet::Nothing, 10>) == 24 + 10 * 8, "no value takes no bytes");
    REQUIRE(lent.init(first, sizeof first, 2) == SIEVELET_OK && timed_lent.init(second, sizeof second, 2) == SIEVELET_OK);
    if (int line = history_works(untimed) + history_works(timed, now) + history_works(lent) + history_works(timed_lent, now))
        return line;
    const auto &shared = untimed;
    REQUIRE(shared.find({7, 1}).get().hops == 4 && shared.newest() && shared.oldest() && timed.find({7, 1}, 50).age() == 50);
    REQUIRE(lent.snapshot_size() == untimed.snapshot_bytes());
    return survives_a_reboot(untimed) + survives_a_reboot(timed);
}

int senders()
{
    sievelet::Changes<uint16_t, bool, 8, 100> doors;
    sievelet::Sequences<uint16_t, uint16_t, 8, 100, 12> frames;
    sievelet::ReplayGuard<uint16_t, uint32_t, 1> guard;
    REQUIRE(doors.observe(7, true, now) == Verdict::New && doors.observe(7, true, now) == Verdict::Duplicate);
    REQUIRE(doors.newest(now).get() && !doors.forget(8, now));
    REQUIRE(frames.observe(7, 5, now) == Verdict::New && frames.observe(7, 4096 + 5, now) == Verdict::Duplicate);
    REQUIRE(guard.accept(7, 50) == Refusal::Accepted && guard.check(7, 50) == Refusal::Seen && !frames.forget(8, now));
    REQUIRE(guard.check(7, 18) == Refusal::TooOld && guard.accept(8, 1) == Refusal::Full && guard.newest().key() == 7);
    if (int line = survives_a_reboot(doors) + survives_a_reboot(frames) + survives_a_reboot(guard)) return line;
    REQUIRE(guard.forget(7) && !guard.is_shut());
    guard.shut();
    REQUIRE(guard.is_shut() && guard.accept(7, 51) == Refusal::Full);
    return 0;
}

int sets()
{
    sievelet::Set set;
    const uint64_t wide = key;
    REQUIRE(set.open_bloom(file, sizeof file, SIEVELET_KEY_ANY) == SIEVELET_OTHER_KIND);
    REQUIRE(set.open_blocked_bloom(file, sizeof file, SIEVELET_KEY_ANY) == SIEVELET_OTHER_KIND);
    REQUIRE(set.open_cuckoo(file, sizeof file, SIEVELET_KEY_ANY) == SIEVELET_OTHER_KIND);
    REQUIRE(set.open_xor(file, sizeof file, SIEVELET_KEY_ANY) == SIEVELET_OTHER_KIND);
    REQUIRE(!set.contains(key) && !set.contains(wide) && !set.contains("key", 3));
    return 0;
}

} // namespace

int main()
{
    int line = windows();
    if (line == 0) line = histories();
    if (line == 0) line = senders();
    return line != 0 ? line : sets();
}
