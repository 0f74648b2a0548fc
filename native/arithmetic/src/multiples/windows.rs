//! Multiplication by fixed windows, on as many points at once as a kernel has lanes.
//!
//! Every digit costs one addition and a scan of its whole table, so nothing branches or indexes on
//! a scalar or a point, until a result is tested for infinity.

use super::multiplier::{LARGEST, Multiplier, WINDOW};
use crate::{abelian::Abelian, pairing::Point, secret::Mask};

/// Several points side by side, one in each lane.
pub trait PointLanes: Abelian + Send + Sync + 'static {
    /// What a lane holds.
    type Point: Point;
    const WIDTH: usize;

    /// From the point of each lane.
    fn gather<'a>(point: impl Fn(usize) -> &'a Self::Point) -> Self;
    /// All the lanes in order, with one inversion among them. `None` is infinity.
    fn scatter(points: &[Self]) -> Vec<Option<Self::Point>>;
    /// From the bit of each lane.
    fn mask(bit: impl Fn(usize) -> u64) -> Mask;
    /// On points of order r, the multiple by the eigenvalue.
    fn endomorphism(&self) -> Self;
}

/// A point times 1 to 8.
type Table<V> = [V; LARGEST];

/// Each point times its own multiplier.
pub fn multiples<V: PointLanes>(terms: &[(V::Point, &Multiplier)]) -> Vec<Option<V::Point>> {
    let products: Vec<V> = terms.chunks(V::WIDTH).map(lane_sums).collect();
    first(terms.len(), &products)
}

/// The sum of each point times its multiplier.
pub fn sum_of_multiples<V: PointLanes>(
    terms: &[(V::Point, &Multiplier)],
) -> <V::Point as Point>::Projective {
    let lanes = V::scatter(&[lane_sums(terms)]).into_iter().flatten();
    lanes.fold(Abelian::IDENTITY, |sum, point| point.to_projective().add(&sum))
}

/// Deals the terms to the lanes, and gives each lane's sum, with shared doublings (Straus). There
/// is a sum for each window, so that one table at a time is enough.
fn lane_sums<V: PointLanes>(terms: &[(V::Point, &Multiplier)]) -> V {
    let mut sums: Vec<V> = Vec::new();
    for group in terms.chunks(V::WIDTH) {
        let table = table(&V::gather(|lane| &group[lane.min(group.len() - 1)].0));
        let multipliers: Vec<&Multiplier> = group.iter().map(|term| term.1).collect();
        let (parts, windows) = extent(&multipliers);
        for part in 0..parts {
            let table = if part == 0 { &table } else { &table.each_ref().map(V::endomorphism) };
            for window in 0..windows {
                let term = look_up(table, &multipliers, part, window);
                match sums.get_mut(window) {
                    Some(sum) => *sum = sum.add(&term),
                    None => sums.push(term),
                }
            }
        }
    }
    let shifted = |high: V| (0..WINDOW).fold(high, |sum, _| sum.double());
    sums.into_iter().rev().reduce(|high, low| shifted(high).add(&low)).unwrap_or(V::IDENTITY)
}

/// One point's table for every window, after which its multiples take no doublings.
pub struct Comb<V>(Vec<Table<V>>);

impl<V: PointLanes> Comb<V> {
    pub fn new(point: &V::Point, windows: usize) -> Self {
        let next = |below: &Table<V>| Some(table(&below[LARGEST - 1].double()));
        Self(
            std::iter::successors(Some(table(&V::gather(|_| point))), next).take(windows).collect(),
        )
    }

    pub fn multiples(&self, multipliers: &[&Multiplier]) -> Vec<Option<V::Point>> {
        let product = |group: &[&Multiplier]| {
            let (parts, windows) = extent(group);
            let sum = |part: usize| {
                let terms = (0..windows).map(|at| look_up(&self.0[at], group, part, at));
                terms.reduce(|sum, term| sum.add(&term)).expect("a multiplier has digits")
            };
            if parts == 1 { sum(0) } else { sum(0).add(&sum(1).endomorphism()) }
        };
        let products: Vec<V> = multipliers.chunks(V::WIDTH).map(product).collect();
        first(multipliers.len(), &products)
    }
}

/// The first `count` points, without the padding of the last lanes.
pub fn first<V: PointLanes>(count: usize, points: &[V]) -> Vec<Option<V::Point>> {
    let mut points = V::scatter(points);
    points.truncate(count);
    points
}

fn extent(multipliers: &[&Multiplier]) -> (usize, usize) {
    multipliers.iter().fold((0, 0), |(parts, windows), multiplier| {
        (parts.max(multiplier.parts()), windows.max(multiplier.windows()))
    })
}

fn table<V: Abelian>(point: &V) -> Table<V> {
    let mut table = [*point; LARGEST];
    for i in 1..LARGEST {
        table[i] = if i % 2 == 1 { table[i / 2].double() } else { table[i - 1].add(point) };
    }
    table
}

/// In each lane, the multiple by that lane's digit. A lane with no multiplier gets infinity.
#[inline(never)]
fn look_up<V: PointLanes>(
    table: &Table<V>,
    multipliers: &[&Multiplier],
    part: usize,
    window: usize,
) -> V {
    // One byte for each lane: the digit's size, with its sign in bit 7.
    const { assert!(V::WIDTH <= 16) };
    let digits = multipliers.iter().rev().fold(0u128, |digits, multiplier| {
        let digit = multiplier.digit(part, window);
        let sign = digit >> 7;
        digits << 8 | u128::from((((digit ^ sign) - sign) | (sign & i8::MIN)).cast_unsigned())
    });
    let bit = |place: usize| V::mask(|lane| (digits >> (8 * lane + place)) as u64 & 1);
    let bits: [Mask; WINDOW] = std::array::from_fn(bit);
    let mut found = V::IDENTITY;
    for (size, entry) in (1..).zip(table) {
        let agrees = |place: usize| if size >> place & 1 == 1 { bits[place] } else { !bits[place] };
        found = V::select((1..WINDOW).fold(agrees(0), |all, at| all & agrees(at)), entry, &found);
    }
    V::select(bit(7), &found.neg(), &found)
}
