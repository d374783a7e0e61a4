// A relay that repeats each packet once, however many copies it hears.
//
// Serial stands in for the radio, and each line is a packet. Open the Serial Monitor at 9600 baud, with
// "Newline", and send the same line twice. It comes back once. After ten seconds or so it is new again.

#include <sievelet.hpp>

// The last 200 packets, in 780 bytes. At most one new packet in 10,000 is taken for a copy. Each is
// remembered for ten seconds.
sievelet::TimedDedup<200, /* one in */ 10000, /* ms */ 10000> heard;

void setup()
{
    Serial.begin(9600);
    // Relays with different seeds do not drop the same packet by mistake. A radio's noise is a better
    // source than this open pin.
    heard.reset(analogRead(A0));
}

void loop()
{
    // With no packets, the filter still needs the time now and then, because millis() wraps.
    heard.advance(millis());
    if (!Serial.available()) return;

    char packet[64];
    const size_t length = Serial.readBytesUntil('\n', packet, sizeof packet);
    // The key must be the same in every copy. On a real radio, leave out a hop count. The manual
    // shows how to make a key from a sender and a sequence number, under "Arduino" in docs/c.md.
    if (length > 0 && heard.is_new(packet, length, millis())) {
        Serial.write(packet, length);
        Serial.println();
    }
}
