//! The LED and the button of each board.

use embassy_nrf::gpio::{Input, Output};
use embassy_time::{Duration, Ticker};

/// Reading the button this seldom also hides its bouncing.
const BUTTON_PERIOD: Duration = Duration::from_millis(25);

/// LED 1 and button 1.
#[cfg(feature = "nrf52840-dk")]
macro_rules! pins {
    ($chip:ident) => {
        ($chip.P0_13, $chip.P0_11)
    };
}

/// The top left LED, and button A. That LED's row must be high, and its column is the pin here.
#[cfg(feature = "microbit-v2")]
macro_rules! pins {
    ($chip:ident) => {{
        use embassy_nrf::gpio::{Level, Output, OutputDrive};
        Output::new($chip.P0_21, Level::High, OutputDrive::Standard).persist();
        ($chip.P0_28, $chip.P0_14)
    }};
}
pub(crate) use pins;

pub struct Panel {
    pub led: Output<'static>,
    button: Input<'static>,
    ticker: Ticker,
    was_down: bool,
}

impl Panel {
    pub fn new(led: Output<'static>, button: Input<'static>) -> Self {
        Self {
            led,
            button,
            ticker: Ticker::every(BUTTON_PERIOD),
            was_down: true,
        }
    }

    pub async fn press(&mut self) {
        loop {
            self.ticker.next().await;
            let was_down = core::mem::replace(&mut self.was_down, self.button.is_low());
            if self.was_down && !was_down {
                return;
            }
        }
    }
}
