//! What all filters do alike, so that each filter's folder holds only what is its own.
//!
//! A filter is a public struct around an [`Inner`]. Its shape implements [`Design`], and whatever
//! it keeps outside its table implements [`State`].

mod design;
mod forward;
mod inner;
#[cfg(feature = "serde")]
pub(crate) mod serde;
mod wrapper;

pub(crate) use design::{Design, State, Stateless};
pub(crate) use forward::{
    forward_accessors, forward_common_calls, forward_constructors, forward_design, forward_serde,
    forward_shape, forward_shape_traits, forward_standard_traits, forward_with_buffer,
};
pub(crate) use inner::Inner;
pub(crate) use wrapper::Wrapper;
