//! What a curve must supply, and the types that keep unchecked bytes away from a pairing.

pub(crate) mod accumulator;
pub(crate) mod affine_pair;
pub(crate) mod affine_walk;
pub(crate) mod ate;
pub(crate) mod cyclotomic;
pub(crate) mod eta_t;
pub(crate) mod eta_t_loop;
pub(crate) mod final_exponentiation;
pub(crate) mod lines;
pub(crate) mod merged_lines;
pub(crate) mod miller;
pub(crate) mod prepared;
pub(crate) mod windows;

use num_bigint::BigUint;

use crate::{Curve, abelian::Abelian, field::Field, multiples::RandomScalar, secret::Mask};

/// An affine point that satisfies its curve's equation. Infinity is `None` of an `Option`.
pub trait Point: Copy + Send + Sync + 'static {
    /// How many numbers make a coordinate.
    const DEGREE: usize;
    /// The field of the coordinates.
    type Coordinate: Field;
    /// The form in which points are added.
    type Projective: Abelian;

    /// The group's generator.
    fn generator() -> Self;
    /// `None` off the curve.
    fn new(x: Self::Coordinate, y: Self::Coordinate) -> Option<Self>;
    /// The coordinates.
    fn xy(&self) -> [Self::Coordinate; 2];
    /// What tells a point from its negative: whether y is the larger, or on a binary curve odd.
    fn sign(&self) -> Mask;
    /// The point with each x and [`sign`](Point::sign), where there is one.
    fn decompress(points: &[(Self::Coordinate, Mask)]) -> Vec<Option<Self>>;
    /// A point whose abscissa is made from `seed`, if there is one.
    fn lift(seed: u64) -> Option<Self>;
    /// The negative.
    fn neg(&self) -> Self;
    /// The same point, ready to be added.
    fn to_projective(self) -> Self::Projective;
    /// `None` at infinity.
    fn from_projective(point: &Self::Projective) -> Option<Self>;
    /// Whether each point has order r.
    fn in_subgroup(points: &[Self]) -> Vec<bool>;

    /// For each list, the sum of its points times their coefficients, unless that is infinity.
    /// The time depends on the coefficients.
    ///
    /// # Panics
    /// On a binary curve, where a multiple costs as much as a pairing, and no checks are combined.
    fn sums(_: &[&[(Checked<Self>, RandomScalar)]]) -> Vec<Option<Self>> {
        unreachable!("only a prime curve has a cheap cube root of 1")
    }

    /// The layout of [`AffinePair`](crate::AffinePair).
    fn coordinates(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(2 * Self::Coordinate::BYTES);
        self.xy().iter().for_each(|coordinate| coordinate.write(&mut bytes));
        bytes
    }
}

/// A point of order r.
#[derive(Clone, Copy)]
pub struct Checked<P>(P);

impl<P> Checked<P> {
    /// For a point that has passed [`Checked::all`] before, or is made from such points.
    pub fn assume(point: P) -> Self {
        Self(point)
    }

    /// The point itself.
    pub fn point(&self) -> &P {
        &self.0
    }
}

impl<P: Point> Checked<P> {
    /// `None` for each point outside the subgroup.
    pub fn all(points: &[P]) -> Vec<Option<Self>> {
        let verdicts = P::in_subgroup(points);
        points.iter().zip(verdicts).map(|(&point, good)| good.then_some(Self(point))).collect()
    }

    /// The point, or its negative.
    pub fn negated_if(self, negate: bool) -> Self {
        if negate { Self(self.0.neg()) } else { self }
    }

    /// [`Point::sums`], which have order r too.
    pub fn sums(lists: &[&[(Self, RandomScalar)]]) -> Vec<Option<Self>> {
        P::sums(lists).into_iter().map(|sum| sum.map(Self)).collect()
    }
}

/// The field that holds GT.
pub trait Extension: Field {
    /// The automorphism of order two, which inverts the elements of GT.
    fn conjugate(&self) -> Self;
    /// The square of an element that the easy part of the final exponentiation could give.
    fn cyclotomic_square(&self) -> Self;

    /// Multiplies in place, which spares a large element a copy.
    fn mul_in_place(&mut self, other: &Self) {
        *self = *self * *other;
    }

    /// [`Extension::cyclotomic_square`], likewise.
    fn cyclotomic_square_in_place(&mut self) {
        *self = self.cyclotomic_square();
    }
}

/// A pairing before its final exponentiation.
#[derive(Clone, Copy)]
pub struct Miller<F>(pub F);

/// A value of the curve's default pairing, to the libraries' power.
#[derive(Clone, Copy)]
pub struct Gt<F>(pub F);

