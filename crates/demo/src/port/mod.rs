//! A board on a serial port: its bytes, and what to say when they do not come.

pub mod flashing;
mod greeting;

use std::io::{self, BufReader, Read, Write};
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow, bail};
use protocol::frame;
use serialport::{ErrorKind, SerialPort};

/// The longest silence, unless the user says otherwise. Firmware sends pulses while it works.
pub const PATIENCE_SECONDS: u64 = 5;
/// Pulses prolong a wait by no more than this, since a loose wire can read as pulses too.
const LONGEST_WORK: Duration = Duration::from_secs(60);
/// How often a wait looks at the clock.
const POLL: Duration = Duration::from_millis(100);

/// An open port, locked against other programs.
pub struct Port {
    device: String,
    serial: BufReader<Box<dyn SerialPort>>,
    patience: Duration,
}

impl Port {
    /// Opens `device`. A board that is silent for `patience` counts as gone.
    pub fn open(device: &str, patience: Duration) -> Result<Self> {
        // Some USB adapters pass nothing on until DTR is set.
        let settings = serialport::new(device, protocol::BAUD).dtr_on_open(true);
        let serial = settings.timeout(POLL).open();
        Ok(Self {
            device: device.to_owned(),
            serial: BufReader::new(serial.map_err(|error| cannot_open(device, &error))?),
            patience,
        })
    }

    /// Sends bytes to the board's UART.
    pub fn send(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.serial.get_mut().write_all(bytes);
        written.map_err(|error| self.lost(&error))
    }

    /// Gives the UART's bytes to `parse` until it has a result.
    pub fn receive<T>(&mut self, mut parse: impl FnMut(u8) -> Option<T>) -> Result<T> {
        let mut deadline = Instant::now() + self.patience;
        let latest = deadline + LONGEST_WORK;
        while let Some(byte) = self.byte_before(deadline)? {
            if let Some(result) = parse(byte) {
                return Ok(result);
            }
            if byte == frame::PULSE {
                deadline = latest.min(Instant::now() + self.patience);
            }
        }
        bail!(
            "the board on {} stopped answering for {:?}: check its cable and its power",
            self.device,
            self.patience
        )
    }

    fn byte_before(&mut self, deadline: Instant) -> Result<Option<u8>> {
        use io::ErrorKind::{Interrupted, TimedOut};
        let mut byte = [0];
        while Instant::now() < deadline {
            match self.serial.read(&mut byte) {
                Ok(0) => return Err(self.lost(&io::ErrorKind::UnexpectedEof.into())),
                Ok(_) => return Ok(Some(byte[0])),
                Err(error) if matches!(error.kind(), TimedOut | Interrupted) => {}
                Err(error) => return Err(self.lost(&error)),
            }
        }
        Ok(None)
    }

    fn lost(&self, error: &io::Error) -> Error {
        anyhow!("lost {} ({error}): check its cable", self.device)
    }
}

fn cannot_open(device: &str, error: &serialport::Error) -> Error {
    match error.kind() {
        ErrorKind::Io(io::ErrorKind::NotFound) => {
            anyhow!("there is no port {device}; {}", ports_found())
        }
        ErrorKind::Io(io::ErrorKind::PermissionDenied) => anyhow!(
            "no permission to open {device}: on Linux, join the group that owns it, often dialout"
        ),
        // Windows reports a missing port and a busy one alike.
        ErrorKind::NoDevice if cfg!(windows) => {
            anyhow!("{device} is missing or busy ({error}); {}", ports_found())
        }
        ErrorKind::NoDevice => {
            anyhow!("{device} is busy: close the program that has it open, such as a terminal")
        }
        _ => anyhow!("cannot open {device} as a serial port: {error}"),
    }
}

fn ports_found() -> String {
    let ports = serialport::available_ports().unwrap_or_default();
    let mut names: Vec<_> = ports.into_iter().map(|port| port.port_name).collect();
    names.sort();
    if names.is_empty() {
        return "no ports were found, so check the cable".to_owned();
    }
    format!("ports found: {}", names.join(", "))
}
