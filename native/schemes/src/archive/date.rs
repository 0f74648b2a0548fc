//! Days, and ranges of them.

use std::{fmt, ops::RangeInclusive};

/// The field under which dates are listed, and by which queries name them.
pub const FIELD: &str = "date";
/// A range over more years than this is not worth its trapdoors.
const MOST_YEARS: u32 = 40;

/// A day as the number YYYYMMDD.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(u32);

impl Date {
    const FIRST: Self = Self(10_101);
    const LAST: Self = Self(99_991_231);

    fn new(year: u32, month: u32, day: u32) -> Option<Self> {
        let real = (1..=days_in(year, month)?).contains(&day);
        real.then(|| Self(year * 10_000 + month * 100 + day))
    }

    pub fn from_number(number: u32) -> Option<Self> {
        Self::new(number / 10_000, number / 100 % 100, number % 100)
    }

    pub fn number(self) -> u32 {
        self.0
    }

    /// `2026-03-01`, perhaps with a time after it. The day is the one that is written.
    pub fn parse(text: &str) -> Option<Self> {
        let days = period(text.trim().split(['T', 't', ' ']).next()?)?;
        (days.start() == days.end()).then(|| *days.start())
    }

    fn year(self) -> u32 {
        self.0 / 10_000
    }

    fn month(self) -> u32 {
        self.0 / 100 % 100
    }

    /// The terms of its year and its month.
    pub fn terms(self) -> [String; 2] {
        [year_term(self.year()), month_term(self.year(), self.month())]
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year(), self.month(), self.0 % 100)
    }
}

fn days_in(year: u32, month: u32) -> Option<u32> {
    let is_real = (1..=9999).contains(&year) && (1..=12).contains(&month);
    is_real.then(|| datealgo::days_in_month(year as i32, month as u8).into())
}

fn year_term(year: u32) -> String {
    format!("{FIELD}:{year:04}")
}

fn month_term(year: u32, month: u32) -> String {
    format!("{FIELD}:{year:04}-{month:02}")
}

/// The days of `2026`, `2026-03` or `2026-03-01`.
fn period(text: &str) -> Option<RangeInclusive<Date>> {
    let number = |(place, digits): (usize, &str)| {
        let lengths = if place == 0 { 4..=4 } else { 1..=2 };
        let is_plain =
            lengths.contains(&digits.len()) && digits.bytes().all(|c| c.is_ascii_digit());
        digits.parse().ok().filter(|_| is_plain)
    };
    match text.split('-').enumerate().map(number).collect::<Option<Vec<u32>>>()?[..] {
        [year] => Some(Date::new(year, 1, 1)?..=Date::new(year, 12, 31)?),
        [year, month] => {
            Some(Date::new(year, month, 1)?..=Date::new(year, month, days_in(year, month)?)?)
        }
        [year, month, day] => Date::new(year, month, day).map(|date| date..=date),
        _ => None,
    }
}

/// A period, or `first..last`, where one end may be left out. It may be empty.
pub fn range(text: &str) -> Option<RangeInclusive<Date>> {
    match text.split_once("..") {
        None => period(text),
        Some(("", last)) => Some(Date::FIRST..=*period(last)?.end()),
        Some((first, "")) => Some(*period(first)?.start()..=Date::LAST),
        Some((first, last)) => Some(*period(first)?.start()..=*period(last)?.end()),
    }
}

/// Terms of which each day of the range has one, unless they would be too many.
pub fn covering_terms(days: &RangeInclusive<Date>) -> Option<Vec<String>> {
    let (first, last) = (*days.start(), *days.end());
    let of_year = |year| {
        let from = if year == first.year() { first.month() } else { 1 };
        let to = if year == last.year() { last.month() } else { 12 };
        match (from, to) {
            (1, 12) => vec![year_term(year)],
            _ => (from..=to).map(|month| month_term(year, month)).collect(),
        }
    };
    (last.year() - first.year() <= MOST_YEARS)
        .then(|| (first.year()..=last.year()).flat_map(of_year).collect())
}
