use crate::generic::{Design, Inner, Wrapper};
use crate::key::KeyChoice;
use crate::raw::{FixedSet, Layout};
use crate::storage::{Borrowed, Inline};

macro_rules! forward_fixed_set {
    ($Filter:ident, $module:ident) => {
        impl<const BYTES: usize, const SHAPE: u128, T: KeyChoice + ?Sized> FixedSet
            for crate::$Filter<Inline<BYTES, SHAPE>, T>
        {
            type View<'a> = crate::$Filter<Borrowed<'a, BYTES, SHAPE>, T>;

            const KEY_WIDTH: Option<usize> = T::WIDTH;

            #[inline(always)]
            fn fixed_layout() -> Layout {
                Self::SHAPE.layout()
            }

            #[inline(always)]
            fn view(seed: u32, table: &[u8]) -> Option<Self::View<'_>> {
                let storage = Borrowed(table.try_into().ok()?);
                Some(Wrapper::wrap(Inner::around(seed, storage)))
            }
        }
    };
}

crate::__for_each_set!(forward_fixed_set);
