//! Distinct strings, numbered from zero and packed end to end.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

/// Strings in one allocation: a trace may hold millions that are all different.
#[derive(Debug, Clone, Default)]
pub struct Strings {
    text: String,
    /// The limits of a trace keep the text well under 4 GiB.
    ends: Vec<u32>,
}

impl Strings {
    pub fn count(&self) -> u32 {
        self.ends.len() as u32
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn get(&self, number: u32) -> &str {
        let start = number
            .checked_sub(1)
            .map_or(0, |before| self.ends[before as usize]);
        &self.text[start as usize..self.ends[number as usize] as usize]
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.count()).map(|number| self.get(number))
    }
}

impl<'a> FromIterator<&'a str> for Strings {
    fn from_iter<I: IntoIterator<Item = &'a str>>(texts: I) -> Self {
        let mut strings = Self::default();
        texts.into_iter().for_each(|text| strings.push(text));
        strings
    }
}

/// Gives each distinct string a number.
#[derive(Default)]
pub struct Spellings {
    pub strings: Strings,
    index: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Spellings {
    pub fn number(&mut self, text: &str) -> u32 {
        let Self {
            strings,
            index,
            hasher,
        } = self;
        let hash = hasher.hash_one(text);
        if let Some(&known) = index.find(hash, |&known| strings.get(known) == text) {
            return known;
        }
        if index.len() == index.capacity() {
            // Grow by hand. Freeing the old table first keeps the two from being in memory
            // together, and refilling in the order of the strings reads memory forwards.
            let capacity = 2 * index.len() + 1;
            *index = HashTable::new();
            *index = HashTable::with_capacity(capacity);
            for (known, number) in strings.iter().zip(0..) {
                index.insert_unique(hasher.hash_one(known), number, |&n| {
                    hasher.hash_one(strings.get(n))
                });
            }
        }
        let number = strings.count();
        strings.push(text);
        index.insert_unique(hash, number, |&known| hasher.hash_one(strings.get(known)));
        number
    }
}
