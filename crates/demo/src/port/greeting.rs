//! Finds out what runs on a board that may have booted long ago, or served another host.

use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow, ensure};
use protocol::{Program, ToBoard, ToHost, frame};

use super::Port;

/// A board that is still booting misses a greeting, so it is repeated.
const REPEAT_AFTER: Duration = Duration::from_millis(500);

/// What came in place of an answer. A later one says more about the board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Heard {
    Nothing,
    Pulses,
    Noise,
    Refusal,
}

impl Port {
    /// Checks that the board runs `wanted`, and returns its credits.
    pub fn greet(&mut self, wanted: Program) -> Result<u8> {
        let deadline = Instant::now() + self.patience;
        let mut decoder = frame::Decoder::default();
        let mut heard = Heard::Nothing;
        while Instant::now() < deadline {
            // The board answers in order, so nothing stale follows the answer to the latest token.
            let sent = fastrand::u32(..);
            let hello = frame::encode(&ToBoard::<()>::Hello { token: sent });
            self.send(&hello.expect("a greeting fits a frame"))?;
            let repeat_at = Instant::now() + REPEAT_AFTER;
            while let Some(byte) = self.byte_before(repeat_at)? {
                heard = heard.max(match decoder.push::<ToHost<()>>(byte) {
                    Some(Ok(ToHost::Hello {
                        token,
                        program,
                        credits,
                    })) if token == sent => {
                        self.check_program(program, wanted)?;
                        return Ok(credits);
                    }
                    Some(Ok(ToHost::Skipped)) => Heard::Refusal,
                    _ if byte == frame::PULSE => Heard::Pulses,
                    _ => Heard::Noise,
                });
            }
        }
        Err(self.no_answer(heard))
    }

    fn check_program(&self, found: Program, wanted: Program) -> Result<()> {
        let name = |program| format!("{program:?}").to_lowercase();
        ensure!(
            found == wanted,
            "the board on {} runs the {} image, and this scenario needs {}: flash it as shown above",
            self.device,
            name(found),
            name(wanted),
        );
        Ok(())
    }

    fn no_answer(&self, heard: Heard) -> Error {
        let (device, patience) = (&self.device, self.patience);
        match heard {
            Heard::Nothing => anyhow!(
                "the board on {device} said nothing within {patience:?}: check the port and the \
                 wires, and flash it as shown above, with the hardware feature"
            ),
            Heard::Pulses => anyhow!(
                "the board on {device} is still working for an earlier run, or a wire is loose: \
                 reset it and try again"
            ),
            Heard::Noise => anyhow!(
                "the board on {device} sends bytes that are no answer, so it runs other firmware \
                 or not at {} baud: flash it as shown above",
                protocol::BAUD
            ),
            Heard::Refusal => anyhow!(
                "the board on {device} does not know the greeting, so its image is of another \
                 version: flash it as shown above"
            ),
        }
    }
}
