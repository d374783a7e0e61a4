//! The host's end of the link to a program, which sends against the firmware's credits.

use std::marker::PhantomData;

use anyhow::{Result, anyhow, bail, ensure};
use emulator::Emulator;
use protocol::{Losses, Packet, Request, ToBoard, ToHost, frame};
use serde_json::json;
use sievelet_cli::reading::trace::Record;

use crate::port::Port;

/// Where the firmware runs.
enum Peer {
    Emulator(Box<Emulator>),
    Port(Port),
}

/// A link to firmware that takes requests of type `R`.
pub struct Link<R> {
    peer: Peer,
    credits: usize,
    request: PhantomData<R>,
}

impl<R: Request> Link<R> {
    /// Waits for the firmware to say that it is ready.
    pub fn open(emulator: Emulator) -> Result<Self> {
        let mut link = Self {
            peer: Peer::Emulator(Box::new(emulator)),
            credits: 0,
            request: PhantomData,
        };
        link.await_ready()?;
        Ok(link)
    }

    /// Greets a board that is already running, and checks that it has the right image.
    pub fn over_port(mut port: Port) -> Result<Self> {
        let credits = port.greet(R::PROGRAM)?.into();
        ensure!(credits > 0, "the firmware gave no credits");
        Ok(Self {
            peer: Peer::Port(port),
            credits,
            request: PhantomData,
        })
    }

    /// The emulator's controls, which a board on a port lacks.
    pub fn emulator(&mut self) -> Result<&mut Emulator> {
        match &mut self.peer {
            Peer::Emulator(emulator) => Ok(emulator),
            Peer::Port(_) => bail!("a board on a port has no emulator to control"),
        }
    }

    /// Switches an emulated board off, and returns its log. A port carries no log.
    pub fn close(self) -> Result<Vec<String>> {
        match self.peer {
            Peer::Emulator(emulator) => emulator.stop(),
            Peer::Port(_) => Ok(Vec::new()),
        }
    }

    /// Presses the reset button, and waits for the firmware to come back.
    pub fn reset(&mut self) -> Result<()> {
        self.emulator()?.monitor("system_reset", json!({}))?;
        self.await_ready()
    }

    /// One request and its reply.
    pub fn ask(&mut self, request: R) -> Result<R::Reply> {
        self.send(&ToBoard::Request(request))?;
        self.reply()
    }

    /// Many requests, as fast as the credits allow. `read` turns each reply into a result.
    pub fn ask_all<T>(
        &mut self,
        requests: impl IntoIterator<Item = R>,
        mut read: impl FnMut(R::Reply) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut results = Vec::new();
        let mut sent = 0;
        for request in requests {
            if sent - results.len() == self.credits {
                results.push(read(self.reply()?)?);
            }
            self.send(&ToBoard::Request(request))?;
            sent += 1;
        }
        while results.len() < sent {
            results.push(read(self.reply()?)?);
        }
        Ok(results)
    }

    /// What the firmware has skipped and lost.
    pub fn losses(&mut self) -> Result<Losses> {
        self.send(&ToBoard::Losses)?;
        match self.receive()? {
            ToHost::Losses(losses) => Ok(losses),
            other => unexpected(other),
        }
    }

    /// Sends one frame, whatever the credits.
    pub fn send(&mut self, message: &ToBoard<R>) -> Result<()> {
        let bytes = encode(message)?;
        match &mut self.peer {
            Peer::Emulator(emulator) => emulator.send(&bytes),
            Peer::Port(port) => port.send(&bytes),
        }
    }

    /// The next frame from the firmware.
    pub fn receive(&mut self) -> Result<ToHost<R::Reply>> {
        let mut decoder = frame::Decoder::default();
        let parse = |byte| decoder.push(byte);
        let frame = match &mut self.peer {
            Peer::Emulator(emulator) => emulator.receive(parse)?,
            Peer::Port(port) => port.receive(parse)?,
        };
        frame.map_err(|error| match self.peer {
            Peer::Emulator(_) => anyhow!("the firmware sent a bad frame: {error:?}"),
            Peer::Port(_) => anyhow!("a frame from the board was damaged: check its cable"),
        })
    }

    fn reply(&mut self) -> Result<R::Reply> {
        match self.receive()? {
            ToHost::Reply(reply) => Ok(reply),
            ToHost::Ready { .. } => bail!("the board restarted in the middle of the run"),
            ToHost::Skipped => bail!(
                "the board could not read a request: check its cable, and that its image is \
                 of this version"
            ),
            other => unexpected(other),
        }
    }

    fn await_ready(&mut self) -> Result<()> {
        self.credits = match self.receive()? {
            ToHost::Ready { credits } if credits > 0 => credits.into(),
            other => return unexpected(other),
        };
        Ok(())
    }
}

/// A trace's record as the firmware hears it.
pub(crate) fn packet(record: &Record) -> Packet {
    Packet {
        source: record.source,
        sequence: record.sequence,
    }
}

/// The bytes of a frame to the firmware.
pub fn encode<R: Request>(message: &ToBoard<R>) -> Result<Vec<u8>> {
    let frame = frame::encode(message).map_err(|error| anyhow!("no frame: {error:?}"))?;
    Ok(frame.to_vec())
}

/// The error for a reply that does not answer the request.
pub fn unexpected<T>(reply: impl std::fmt::Debug) -> Result<T> {
    bail!("the firmware answered {reply:?}")
}
