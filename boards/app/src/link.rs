//! Requests and replies over the UART: from the receive interrupt, through a queue, to a program.

use core::cell::RefCell;
use core::convert::Infallible;

use critical_section::Mutex;
use embedded_io::{ErrorType, Write};
use heapless::Deque;
use protocol::{Losses, Program, Request, ToBoard, ToHost, frame};
use serde::Serialize;

use crate::Board;

/// Frames that the host may have in flight. The queue holds that many of the longest.
const CREDITS: u8 = 6;
/// Well under a second of hashing keys on the slowest board.
const STEPS_PER_PULSE: u32 = 1_024;

struct Inbox {
    bytes: Deque<u8, { CREDITS as usize * frame::MAX_BYTES }>,
    overruns: u32,
}

static INBOX: Mutex<RefCell<Inbox>> = Mutex::new(RefCell::new(Inbox {
    bytes: Deque::new(),
    overruns: 0,
}));

/// For the UART's interrupt handler.
pub fn received(byte: u8) {
    critical_section::with(|cs| {
        let mut inbox = INBOX.borrow_ref_mut(cs);
        if inbox.bytes.push_back(byte).is_err() {
            inbox.overruns = inbox.overruns.saturating_add(1);
        }
    });
}

/// The firmware's end of the link.
pub struct Link<W> {
    board: Board<W>,
    decoder: frame::Decoder,
    losses: Losses,
    steps: u32,
}

impl<W: Write> Link<W> {
    /// Tells the host that it may send.
    pub fn open(board: Board<W>) -> Self {
        let mut link = Self {
            board,
            decoder: frame::Decoder::default(),
            losses: Losses::default(),
            steps: 0,
        };
        link.send::<()>(&ToHost::Ready { credits: CREDITS });
        link
    }

    /// Answers requests for ever.
    pub fn serve<R: Request>(mut self, mut answer: impl FnMut(R) -> R::Reply) -> ! {
        loop {
            let request = self.next_request();
            self.reply::<R>(answer(request));
        }
    }

    /// Waits for a request, which the caller must then answer with [`Self::reply`].
    pub fn next_request<R: Request>(&mut self) -> R {
        loop {
            let byte = self.next_byte();
            match self.decoder.push(byte) {
                None => {}
                Some(Ok(ToBoard::Request(request))) => return request,
                Some(Ok(ToBoard::Losses)) => self.report_losses(),
                Some(Ok(ToBoard::Hello { token })) => self.greet(token, R::PROGRAM),
                Some(Err(error)) => self.skip(error),
            }
        }
    }

    pub fn reply<R: Request>(&mut self, reply: R::Reply) {
        self.send(&ToHost::Reply(reply));
    }

    /// Call it for each key of a long request, so that the host can tell work from a pulled cable.
    pub fn keep_alive(&mut self) {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(STEPS_PER_PULSE) {
            // If the UART has failed, the reply will log it.
            self.board.uart.write_all(&[frame::PULSE]).ok();
        }
    }

    fn next_byte(&mut self) -> u8 {
        loop {
            // Sleeping with interrupts masked leaves no gap in which a byte could come unnoticed.
            let byte = critical_section::with(|cs| {
                let byte = INBOX.borrow_ref_mut(cs).bytes.pop_front();
                if byte.is_none() {
                    (self.board.sleep)();
                }
                byte
            });
            if let Some(byte) = byte {
                return byte;
            }
        }
    }

    fn skip(&mut self, error: frame::Error) {
        let (count, kind) = match error {
            frame::Error::Damaged => (&mut self.losses.damaged, "damaged"),
            frame::Error::Overlong => (&mut self.losses.overlong, "over-long"),
        };
        *count = count.saturating_add(1);
        // A noisy line must not flood the log.
        if count.is_power_of_two() {
            defmt::warn!("{=str} frames skipped: {=u32}", kind, *count);
        }
        self.send::<()>(&ToHost::Skipped);
    }

