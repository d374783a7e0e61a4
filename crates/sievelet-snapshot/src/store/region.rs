//! What a store knows of its region. Only the named transitions here change that.
//!
//! A device can return wrong bytes with `Ok`, so reading nothing proves nothing. The store
//! therefore keeps its newest record and its last number until it has evidence of better ones.

use super::error::Error;
use super::layout::{Pages, Rank, Record, Sizes, Stored};

/// A damaged label's own number is believed if it leads the others in these bits alone.
const LOW_BITS: u32 = 0xFFFF;

/// Something that is no label now, and may read as one after the next boot.
#[derive(Clone, Copy)]
pub(crate) enum Doubt {
    /// A snapshot whose label is blank.
    Blank,
    /// Half-written bits read as ones, so the true number is at most this.
    Numbered(u32),
    Illegible,
}

/// Tells whether anything has moved while an attempt was paused.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Mark {
    last_number: u32,
    cursor: u32,
    spared: Rank,
}

impl Mark {
    pub(crate) const NONE: Self = Self {
        last_number: 0,
        cursor: 0,
        spared: (0, 0),
    };
}

pub(crate) struct Region<D> {
    pub(crate) pages: Pages<D>,
    /// The record that no save may touch. Until one is proven, that of the latest label.
    newest: Option<Record>,
    /// Whether this store wrote `newest`, or ended a survey with it.
    is_proven: bool,
    /// Whether the last survey read `newest` intact, or took it to be.
    is_intact: bool,
    /// Whether an older record has read intact, while reads were too unsteady to give `newest` up.
    has_rival: bool,
    /// Whether a save may start without a survey.
    is_surveyed: bool,
    /// Whether a save of this store has succeeded.
    has_saved: bool,
    /// The highest number of the labels that the last survey met. Zero if it met none.
    highest_met: u32,
    /// The highest number that this store has ever met or used.
    last_number: u32,
    /// How far above that a doubtful label may be.
    numbers_to_skip: u8,
    /// Just beyond what was last written or erased, so that a worn page is passed over. Zero
    /// before the first save.
    cursor: u32,
    /// Whether this store has erased the rest of the cursor's page.
    is_appendable: bool,
}

// What is known.
impl<D: Sizes> Region<D> {
    #[inline(always)]
    pub(crate) fn new(pages: Pages<D>) -> Self {
        Self {
            pages,
            newest: None,
            is_proven: false,
            is_intact: false,
            has_rival: false,
            is_surveyed: false,
            has_saved: false,
            highest_met: 0,
            last_number: 0,
            numbers_to_skip: 0,
            cursor: 0,
            is_appendable: false,
        }
    }

    pub(crate) fn newest(&self) -> Option<&Record> {
        self.newest.as_ref()
    }

    pub(crate) fn newest_if_intact(&self) -> Option<&Record> {
        self.newest().filter(|_| self.is_intact)
    }

    pub(crate) fn is_surveyed(&self) -> bool {
        self.is_surveyed
    }

    /// False if the region looks blank, as it also does while the chip is too busy to answer.
    pub(crate) fn has_labels(&self) -> bool {
        self.highest_met != 0
    }

    /// Whether either of two records may be the last good one. Then no page is safe to erase.
    pub(crate) fn is_undecided(&self) -> bool {
        self.has_rival && !self.is_proven
    }

    pub(crate) fn has_saved(&self) -> bool {
        self.has_saved
    }

    pub(crate) fn cursor(&self) -> Option<u32> {
        (self.cursor != 0).then_some(self.cursor)
    }

    pub(crate) fn can_append_at(&self, offset: u32) -> bool {
        self.is_appendable && self.cursor == offset
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark {
            last_number: self.last_number,
            cursor: self.cursor,
            spared: self.newest().map_or((0, 0), Record::rank),
        }
    }

    /// A number above that of any label, even one that cannot be read today.
    pub(crate) fn next_number(&self) -> Option<u32> {
        (self.last_number).checked_add(1 + u32::from(self.numbers_to_skip))
    }

    /// Whether the last survey met this record's label, and nothing that could outrank it.
    pub(crate) fn is_led_by(&self, record: &Record) -> bool {
        self.highest_met == record.sequence
            && self.last_number == record.sequence
            && self.newest().is_some_and(|it| it.offset == record.offset)
    }

