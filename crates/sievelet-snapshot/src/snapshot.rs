//! Reading a snapshot that lies in memory.

use core::fmt;

use sievelet::raw::{FixedSet, Kind, Layout, Migrate, PartsMut};
use sievelet::{BlockedBloom, Bloom, Buffer, CountingBloom, Cuckoo, Key, ShapeError, Storage, Xor};
use sievelet::{blocked_bloom, bloom, counting_bloom, cuckoo, xor};

use crate::fault::Fault;
use crate::intact::{Intact, load};
use crate::{Error, Header};

/// Makes `filter` what it was when the snapshot at the start of `bytes` was saved, seed and all.
///
/// A [`TimedDedup`](struct@sievelet::TimedDedup) gets its clock back too. If your clock has
/// restarted since, call its [`resume`](sievelet::TimedDedup::resume) next. To check the header
/// before the filter changes, use [`Snapshot`].
///
/// # Errors
///
/// Any fault in the snapshot, or another kind or shape of filter in it. `filter` is then untouched,
/// except that a forged snapshot may leave a [`ReplayGuard`](struct@sievelet::ReplayGuard) shut.
pub fn restore(filter: &mut impl PartsMut, bytes: &[u8]) -> Result<Header, Error> {
    match load(filter, bytes) {
        Ok(header) => header.accept(filter),
        Err(fault) => fault.into_error_for(bytes, bytes.len(), filter),
    }
}

/// What [`Snapshot::open`] gives for the type `F`: the same filter, read where it lies.
pub type View<'a, F> = <F as FixedSet>::View<'a>;

/// A snapshot of any filter, checked from end to end and left where it lies.
///
/// ```
/// use sievelet::Bloom;
/// use sievelet_snapshot::{Snapshot, save};
///
/// let mut allowed = <Bloom![keys: 100, rate: 0.001]>::new();
/// allowed.insert("badge-7");
/// let mut flash = [0xFF; 512];
/// save(&allowed, &mut flash)?;
///
/// // In firmware, `include_bytes!` gives the bytes.
/// let allowed = Snapshot::parse(&flash)?.bloom()?;
/// assert!(allowed.contains("badge-7"));
/// # Ok::<(), sievelet_snapshot::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Snapshot<'a> {
    layout: Layout,
    intact: Intact<'a>,
}

