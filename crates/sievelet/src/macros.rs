//! The macros that size a filter at compile time. Each only names a type.

/// Lets a macro take a number of any type. One that does not fit stays out of range, and is refused.
#[doc(hidden)]
#[macro_export]
macro_rules! __count {
    ($count:expr) => {{
        let count = $count as f64;
        ::core::assert!(
            count % 1.0 == 0.0,
            "keys, bytes and ticks must be whole numbers"
        );
        count as u32 as _
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __inline {
    ($shape:expr) => {
        $crate::Inline<
            {
                match $shape {
                    ::core::result::Result::Ok(shape) => shape.table_bytes(),
                    ::core::result::Result::Err(error) => ::core::panic!("{}", error.message()),
                }
            },
            {
                match $shape {
                    ::core::result::Result::Ok(shape) => shape.__code(),
                    ::core::result::Result::Err(_) => 0,
                }
            },
        >
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __set {
    ($module:ident, keys: $keys:expr, rate: $rate:expr $(,)?) => {
        $crate::__inline!($crate::$module::Shape::with_rate(
            $crate::__count!($keys),
            $rate
        ))
    };
    ($module:ident, bytes: $bytes:expr, keys: $keys:expr $(,)?) => {
        $crate::__inline!($crate::$module::Shape::with_budget(
            $crate::__count!($bytes),
            $crate::__count!($keys),
        ))
    };
    ($module:ident, $($other:tt)*) => {
        ::core::compile_error!("write `keys: N, rate: R` or `bytes: B, keys: N`")
    };
}

/// The type of a [`Bloom`](struct@crate::Bloom) filter, from keys and a rate or from a byte budget.
///
/// ```
/// use sievelet::Bloom;
///
/// type Orders = Bloom![keys: 1_000_000, rate: 0.01];
/// type Small = Bloom![bytes: 512, keys: 400];
///
/// assert!(size_of::<Orders>() <= 1_200_000);
/// assert!(size_of::<Small>() <= 512 && Small::RATE < 0.008);
/// ```
#[macro_export]
macro_rules! Bloom {
    ($($size:tt)*) => { $crate::Bloom<$crate::__set!(bloom, $($size)*)> };
}

/// The type of a [`BlockedBloom`](struct@crate::BlockedBloom) filter, from keys and a rate or from
/// a byte budget.
///
/// ```
/// use sievelet::BlockedBloom;
///
/// type Quick = BlockedBloom![keys: 1_000, rate: 0.01];
/// type Small = BlockedBloom![bytes: 512, keys: 400];
///
/// assert!(size_of::<Quick>() <= 1_300 && size_of::<Small>() <= 512);
/// ```
#[macro_export]
macro_rules! BlockedBloom {
    ($($size:tt)*) => { $crate::BlockedBloom<$crate::__set!(blocked_bloom, $($size)*)> };
}

/// The type of a [`CountingBloom`](struct@crate::CountingBloom) filter, from keys and a rate or
/// from a byte budget.
///
/// ```
/// use sievelet::CountingBloom;
///
/// type Leases = CountingBloom![keys: 1_000, rate: 0.01];
/// type Small = CountingBloom![bytes: 512, keys: 100];
///
/// assert!(size_of::<Leases>() <= 4_850 && size_of::<Small>() <= 512);
/// ```
#[macro_export]
macro_rules! CountingBloom {
    ($($size:tt)*) => { $crate::CountingBloom<$crate::__set!(counting_bloom, $($size)*)> };
}

/// The type of a [`Cuckoo`](struct@crate::Cuckoo) filter, from keys and a rate, a fingerprint width
/// or a byte budget. `bucket_size` and `relocations` may follow: see [`Tuning`](crate::cuckoo::Tuning).
///
/// ```
/// use sievelet::Cuckoo;
///
/// type Peers = Cuckoo![keys: 1_000, rate: 0.001];
/// type Small = Cuckoo![bytes: 512, keys: 200];
/// type Prompt = Cuckoo![keys: 1_000, fingerprint: 16, bucket_size: 8, relocations: 32];
///
/// assert!(size_of::<Peers>() <= 1_900 && size_of::<Small>() <= 512);
/// assert_eq!(Prompt::SHAPE.relocations(), 32);
/// ```
#[macro_export]
macro_rules! Cuckoo {
    (@tuned $($option:ident: $value:expr,)*; $($size:tt)*) => {
        $crate::Cuckoo<$crate::__inline!(
            $crate::cuckoo::Tuning::new()$(.$option($crate::__count!($value)))*.$($size)*
        )>
    };
    (keys: $keys:expr, rate: $rate:expr $(, $option:ident: $value:expr)* $(,)?) => {
        $crate::Cuckoo![@tuned $($option: $value,)*; with_rate($crate::__count!($keys), $rate)]
    };
    (keys: $keys:expr, fingerprint: $bits:expr $(, $option:ident: $value:expr)* $(,)?) => {
        $crate::Cuckoo![@tuned $($option: $value,)*;
            with_fingerprint($crate::__count!($keys), $crate::__count!($bits))]
    };
    (bytes: $bytes:expr, keys: $keys:expr $(, $option:ident: $value:expr)* $(,)?) => {
        $crate::Cuckoo![@tuned $($option: $value,)*;
            with_budget($crate::__count!($bytes), $crate::__count!($keys))]
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "write `keys: N, rate: R`, `keys: N, fingerprint: BITS` or `bytes: B, keys: N`"
        )
    };
}

/// The type of a [`Dedup`](struct@crate::Dedup) filter, from a window and either a rate or the type
/// of an exact key.
///
/// ```
/// use sievelet::Dedup;
///
/// type Recent = Dedup![last: 1_000, rate: 0.001];
/// type Frames = Dedup![last: 128, exact: u64];
///
/// assert!(size_of::<Recent>() <= 3_330);
/// assert_eq!(Frames::RATE, 0.0);
/// ```
#[macro_export]
macro_rules! Dedup {
    (@shape $last:expr, rate: $rate:expr) => {
        $crate::dedup::Shape::with_rate($crate::__count!($last), $rate)
    };
    (@shape $last:expr, exact: $key:ty) => {
        $crate::dedup::Shape::exact::<$key>($crate::__count!($last))
    };
    (last: $last:expr, rate: $rate:expr $(,)?) => {
        $crate::Dedup<$crate::__inline!($crate::Dedup!(@shape $last, rate: $rate))>
    };
    (last: $last:expr, exact: $key:ty $(,)?) => {
        $crate::Dedup<$crate::__inline!($crate::Dedup!(@shape $last, exact: $key))>
    };
    ($($other:tt)*) => {
        ::core::compile_error!("write `last: W, rate: R` or `last: W, exact: u32`")
    };
}

/// The type of a [`TimedDedup`](struct@crate::TimedDedup) filter: as [`Dedup!`](crate::Dedup!), with a horizon in
/// the caller's ticks.
///
/// ```
/// use sievelet::TimedDedup;
///
/// type Heard = TimedDedup![last: 1_000, rate: 0.001, within: 600_000];
/// type Frames = TimedDedup![last: 128, exact: u32, within: 9_000];
///
/// assert!(size_of::<Heard>() <= 3_430);
/// assert_eq!(Frames::SHAPE.horizon(), 9_000);
/// ```
#[macro_export]
macro_rules! TimedDedup {
    (@within $within:expr, $($window:tt)*) => {
        $crate::TimedDedup<$crate::__inline!(match $crate::Dedup!(@shape $($window)*) {
            ::core::result::Result::Ok(window) => window.within($crate::__count!($within)),
            ::core::result::Result::Err(error) => ::core::result::Result::Err(error),
        })>
    };
    (last: $last:expr, rate: $rate:expr, within: $within:expr $(,)?) => {
        $crate::TimedDedup![@within $within, $last, rate: $rate]
    };
    (last: $last:expr, exact: $key:ty, within: $within:expr $(,)?) => {
        $crate::TimedDedup![@within $within, $last, exact: $key]
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "write `last: W, rate: R, within: T` or `last: W, exact: u32, within: T`"
        )
    };
}