    /// The snapshot that the last survey found.
    #[inline(always)]
    pub(crate) fn found<E>(&self) -> Result<Option<Stored>, Error<E>> {
        match self.newest_if_intact() {
            None if !self.has_labels() => Ok(None),
            Some(record) if !record.is_cleared() => {
                let fell_back = record.sequence < self.highest_met;
                Ok(Some(self.pages.report(record, fell_back)))
            }
            Some(record) if record.sequence == self.highest_met => Ok(None),
            _ => Err(crate::Error::BadChecksum.into()),
        }
    }
}

// The transitions of a survey.
impl<D: Sizes> Region<D> {
    pub(crate) fn begin_survey(&mut self, trusts_proof: bool) {
        self.is_intact = self.is_proven && trusts_proof;
        (self.is_surveyed, self.highest_met) = (false, 0);
    }

    pub(crate) fn note_label(&mut self, record: &Record) {
        self.highest_met = self.highest_met.max(record.sequence);
        self.last_number = self.last_number.max(record.sequence);
        // Its save was completed, so spare it until it is shown to be damaged. But a record that
        // would block every save must be proven first.
        if !self.is_proven && self.is_outranked_by(record) && self.leaves_room(record) {
            (self.newest, self.is_intact) = (Some(*record), false);
        }
    }

    pub(crate) fn note_doubt(&mut self, doubt: Doubt) {
        self.numbers_to_skip |= match doubt {
            Doubt::Blank => 1,
            Doubt::Numbered(number) if number <= self.last_number | LOW_BITS => {
                // One more, so that a save with the same number sees that it is not ahead.
                self.last_number = self.last_number.max(number.saturating_add(1));
                1
            }
            Doubt::Numbered(_) | Doubt::Illegible => u8::MAX,
        };
    }

    /// Takes in the intact record with which a round ended, and whether enough rounds have ended so.
    pub(crate) fn note_round(&mut self, intact: Option<&Record>, is_agreed: bool) {
        match intact {
            Some(record)
                if is_agreed || self.newest().is_none_or(|it| record.rank() >= it.rank()) =>
            {
                self.adopt(record);
            }
            Some(_) => self.has_rival = true,
            None => self.has_rival &= !is_agreed,
        }
    }

    fn adopt(&mut self, record: &Record) {
        (self.newest, self.is_intact) = (Some(*record), true);
    }

    pub(crate) fn end_survey(&mut self) {
        self.is_proven |= self.is_intact;
        self.is_appendable &= self.is_intact;
        // What looks blank or damaged is surveyed again before a save, when it may read well.
        self.is_surveyed = self.is_intact;
    }

    fn is_outranked_by(&self, record: &Record) -> bool {
        self.newest().is_none_or(|it| record.rank() > it.rank())
    }

    fn leaves_room(&self, record: &Record) -> bool {
        self.pages.has_room_for_two(record.byte_len)
    }
}

// The transitions of a save.
impl<D: Sizes> Region<D> {
    /// From here on the save counts as failed, which also covers a dropped future.
    pub(crate) fn begin_attempt(&mut self, record: &Record) {
        self.note_failure();
        self.note_touched(record.offset);
        self.last_number = self.last_number.max(record.sequence);
    }

    /// `None` if the attempt cannot go on from this mark.
    pub(crate) fn resume_attempt(&mut self, mark: &Mark) -> Option<()> {
        (self.mark() == *mark).then(|| self.note_failure())
    }

    pub(crate) fn note_touched(&mut self, offset: u32) {
        self.cursor = offset + 1;
    }

    /// The record and its label have been written and read back.
    pub(crate) fn commit(&mut self, record: &Record) {
        let bytes = D::record_bytes(record.byte_len);
        self.adopt(record);
        (self.is_proven, self.cursor) = (true, record.offset + bytes);
        // A search enters a page at its start, so it cannot pass the tail of a longer record.
        self.is_appendable = bytes < D::PAGE;
    }

    /// The newest record's number is above that of every doubtful label.
    pub(crate) fn note_success(&mut self) {
        (self.numbers_to_skip, self.has_saved) = (0, true);
    }

    pub(crate) fn note_failure(&mut self) {
        (self.is_surveyed, self.is_appendable) = (false, false);
    }

    /// For when the user is told to erase the region, after which none of this would hold.
    pub(crate) fn forget(&mut self) {
        self.note_failure();
        (self.newest, self.is_proven, self.last_number) = (None, false, 0);
    }
}
