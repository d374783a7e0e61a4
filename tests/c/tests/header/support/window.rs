//! The numbers of a window, as C declares them and as Rust sizes them.

use sievelet::dedup;
use sievelet::raw::Layout;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Accuracy {
    OneIn(u32),
    ExactU32,
    ExactU64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub last: u32,
    pub accuracy: Accuracy,
    pub within: Option<u32>,
    /// `None` leaves it out of the declaration.
    bucket_size: Option<u32>,
}

pub const fn untimed(last: u32, accuracy: Accuracy) -> Window {
    Window {
        last,
        accuracy,
        within: None,
        bucket_size: None,
    }
}

pub const fn timed(last: u32, accuracy: Accuracy, within: u32) -> Window {
    Window {
        last,
        accuracy,
        within: Some(within),
        bucket_size: None,
    }
}

impl Window {
    pub const fn with_bucket_size(self, size: u32) -> Self {
        Self {
            bucket_size: Some(size),
            ..self
        }
    }

    pub fn declaration(&self, name: &str) -> String {
        let (suffix, one_in) = match self.accuracy {
            Accuracy::OneIn(one_in) => ("", format!(", {one_in}")),
            Accuracy::ExactU32 => ("_EXACT_U32", String::new()),
            Accuracy::ExactU64 => ("_EXACT_U64", String::new()),
        };
        let (prefix, within) = match self.within {
            Some(within) => ("TIMED_", format!(", {within}")),
            None => ("", String::new()),
        };
        let last = self.last;
        let size = self
            .bucket_size
            .map_or(String::new(), |size| format!(", {size}"));
        format!("SIEVELET_{prefix}DEDUP{suffix}({name}, {last}{one_in}{within}{size});\n")
    }

    pub fn untimed_shape(&self) -> dedup::Shape {
        let last = self.last as usize;
        let shape = match self.accuracy {
            Accuracy::OneIn(one_in) => dedup::Shape::with_bucket_size(
                last,
                1.0 / f64::from(one_in),
                self.bucket_size.unwrap_or(4),
            ),
            Accuracy::ExactU32 => dedup::Shape::exact::<u32>(last),
            Accuracy::ExactU64 => dedup::Shape::exact::<u64>(last),
        };
        shape.unwrap()
    }

    pub fn layout(&self) -> Layout {
        match self.within {
            Some(within) => self.untimed_shape().within(within).unwrap().into(),
            None => self.untimed_shape().into(),
        }
    }

    /// The size of the type that the Rust macro gives.
    pub fn ram_bytes(&self) -> usize {
        match self.within {
            Some(within) => self.untimed_shape().within(within).unwrap().ram_bytes(),
            None => self.untimed_shape().ram_bytes(),
        }
    }
}
