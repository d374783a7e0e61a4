//! The parts that the filters' macros share. Such a macro only names a type.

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

/// A compile error in the place of a type. By itself `compile_error!` would stand for `()` there,
/// and each use of the type would be another error.
#[doc(hidden)]
#[macro_export]
macro_rules! __usage {
    ($message:literal $(,)?) => {
        [(); ::core::compile_error!($message)]
    };
}

/// The `Inline` storage for a shape, or a compile error with the reason why there is no such shape.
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

/// The storage of a Bloom type, from either way to size it.
#[doc(hidden)]
#[macro_export]
macro_rules! __set {
    ($module:ident, keys: $keys:expr, rate: $rate:expr) => {
        $crate::__inline!($crate::$module::Shape::with_rate(
            $crate::__count!($keys),
            $rate
        ))
    };
    ($module:ident, bytes: $bytes:expr, keys: $keys:expr) => {
        $crate::__inline!($crate::$module::Shape::with_budget(
            $crate::__count!($bytes),
            $crate::__count!($keys),
        ))
    };
}
