//! Multiplication by fixed windows, on as many elements at once as a kernel has lanes. GT is written
//! additively, as the points are.
//!
//! Every digit costs one addition and a scan of its whole table, so nothing branches or indexes on
//! a scalar or an element, until a resulting point is tested for infinity.

use super::multiplier::{Multiplier, PARTS, WINDOW};
use crate::{abelian::Abelian, field::TABLE, pairing::Point, secret::Mask};

/// An element times 1 to 8.
pub type Table<V> = [V; TABLE];

/// Several elements of a group side by side, one in each lane.
pub trait GroupLanes: Abelian + Send + Sync + 'static {
    /// What a lane is given.
    type Element;
    /// What it gives back: a value of GT, or an `Option` of a point, where `None` is infinity.
    type Output;
    const WIDTH: usize;

    /// From the element of each lane.
    fn gather<'a>(element: &dyn Fn(usize) -> &'a Self::Element) -> Self;
    /// All the lanes in order, with at most one inversion among them.
    fn scatter(vectors: &[Self]) -> Vec<Self::Output>;
    /// On elements of order r, the multiple by p, p² or p³.
    fn endomorphism(&self, power: usize) -> Self;

    /// Becomes the entry whose mask is set, or the identity, and then its negative if asked.
    fn scan(&mut self, masks: &[Mask; TABLE], table: &Table<Self>, negative: Mask) {
        let found = masks
            .iter()
            .zip(table)
            .fold(Self::IDENTITY, |found, (&mask, entry)| Self::select(mask, entry, &found));
        *self = Self::select(negative, &found.neg(), &found);
    }

    /// From the bit of each lane.
    fn mask(bit: impl Fn(usize) -> u64) -> Mask {
        Mask::from_lanes((0..Self::WIDTH).map(|lane| Mask::from_bit(bit(lane))))
    }
}

/// Each element times its own multiplier.
pub fn multiples<V: GroupLanes>(terms: &[(V::Element, &Multiplier)]) -> Vec<V::Output> {
    in_blocks::<V, _>(terms, &lane_sums)
}

/// The sum of each point times its multiplier.
pub fn sum_of_multiples<P: Point, V: GroupLanes<Element = P, Output = Option<P>>>(
    terms: &[(P, &Multiplier)],
) -> P::Projective {
    let lanes = V::scatter(&[lane_sums(terms)]).into_iter().flatten();
    lanes.fold(Abelian::IDENTITY, |sum, point| point.to_projective().add(&sum))
}

/// Deals the terms to the lanes, and gives each lane's sum, with shared doublings (Straus). There
/// is a sum for each window, so that one table at a time is enough.
pub fn lane_sums<V: GroupLanes>(terms: &[(V::Element, &Multiplier)]) -> V {
    let (mut sums, mut term) = (Vec::<V>::new(), V::IDENTITY);
    let mut mapped = boxed(vec![V::IDENTITY; TABLE]);
    for group in terms.chunks(V::WIDTH) {
        let table = table(&V::gather(&|lane| &group[lane.min(group.len() - 1)].0));
        let multipliers: Vec<&Multiplier> = group.iter().map(|term| term.1).collect();
        for (power, digits) in parts(&multipliers) {
            if power > 0 {
                (0..TABLE).for_each(|i| mapped[i] = table[i].endomorphism(power));
            }
            sums.reserve(digits.len().saturating_sub(sums.len()));
            for (window, &digits) in digits.iter().enumerate() {
                look_up(&mut term, if power > 0 { &mapped } else { &table }, digits);
                match sums.get_mut(window) {
                    Some(sum) => sum.add_in_place(&term),
                    None => sums.push(term),
                }
            }
        }
    }
    let mut total = sums.pop().unwrap_or(V::IDENTITY);
    for sum in sums.iter().rev() {
        total.double_in_place(WINDOW);
        total.add_in_place(sum);
    }
    total
}

/// One element's table for every window, after which its multiples take no doublings.
pub struct Comb<V>(Vec<Box<Table<V>>>);

impl<V: GroupLanes> Comb<V> {
    pub fn new(element: &V::Element, windows: usize) -> Self {
        let mut tables = vec![table(&V::gather(&|_| element))];
        for below in 0..windows - 1 {
            tables.push(table(&tables[below][TABLE - 1].double()));
        }
        Self(tables)
    }

