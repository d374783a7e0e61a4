//! Decimal numbers, read exactly: a float would lose the microseconds of an epoch time.

/// The mark between a whole number and its fraction. The other mark may group thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

/// `digits` times ten to the `exponent`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Decimal {
    digits: i128,
    exponent: i32,
}

/// Fraction digits past these are below a nanosecond in every unit.
const MOST_FRACTION_DIGITS: usize = 18;

impl Decimal {
    pub(crate) fn parse(text: &str, mark: Mark) -> Option<Self> {
        let (decimal_mark, grouping_mark) = match mark {
            Mark::Point => ('.', ','),
            Mark::Comma => (',', '.'),
        };
        let (text, exponent) = match text.split_once(['e', 'E']) {
            Some((text, exponent)) => (text, exponent.parse::<i8>().ok()?),
            None => (text, 0),
        };
        let sign = if text.starts_with('-') { -1 } else { 1 };
        let text = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, ""));
        let groups = whole.split([grouping_mark, '_', ' ', '\'', '\u{a0}', '\u{202f}', '’']);
        let is_grouped = groups.clone().nth(1).is_some();
        let fits = |(index, group): (usize, &str)| match index {
            0 => (1..=3).contains(&group.len()) && !group.starts_with('0'),
            _ => group.len() == 3,
        };
        if (whole.is_empty() && fraction.is_empty())
            || (is_grouped && !groups.clone().enumerate().all(fits))
            || !fraction.bytes().all(|byte| byte.is_ascii_digit())
        {
            return None;
        }
        let fraction = &fraction[..fraction.len().min(MOST_FRACTION_DIGITS)];
        let fraction = fraction.trim_end_matches('0');
        let digits = groups
            .chain([fraction])
            .flat_map(str::chars)
            .try_fold(0i128, |sum, c| {
                sum.checked_mul(10)?.checked_add(c.to_digit(10)?.into())
            })?;
        Some(Self {
            digits: sign * digits,
            exponent: i32::from(exponent) - fraction.len() as i32,
        })
    }

    /// The product with `factor`, without its fraction.
    pub(crate) fn times(self, factor: u64) -> Option<i128> {
        let product = self.digits.checked_mul(factor.into())?;
        let scale = 10i128.checked_pow(self.exponent.unsigned_abs());
        if self.exponent < 0 {
            Some(scale.map_or(0, |scale| product / scale))
        } else {
            product.checked_mul(scale?)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mark_reads_only_what_it_can() {
        let cases = [
            ("1774396770.001", Some(1_774_396_770_001), None),
            ("0,114", None, Some(114)),
            ("1,609", Some(1_609_000), Some(1_609)),
            ("1.234.567,5", None, Some(1_234_567_500)),
            ("1\u{a0}234", Some(1_234_000), Some(1_234_000)),
            ("1.14e+02", Some(114_000), None),
            ("-.5", Some(-500), None),
            ("25.03.2026", None, None),
            ("NaN", None, None),
            ("1e99", None, None),
            ("-", None, None),
        ];
        for (text, with_point, with_comma) in cases {
            let read = |mark| Decimal::parse(text, mark)?.times(1_000);
            assert_eq!(
                (read(Mark::Point), read(Mark::Comma)),
                (with_point, with_comma),
                "{text}"
            );
        }
    }
}
