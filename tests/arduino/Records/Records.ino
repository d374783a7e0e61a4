// Makes random calls where an `int` has 16 bits, and prints the answers and the snapshots.
// tests/sketches/records.rs makes the same calls in Rust.

#include <avr/eeprom.h>
#include <avr/sleep.h>
#include <sievelet.hpp>

const uint32_t SEED = 0x9E3779B9;
const int CALLS = 400;

sievelet::History<uint32_t, uint16_t, 12, 100000> history;
sievelet::Sequences<uint16_t, uint16_t, 6, 100000> sequences;
sievelet::ReplayGuard<uint16_t, uint64_t, 6> guard;

uint32_t state = 1;
// The clock wraps during the run.
uint32_t now = 0xFFF00000;

uint32_t below(uint32_t bound)
{
    state = state * 1664525 + 1013904223;
    return (state >> 8) % bound;
}

void call_each(uint32_t call)
{
    now += below(9000);
    auto entry = history.entry(below(20) * 0x01010101, now);
    entry.set(entry.get() + 1);
    Serial.print(entry.get());
    Serial.print(' ');
    Serial.print(entry.age());
    if (below(2) == 0) entry.renew();

    const uint16_t sender = 0xFFF0 + below(7);
    const uint32_t counter = call / 4 + below(40);
    // These counters pass 2^16 and 2^32.
    const sievelet::Verdict verdict = sequences.observe(sender, 0xFFC0 + counter, now);
    Serial.print(verdict == sievelet::Verdict::New ? F(" New ") : F(" Duplicate "));
    switch (guard.accept(sender, 0xFFFFFFC0ULL + counter)) {
    case sievelet::Refusal::Accepted: Serial.println(F("Accepted")); break;
    case sievelet::Refusal::Seen: Serial.println(F("Seen")); break;
    case sievelet::Refusal::TooOld: Serial.println(F("TooOld")); break;
    case sievelet::Refusal::Full: Serial.println(F("Full")); break;
    }
}

uint8_t *cell(uint32_t offset) { return reinterpret_cast<uint8_t *>(static_cast<size_t>(offset)); }

bool write_eeprom(uint32_t offset, const void *bytes, size_t length)
{
    eeprom_update_block(bytes, cell(offset), length);
    return true;
}

bool read_eeprom(uint32_t offset, void *bytes, size_t length)
{
    eeprom_read_block(bytes, cell(offset), length);
    return true;
}

void flip_a_bit(uint32_t offset) { eeprom_update_byte(cell(offset), eeprom_read_byte(cell(offset)) ^ 1); }

template <class Filter> void save_and_restore(Filter &filter)
{
    if (filter.save_to(write_eeprom) == SIEVELET_OK) Serial.println(F("saved"));
    for (size_t offset = 0; offset < filter.snapshot_bytes(); offset += 4)
        Serial.println(eeprom_read_dword(reinterpret_cast<const uint32_t *>(offset)));
    filter.reset(0);

    flip_a_bit(filter.snapshot_bytes() / 2);
    if (filter.restore_from(read_eeprom) == SIEVELET_BAD_CHECKSUM) Serial.println(F("damaged"));
    flip_a_bit(filter.snapshot_bytes() / 2);
    if (filter.restore_from(read_eeprom) == SIEVELET_OK) Serial.println(F("restored"));
}

void setup()
{
    Serial.begin(1000000);
    history.reset(SEED);
    sequences.reset(SEED);
    guard.reset(SEED);
    for (int call = 0; call < CALLS; call++) {
        call_each(call);
        if (call != CALLS / 2) continue;
        save_and_restore(history);
        save_and_restore(sequences);
        save_and_restore(guard);
    }
    Serial.flush();
}

// A sleep that nothing can end stops the emulator.
void loop()
{
    noInterrupts();
    sleep_mode();
}