    fn greet(&mut self, token: u32, program: Program) {
        // Plugging a cable in makes noise, which is no loss of the new host's.
        self.losses = Losses::default();
        critical_section::with(|cs| INBOX.borrow_ref_mut(cs).overruns = 0);
        self.send::<()>(&ToHost::Hello {
            token,
            program,
            credits: CREDITS,
        });
    }

    fn report_losses(&mut self) {
        self.losses.overruns = critical_section::with(|cs| INBOX.borrow_ref(cs).overruns);
        self.send::<()>(&ToHost::Losses(self.losses));
    }

    fn send<M: Serialize>(&mut self, message: &ToHost<M>) {
        let uart = &mut self.board.uart;
        if !frame::encode(message).is_ok_and(|frame| uart.write_all(&frame).is_ok()) {
            defmt::error!("cannot send a reply");
        }
    }
}

/// Makes a [`Write`] of a function that sends one byte, for a UART that has no such driver.
pub struct ByteWriter<F>(pub F);

impl<F> ErrorType for ByteWriter<F> {
    type Error = Infallible;
}

impl<F: FnMut(u8)> Write for ByteWriter<F> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        bytes.iter().copied().for_each(&mut self.0);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use protocol::relay::Request::{self, Reseed};

    use super::*;

    fn arrive(bytes: &[u8]) {
        bytes.iter().copied().for_each(received);
    }

    fn arrive_framed(message: ToBoard<Request>) {
        arrive(&frame::encode(&message).unwrap());
    }

    #[test]
    fn long_work_sends_pulses() {
        let mut sent = Vec::new();
        let mut link = Link::open(Board {
            uart: ByteWriter(|byte| sent.push(byte)),
            seed: 0,
            sleep: || {},
        });
        (0..3 * STEPS_PER_PULSE).for_each(|_| link.keep_alive());
        let ready = frame::encode(&ToHost::<()>::Ready { credits: CREDITS }).unwrap();
        assert_eq!(sent[ready.len()..], [frame::PULSE; 3]);
    }

    /// One test, since there is one queue.
    #[test]
    fn every_loss_is_counted_and_the_next_request_gets_through() {
        let mut sent = Vec::new();
        let mut link = Link::open(Board {
            uart: ByteWriter(|byte| sent.push(byte)),
            seed: 0,
            sleep: || panic!("waiting for a request that has already come"),
        });

        arrive(b"noise");
        arrive_framed(ToBoard::Request(Reseed(1)));
        assert_eq!(link.next_request::<Request>(), Reseed(1));

        arrive(&[7; CREDITS as usize * frame::MAX_BYTES + 5]);
        for _ in 0..frame::MAX_BYTES {
            link.next_byte();
        }
        arrive_framed(ToBoard::Losses);
        arrive_framed(ToBoard::Request(Reseed(2)));
        assert_eq!(link.next_request::<Request>(), Reseed(2));

        arrive_framed(ToBoard::Hello { token: 9 });
        arrive_framed(ToBoard::Losses);
        arrive_framed(ToBoard::Request(Reseed(3)));
        assert_eq!(link.next_request::<Request>(), Reseed(3));

        let mut decoder = frame::Decoder::default();
        let sent = sent.iter().filter_map(|&byte| decoder.push(byte));
        let losses = Losses {
            damaged: 1,
            overlong: 1,
            overruns: 5,
        };
        let expected: [ToHost<()>; 6] = [
            ToHost::Ready { credits: CREDITS },
            ToHost::Skipped,
            ToHost::Skipped,
            ToHost::Losses(losses),
            ToHost::Hello {
                token: 9,
                program: Program::Relay,
                credits: CREDITS,
            },
            ToHost::Losses(Losses::default()),
        ];
        assert_eq!(sent.collect::<Vec<_>>(), expected.map(Ok));
    }
}