impl<'a> Snapshot<'a> {
    /// Checks the snapshot at the start of `bytes`, at any alignment. Other bytes may follow it.
    ///
    /// The table that its layout describes is at most 1,024 times as long as the snapshot.
    ///
    /// # Errors
    ///
    /// Any fault in the snapshot.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let intact = match Intact::new(bytes) {
            Ok(intact) => intact,
            Err(fault) => return fault.into_error(bytes, bytes.len()),
        };
        let Some(layout) = &intact.header().layout() else {
            return Fault::Header.into_error(bytes, bytes.len());
        };
        match intact.check(layout) {
            Ok(()) => Ok(Self {
                layout: *layout,
                intact,
            }),
            Err(fault) => fault.into_error(bytes, bytes.len()),
        }
    }

    /// What it says about itself.
    #[must_use]
    pub fn header(&self) -> Header {
        self.intact.header().with_layout(self.layout)
    }

    /// Its bytes, without any that followed.
    #[must_use]
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.intact.bytes
    }

    /// As [`restore`].
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`] or [`Error::OtherShape`], with `filter` untouched.
    pub fn restore(&self, filter: &mut impl PartsMut) -> Result<(), Error> {
        match self.intact.load(self.intact.header(), filter) {
            Ok(()) => Ok(()),
            Err(fault) => fault.into_error_for(self.as_bytes(), self.as_bytes().len(), filter),
        }
    }

    /// As [`restore`](Self::restore), for a history that may have another `last` or `within`. It
    /// also serves `Changes`, `Sequences` and `ReplayGuard`.
    ///
    /// It keeps the newest records that fit, in their order and with their ages. Those that do not
    /// fit count as pushed out. Records from a history with no clock get the age 0.
    ///
    /// ```
    /// use sievelet::History;
    /// use sievelet_snapshot::{Snapshot, save};
    ///
    /// let mut old = <History![key: u32, value: u8, last: 8, within: 60_000]>::new();
    /// old.entry(&7, 0).set(3);
    /// let mut flash = [0xFF; 256];
    /// save(&old, &mut flash)?;
    ///
    /// let mut new = <History![key: u32, value: u8, last: 9, within: 90_000]>::new();
    /// Snapshot::parse(&flash)?.migrate(&mut new)?;
    /// assert_eq!(new.get(&7, 90_000), Some(3));
    /// # Ok::<(), sievelet_snapshot::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `restore`. [`Error::OtherShape`] means that the keys or values have another width,
    /// or that a `ReplayGuard` has too few places for the saved senders. A compressed snapshot of
    /// another shape gives [`Error::Compressed`].
    pub fn migrate(&self, history: &mut impl Migrate) -> Result<(), Error> {
        let (expected, found) = (history.layout(), self.layout);
        if found == expected {
            return self.restore(history);
        }
        let (seed, table) = (
            self.intact.header().seed(),
            self.plain_table(Kind::History)?,
        );
        let migrate = |registers: &[u32]| history.__migrate(&self.layout, seed, registers, table);
        match self.intact.with_registers(Kind::History, migrate) {
            Some(Ok(())) => Ok(()),
            Some(Err(_)) => Err(Error::Inconsistent),
            None => Err(Error::OtherShape { expected, found }),
        }
    }

    /// The set in it, to be queried in place, as the type that a macro names.
    ///
    /// The shape is checked here, once. Lookups then take about the instructions of that type in
    /// RAM, where those of [`bloom`](Self::bloom) and its kin, which take any shape, need several
    /// times as many.
    ///
    /// ```
    /// use sievelet_snapshot::{Snapshot, View, save};
    ///
    /// type Allowed = sievelet::Bloom![key: u32, keys: 100, rate: 0.001];
    /// # let mut written = Allowed::new();
    /// # written.insert(&7);
    /// # let mut flash = [0xFF; 512];
    /// # save(&written, &mut flash)?;
    ///
    /// let allowed: View<Allowed> = Snapshot::parse(&flash)?.open::<Allowed>()?;
    /// assert!(allowed.contains(&7));
    /// # Ok::<(), sievelet_snapshot::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`], [`Error::Compressed`] or [`Error::OtherShape`]. Also
    /// [`Error::OtherKeyType`], if it is tagged `u32` or `u64` and the macro's `key:` has another
    /// width.
    pub fn open<F: FixedSet>(&self) -> Result<View<'a, F>, Error> {
        let table = self.plain_table(F::KIND)?;
        let (expected, found) = (F::fixed_layout(), self.layout);
        if found != expected {
            return Err(Error::OtherShape { expected, found });
        }
        self.intact.header().key_type().expect_width(F::KEY_WIDTH)?;
        F::view(self.intact.header().seed(), table).ok_or(Error::Inconsistent)
    }

    /// The Bloom filter in it, to be queried in place.
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`] or [`Error::Compressed`].
    pub fn bloom(&self) -> Result<Bloom<Buffer<bloom::Shape, &'a [u8]>>, Error> {
        self.view(Kind::Bloom, Bloom::from_table)
    }

    /// The blocked Bloom filter in it, to be queried in place.
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`] or [`Error::Compressed`].
    pub fn blocked_bloom(
        &self,
    ) -> Result<BlockedBloom<Buffer<blocked_bloom::Shape, &'a [u8]>>, Error> {
        self.view(Kind::BlockedBloom, BlockedBloom::from_table)
    }

    /// The counting Bloom filter in it, to be queried in place.
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`] or [`Error::Compressed`].
    pub fn counting_bloom(
        &self,
    ) -> Result<CountingBloom<Buffer<counting_bloom::Shape, &'a [u8]>>, Error> {
        self.view(Kind::CountingBloom, CountingBloom::from_table)
    }

    /// The Cuckoo filter in it, to be queried in place.
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`] or [`Error::Compressed`].
    pub fn cuckoo(&self) -> Result<Cuckoo<Buffer<cuckoo::Shape, &'a [u8]>>, Error> {
        self.view(Kind::Cuckoo, Cuckoo::from_table)
    }

    /// The list in it, to be queried in place. Its slots may have any width.
    ///
    /// It takes any type of key, and finds nothing if that is the wrong one.
    /// [`xor_with_key`](Self::xor_with_key) catches that mistake.
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`] or [`Error::Compressed`].
    pub fn xor(&self) -> Result<Xor<Buffer<xor::Shape, &'a [u8]>>, Error> {
        self.view(Kind::Xor, Xor::from_table)
    }

    /// As [`xor`](Self::xor), for a list of any length whose slots have `BITS` bits. Its lookup is
    /// shorter and quicker.
    ///
    /// ```
    /// use sievelet::Xor;
    /// use sievelet_snapshot::{Snapshot, save};
    ///
    /// let built = Xor::build(["badge-7", "badge-9"], 8, 0, &mut [0; 64], [0; 16])?;
    /// let mut flash = [0xFF; 64];
    /// save(&built, &mut flash)?;
    ///
    /// let allowed = Snapshot::parse(&flash)?.xor_with_bits::<8>()?;
    /// assert!(allowed.contains("badge-7"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`], [`Error::Compressed`], or [`Error::OtherShape`] for another width.
    pub fn xor_with_bits<const BITS: u32>(
        &self,
    ) -> Result<Xor<Buffer<xor::Shape, &'a [u8]>, BITS>, Error> {
        self.fix_bits(self.xor()?)
    }

    /// As [`xor_with_bits`](Self::xor_with_bits), for a list that takes only keys of type `T`.
    /// With [`xor::ANY_BITS`], its slots may have any width.
    ///
    /// The snapshot must be tagged with the [`KeyType`](crate::KeyType) of `T`, as those from
    /// `sievelet build` are. A tag of your own, from 128 up, passes for any `T`: check its number
    /// with [`Header::expect_key_type`]. No tag gives the length of a string of bytes.
    ///
    /// ```
    /// use sievelet::Xor;
    /// use sievelet_snapshot::{KeyType, Save, Snapshot};
    ///
    /// let built = Xor::build_with_key::<u32>([7, 9], 8, 0, &mut [0; 64], [0; 16])?;
    /// let mut flash = [0xFF; 64];
    /// Save::new(&built).key_type(KeyType::U32).to_slice(&mut flash)?;
    ///
    /// let snapshot = Snapshot::parse(&flash)?;
    /// assert!(snapshot.xor_with_key::<u32, 8>()?.contains(&7));
    /// assert!(snapshot.xor_with_key::<u64, 8>().is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`xor_with_bits`](Self::xor_with_bits). Also [`Error::OtherKeyType`] or
    /// [`Error::KeyNeedsOwnTag`], if the snapshot has another tag or none.
    pub fn xor_with_key<T: Key + ?Sized, const BITS: u32>(
        &self,
    ) -> Result<Xor<Buffer<xor::Shape, &'a [u8]>, BITS, T>, Error> {
        let list = self.xor()?;
        self.intact.header().key_type().expect_form(T::__FORM)?;
        self.fix_bits(list.__with_key())
    }

    #[inline(always)]
    fn fix_bits<S: Storage<xor::Shape>, T: ?Sized, const BITS: u32>(
        &self,
        list: Xor<S, { xor::ANY_BITS }, T>,
    ) -> Result<Xor<S, BITS, T>, Error> {
        let keys = list.capacity();
        list.with_bits()
            .map_err(|_| match xor::Shape::with_bits(keys, BITS) {
                Ok(expected) => Error::OtherShape {
                    expected: expected.into(),
                    found: self.layout,
                },
                Err(_) => Error::Inconsistent,
            })
    }

    #[inline(always)]
    fn view<Shape: TryFrom<Layout, Error = ShapeError>, F>(
        &self,
        expected: Kind,
        from_table: impl FnOnce(Shape, u32, &'a [u8]) -> Result<F, ShapeError>,
    ) -> Result<F, Error> {
        let table = self.plain_table(expected)?;
        let Ok(shape) = Shape::try_from(self.layout) else {
            return Err(Error::Inconsistent);
        };
        match from_table(shape, self.intact.header().seed(), table) {
            Ok(filter) => Ok(filter),
            Err(_) => Err(Error::Inconsistent),
        }
    }

    #[inline(always)]
    fn plain_table(&self, expected: Kind) -> Result<&'a [u8], Error> {
        let found = self.layout.kind();
        if found != expected {
            return Err(Error::OtherKind { expected, found });
        }
        if self.intact.header().is_compressed() {
            return Err(Error::Compressed);
        }
        Ok(self.intact.table(found))
    }
}

impl fmt::Debug for Snapshot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Snapshot").field(&self.header()).finish()
    }
}
