//! embedded-hal's `I2c` on the second shield's bus, whose two lines software must drive.

use embedded_hal::i2c::{ErrorKind, ErrorType, I2c, NoAcknowledgeSource, Operation};
use runtime::Register;

// SAFETY: the SBCon controller lies here, and only drives two pins.
const RAISE_OR_READ: Register = unsafe { Register::at(0x4002_A000) };
// SAFETY: as above.
const LOWER: Register = unsafe { Register::at(0x4002_A004) };
const SCL: u32 = 1 << 0;
const SDA: u32 = 1 << 1;

// SAFETY: GPIO1's ALTFUNCSET, which only hands pins to peripherals. A zero bit changes nothing.
const GPIO1_ALTERNATE: Register = unsafe { Register::at(0x4001_1018) };
// SAFETY: as above, for GPIO2.
const GPIO2_ALTERNATE: Register = unsafe { Register::at(0x4001_2018) };
/// EXP31, on GPIO1.
const SCL_PIN: u32 = 1 << 15;
/// EXP41, on GPIO2.
const SDA_PIN: u32 = 1 << 9;

/// A byte and its acknowledgement.
const CLOCKS_TO_FREE_THE_BUS: u32 = 9;

/// At least half a clock period at 100 kHz. Emulated devices need no time.
const SETTLE_CYCLES: u32 = if cfg!(feature = "hardware") {
    crate::CORE_HZ / 200_000
} else {
    0
};

/// The bus's only controller. It does not support clock stretching.
pub struct BitBangedI2c(());

impl BitBangedI2c {
    /// Connects the controller to the shield's pins, which are plain GPIO after a reset.
    pub fn connect() -> Self {
        // Released first, so that the devices see an idle bus.
        drive(SCL | SDA, true);
        GPIO1_ALTERNATE.write(SCL_PIN);
        GPIO2_ALTERNATE.write(SDA_PIN);
        Self(())
    }
}

impl ErrorType for BitBangedI2c {
    type Error = ErrorKind;
}

impl I2c for BitBangedI2c {
    fn transaction(&mut self, address: u8, steps: &mut [Operation<'_>]) -> Result<(), ErrorKind> {
        if !free_the_bus() {
            return Err(ErrorKind::Bus);
        }
        let outcome = exchange(address, steps);
        stop();
        outcome.map_err(ErrorKind::NoAcknowledge)
    }
}

/// A device that our reset caught in mid-byte still holds SDA low, which would pass for an
/// acknowledgement. Clocks it on, and returns whether the line is free.
fn free_the_bus() -> bool {
    drive(SDA, true);
    sda_is_high() || (0..CLOCKS_TO_FREE_THE_BUS).any(|_| pulse_finds_sda_high())
}

/// Leaves SCL high, so that the device cannot put out another bit before the start condition.
fn pulse_finds_sda_high() -> bool {
    drive(SCL, false);
    drive(SCL, true);
    sda_is_high()
}

fn exchange(address: u8, steps: &mut [Operation<'_>]) -> Result<(), NoAcknowledgeSource> {
    let is_read = |step: &Operation<'_>| matches!(step, Operation::Read(_));
    // Neighbouring steps in one direction share a start condition.
    for run in steps.chunk_by_mut(|a, b| is_read(a) == is_read(b)) {
        start();
        if !write_byte(address << 1 | u8::from(is_read(&run[0]))) {
            return Err(NoAcknowledgeSource::Address);
        }
        let last_step = run.len() - 1;
        for (index, step) in run.iter_mut().enumerate() {
            match step {
                Operation::Read(bytes) => read_bytes(bytes, index < last_step),
                Operation::Write(bytes) if bytes.iter().copied().all(write_byte) => {}
                Operation::Write(_) => return Err(NoAcknowledgeSource::Data),
            }
        }
    }
    Ok(())
}

/// Returns whether the device acknowledged.
fn write_byte(byte: u8) -> bool {
    for bit in (0..8).rev() {
        clock_bit(byte >> bit & 1 == 1);
    }
    !clock_bit(true)
}

fn read_bytes(bytes: &mut [u8], more_follow: bool) {
    let length = bytes.len();
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = (0..8).fold(0, |high, _| high << 1 | u8::from(clock_bit(true)));
        // Withholding the acknowledgement tells the device to stop.
        clock_bit(index + 1 == length && !more_follow);
    }
}

/// Sends a bit and returns the line's level. Sending a one leaves the line to the device.
fn clock_bit(bit: bool) -> bool {
    drive(SDA, bit);
    drive(SCL, true);
    let level = sda_is_high();
    drive(SCL, false);
    level
}

fn start() {
    drive(SDA, true);
    drive(SCL, true);
    drive(SDA, false);
    drive(SCL, false);
}

fn stop() {
    drive(SDA, false);
    drive(SCL, true);
    drive(SDA, true);
}

fn sda_is_high() -> bool {
    RAISE_OR_READ.read() & SDA != 0
}

fn drive(line: u32, high: bool) {
    if high { RAISE_OR_READ } else { LOWER }.write(line);
    cortex_m::asm::delay(SETTLE_CYCLES);
}