    pub fn multiples(&self, multipliers: &[&Multiplier]) -> Vec<V::Output> {
        in_blocks::<V, _>(multipliers, &|group| {
            // Each window's table serves all the parts while it is in the cache.
            let parts = parts(group);
            let (mut sums, mut term) = (vec![V::IDENTITY; parts.len()], V::IDENTITY);
            sums.iter_mut()
                .zip(&parts)
                .for_each(|(sum, (_, digits))| look_up(sum, &self.0[0], digits[0]));
            for window in 1..parts.iter().map(|(_, digits)| digits.len()).max().unwrap_or(0) {
                for (sum, (_, digits)) in sums.iter_mut().zip(&parts) {
                    if let Some(&digits) = digits.get(window) {
                        look_up(&mut term, &self.0[window], digits);
                        sum.add_in_place(&term);
                    }
                }
            }
            let higher = parts.iter().zip(&sums).skip(1);
            higher.fold(sums[0], |total, ((power, _), sum)| total.add(&sum.endomorphism(*power)))
        })
    }
}

/// The lanes of one vector for each group of items. A block shares its inversion, and bounds memory.
fn in_blocks<V: GroupLanes, T>(items: &[T], vector: &dyn Fn(&[T]) -> V) -> Vec<V::Output> {
    const BLOCK: usize = 256;
    let (mut outputs, mut vectors) = (Vec::with_capacity(items.len()), Vec::new());
    for block in items.chunks(BLOCK) {
        vectors.clear();
        for group in block.chunks(V::WIDTH) {
            vectors.push(vector(group));
        }
        outputs.append(&mut first(block.len(), &vectors));
    }
    outputs
}

/// The first `count` elements, without the padding of the last lanes.
pub fn first<V: GroupLanes>(count: usize, vectors: &[V]) -> Vec<V::Output> {
    let mut elements = V::scatter(vectors);
    elements.truncate(count);
    elements
}

/// Each power of p that some multiplier has a part for, with the digits of each of its windows.
/// Those have a byte for each lane: the digit's size, with its sign in bit 7.
fn parts(multipliers: &[&Multiplier]) -> Vec<(usize, Vec<u64>)> {
    let part = |power: usize| {
        let mut windows: Vec<u64> = Vec::new();
        for (lane, multiplier) in multipliers.iter().enumerate() {
            let digits = multiplier.part(power);
            windows.resize(windows.len().max(digits.len()), 0);
            for (window, &digit) in windows.iter_mut().zip(digits) {
                let sign = digit >> 7;
                let byte = ((digit ^ sign) - sign) | (sign & i8::MIN);
                *window |= u64::from(byte.cast_unsigned()) << (8 * lane);
            }
        }
        (power, windows)
    };
    (0..PARTS).map(part).filter(|(_, windows)| !windows.is_empty()).collect()
}

/// On the heap, since one of GT in eight lanes takes 86 kB.
fn table<V: Abelian>(element: &V) -> Box<Table<V>> {
    let mut table = boxed(vec![*element; TABLE]);
    for i in 1..TABLE {
        table[i] = if i % 2 == 1 { table[i / 2].double() } else { table[i - 1].add(element) };
    }
    table
}

fn boxed<V>(entries: Vec<V>) -> Box<Table<V>> {
    entries.into_boxed_slice().try_into().ok().expect("as many as a table has")
}

/// In each lane, the multiple by that lane's digit.
#[inline(never)]
fn look_up<V: GroupLanes>(found: &mut V, table: &Table<V>, digits: u64) {
    const { assert!(V::WIDTH <= 8 && TABLE == 1 << (WINDOW - 1)) };
    let bit = |place: usize| V::mask(|lane| digits >> (8 * lane + place) & 1);
    let bits: [Mask; WINDOW] = std::array::from_fn(bit);
    let masks = std::array::from_fn(|index| {
        let agrees = |at: usize| if (index + 1) >> at & 1 == 1 { bits[at] } else { !bits[at] };
        (1..WINDOW).fold(agrees(0), |all, at| all & agrees(at))
    });
    found.scan(&masks, table, bit(7));
}
