// Tells when a tag arrives, and when it has been silent for so long that it must have left.
//
// Serial stands in for the radio, and each line is the number of a tag that was heard. Open the Serial
// Monitor at 9600 baud, with "Newline", and send 7. Then wait for five seconds.

#include <sievelet.hpp>

const uint32_t SILENCE_MS = 5000;

// For each of up to 32 tags, how often it was heard. A record that expires goes without a word, so
// the horizon is longer than the silence, and the sketch removes each record itself.
sievelet::History<uint32_t, uint32_t, 32, 2 * SILENCE_MS> present;

void hear(uint32_t tag)
{
    // `entry` would push out a tag that is still here.
    auto record = present.try_entry(tag, millis());
    if (!record) {
        Serial.print(F("no room for "));
        Serial.println(tag);
        return;
    }
    if (record.is_new()) {
        Serial.print(tag);
        Serial.println(F(" arrived"));
    }
    record.set(record.get() + 1);
    record.renew();
}

void notice_departure()
{
    auto quietest = present.oldest(millis());
    if (!quietest || quietest.age() < SILENCE_MS) return;

    Serial.print(quietest.key());
    Serial.print(F(" left, times heard: "));
    Serial.println(quietest.get());
    quietest.remove();
}

void setup()
{
    Serial.begin(9600);
    // A seed that others cannot guess keeps them from choosing tags that are slow to find. A radio's
    // noise is a better source than this open pin.
    present.reset(analogRead(A0));
}

void loop()
{
    notice_departure();
    if (!Serial.available()) return;

    char line[16] = {};
    Serial.readBytesUntil('\n', line, sizeof line - 1);
    char *end;
    const uint32_t tag = strtoul(line, &end, 10);
    if (end != line) hear(tag);
}