/// Both are groups under multiplication. Miller values count as equal when their final
/// exponentiations are, so conjugating inverts them too, and only GT can recognise its identity.
macro_rules! multiplicative_group {
    ($type:ident, $square:ident $(, $in_place:ident)?) => {
        impl<F: Extension> Abelian for $type<F> {
            const IDENTITY: Self = Self(F::ONE);

            fn add(&self, other: &Self) -> Self {
                Self(self.0 * other.0)
            }

            fn double(&self) -> Self {
                Self(self.0.$square())
            }

            fn add_in_place(&mut self, other: &Self) {
                self.0.mul_in_place(&other.0);
            }

            $(fn double_in_place(&mut self, times: usize) {
                (0..times).for_each(|_| self.0.$in_place());
            })?

            fn neg(&self) -> Self {
                Self(self.0.conjugate())
            }

            fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
                Self(F::select(mask, &if_true.0, &if_false.0))
            }
        }
    };
}
multiplicative_group!(Miller, square);
multiplicative_group!(Gt, cyclotomic_square, cyclotomic_square_in_place);

impl<F: Extension> Gt<F> {
    /// Whether the value is 1.
    pub fn is_identity(&self) -> Mask {
        self.0.equals(&F::ONE)
    }
}

/// The arguments of the pairings in one product.
pub type Factors<'a, S> =
    Vec<(Checked<<S as PairingCurve>::G1>, &'a <S as PairingCurve>::Prepared)>;

/// The pairs of one product, whose second points `Q` need not all be prepared as `R`.
pub struct MixedFactors<'a, P, Q, R> {
    /// Those whose second point is used once, and is not yet known to have order r.
    pub unprepared: Vec<(Checked<P>, Q)>,
    /// The others.
    pub prepared: Vec<(Checked<P>, &'a R)>,
}

/// The [`MixedFactors`] of a curve.
pub type Mixed<'a, S> = MixedFactors<
    'a,
    <S as PairingCurve>::G1,
    <S as PairingCurve>::G2,
    <S as PairingCurve>::Prepared,
>;

/// A pairing. Its methods take slices, so that they can share inversions and vector lanes.
pub trait PairingCurve: Sized + 'static {
    /// The curve's name.
    const CURVE: Curve;
    /// The first argument.
    type G1: Point;
    /// The second argument.
    type G2: Point;
    /// A point of G2, known to have order r and ready for Miller loops.
    type Prepared: Send + Sync;
    /// The field of the values.
    type Target: Extension;

    /// The prime order r of the three groups.
    fn order() -> BigUint;
    /// `None` for each point outside the subgroup.
    fn prepare(points: &[Self::G2]) -> Vec<Option<Self::Prepared>>;
    /// One loop for each product.
    fn miller_loops(products: &[Factors<'_, Self>]) -> Vec<Miller<Self::Target>>;
    /// The same, or `None` for a product with a point outside the subgroup.
    fn mixed_miller_loops(products: &[Mixed<'_, Self>]) -> Vec<Option<Miller<Self::Target>>> {
        let points = products.iter().flat_map(|product| &product.unprepared).map(|pair| pair.1);
        let prepared = Self::prepare(&points.collect::<Vec<_>>());
        let (mut rest, mut lists) = (&prepared[..], Vec::new());
        for product in products {
            let own = rest.split_off(..product.unprepared.len()).expect("one for each point");
            let pairs =
                product.unprepared.iter().zip(own).map(|(pair, q)| Some((pair.0, q.as_ref()?)));
            lists.push(
                pairs.chain(product.prepared.iter().copied().map(Some)).collect::<Option<Vec<_>>>(),
            );
        }
        let mut values =
            Self::miller_loops(&lists.iter().flatten().cloned().collect::<Vec<_>>()).into_iter();
        lists.iter().map(|list| list.as_ref().and_then(|_| values.next())).collect()
    }
    /// Each value, to the libraries' power.
    fn final_exponentiations(values: &[Miller<Self::Target>]) -> Vec<Gt<Self::Target>>;
    /// Whether each element's order divides r.
    fn all_in_gt(elements: &[Self::Target]) -> Vec<bool>;
    /// The same for one.
    fn in_gt(element: &Self::Target) -> bool {
        Self::all_in_gt(&[*element])[0]
    }
    /// Turns values of the default pairing into those of the Tate pairing, where there is one.
    fn to_tate(value: &Gt<Self::Target>) -> Gt<Self::Target> {
        *value
    }
    /// From the libraries' power to the exact one, (p¹² - 1)/r.
    fn to_textbook(values: &[Gt<Self::Target>]) -> Vec<Gt<Self::Target>>;
    /// Undoes [`to_textbook`](PairingCurve::to_textbook).
    fn from_textbook(value: &Gt<Self::Target>) -> Gt<Self::Target>;
}
