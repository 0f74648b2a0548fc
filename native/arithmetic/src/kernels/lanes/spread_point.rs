//! One point across the lanes, for a pairing that has no company.
//!
//! The doubling of `lines` has two rounds of products, and those of one round take a lane each.
//! Additions are rare, so for them every lane repeats the usual formula.

use super::{
    curve::PackedCurve,
    radix::{Packed, Packed2, Radix, Single},
    shuffle::{SECOND, Shuffle, shuffle},
    simd::{Ifma, Words},
};
use crate::{
    abelian::Abelian,
    curves::{constants::Step, prime_curve::PrimeCurve},
    field::{
        Field,
        lazy::{Lazy, Linear},
    },
    kernels::gather::Gather,
    pairing::lines::Walk,
    points::{
        affine::{Affine, G1, G2, Side},
        projective::{Of, Projective},
        subgroup::{SubgroupCheck, times_t_squared},
    },
    secret::Mask,
    tower::{Coordinate, Fp2},
};

/// A point's lanes. Its ordinate is `Y` less `Y_LESS`. The first three hold the latest line.
const X: u64 = 3;
const Y: u64 = 4;
const Z: u64 = 5;
const Y_LESS: u64 = 6;
/// The lane that holds zero, here and in the first round's products.
const O: u64 = 7;

/// The lanes of the first round's products. E is 3bz².
const XY: u64 = 0;
const YZ: u64 = 1;
const YY: u64 = 2;
const E: u64 = 3;
const XX: u64 = 4;

struct SpreadPoint<S: Side>(S::F);

impl<S: Side<F: Coordinate<Lazy: Lazy<S::F, Part: Shuffle>>>> SpreadPoint<S> {
    /// From a point and a line that are the same in every lane.
    fn new<T: 'static>(point: &Projective<S>, [a, b, c]: [&S::F; 3]) -> Self
    where
        S::F: Gather<T>,
    {
        let zero = S::F::ZERO;
        let lanes = [a, b, c, &point.x, &point.y, &point.z, &zero, &zero];
        Self(S::F::pick(|lane| lanes[lane]))
    }

    /// The point in every lane.
    fn to_projective(&self) -> Projective<S> {
        let [x, y, z] = [[X, O], [Y, Y_LESS], [Z, O]].map(|[plus, minus]| {
            Of::<S>::settle(
                #[inline(always)]
                |i| {
                    let own = Of::<S>::digit(&self.0, i);
                    shuffle(own, own, &Words([plus; 8])) - shuffle(own, own, &Words([minus; 8]))
                },
            )
        });
        Projective { x, y, z }
    }

    /// A factor of weight 7, of which 3 is negative. A field with little room must settle it.
    #[inline(always)]
    fn heavy_factor(digit: impl Fn(usize) -> <Of<S> as Lazy<S::F>>::Part) -> S::F {
        if const { 7 <= Of::<S>::FACTOR_CAPACITY } {
            Of::<S>::factor(|| 3, digit)
        } else {
            Of::<S>::settle(digit)
        }
    }

    /// The tangent's three coefficients are scaled by the first lanes of `at`.
    #[inline(never)]
    fn double(&mut self, at: &S::F) {
        // The second round's factors weigh 4 and 7.
        const { assert!(4 <= Of::<S>::FACTOR_CAPACITY && 4 * 7 <= Of::<S>::PRODUCT_CAPACITY) }
        const THRICE: u64 = SECOND;
        let (point, by_3b) = (&self.0, &S::times_3b(&self.0));
        let coordinates = |plus: &Words, minus: &Words| {
            Of::<S>::factor(
                || 1,
                #[inline(always)]
                |i| {
                    let (own, by_3b) = (Of::<S>::digit(point, i), Of::<S>::digit(by_3b, i));
                    shuffle(own, by_3b, plus) - shuffle(own, own, minus)
                },
            )
        };
        let left = coordinates(
            &Words([X, Y, Y, Z, X, O, O, O]),
            &Words([O, Y_LESS, Y_LESS, O, O, O, O, O]),
        );
        let right = coordinates(
            &Words([Y, Z, Y, SECOND + Z, X, O, O, O]),
            &Words([Y_LESS, O, Y_LESS, O, O, O, O, O]),
        );
        let products = &left.product(&right);

        // The line is y² - E, 3x² and 2yz. The point is 2xy(y² - 3E), (y² + 3E)² - 12E² and 8y³z.
        let left = Of::<S>::factor(
            || 0,
            #[inline(always)]
            |i| {
                let (own, at) = (Of::<S>::digit(products, i), Of::<S>::digit(at, i));
                let first = Words([SECOND, SECOND + 1, SECOND + 2, XY, YY, YZ, E, O]);
                let second = Words([O, O, O, XY, THRICE + E, YZ, THRICE + E, O]);
                shuffle(own, at, &first) + shuffle(own, own.scaled(3), &second)
            },
        );
        let right = Self::heavy_factor(
            #[inline(always)]
            |i| {
                let own = Of::<S>::digit(products, i);
                let first = Words([YY, O, YZ, YY, YY, YY, O, O]);
                let second = Words([O, THRICE + XX, YZ, O, THRICE + E, THRICE + YY, THRICE + E, O]);
                let minus = Words([E, O, O, THRICE + E, O, O, O, O]);
                let thrice = own.scaled(3);
                shuffle(own, own, &first) + shuffle(own, thrice, &second)
                    - shuffle(own, thrice, &minus)
            },
        );
        self.0 = left.product(&right);
    }
}

/// A [`Walk`] whose lines come scaled by the pair's first point.
pub struct SpreadWalk<R: Radix> {
    point: SpreadPoint<G2<PackedCurve<R>>>,
    /// For the additions, and the end.
    repeated: Walk<PackedCurve<R>>,
    /// 1, -x and y, in the first lanes.
    at: Packed2<R>,
}

impl<R: Radix<Vector: Ifma>> SpreadWalk<R> {
    pub fn new(p: &Affine<G1<R::Curve>>, q: &Affine<G2<R::Curve>>) -> Self {
        let (repeated, at) = (Walk::new(&Affine::splat(q)), [Single::<R>::ONE, p.x.neg(), p.y]);
        Self {
            point: SpreadPoint::new(&repeated.t, [&Fp2::ZERO; 3]),
            repeated,
            at: Fp2 { c0: Packed::gather(&|lane| &at[lane.min(2)]), c1: Packed::ZERO },
        }
    }

    /// The line's value has its three coefficients in the first lanes.
    pub fn step(&mut self, step: Step) -> &Packed2<R> {
        if step == Step::Double {
            self.point.double(&self.at);
        } else {
            self.repeated.t = self.point.to_projective();
            let line = self.repeated.step(step);
            let line = Fp2::pick(|lane| &line[lane.min(2)]).scale(&self.at.c0);
            self.point = SpreadPoint::new(&self.repeated.t, [&line; 3]);
        }
        &self.point.0
    }

    pub fn ended_well(&self) -> Mask {
        self.point.to_projective().equals(&self.repeated.route.end()).lane(0)
    }
}

/// The subgroup check of G1, by the complete law.
pub fn in_g1<R: Radix<Vector: Ifma>>(point: &Affine<G1<R::Curve>>) -> Mask {
    if const { G1::<R::Curve>::PRIME_ORDER } {
        return Mask::from_bit(1);
    }
    let (point, zero) = (Affine::<G1<PackedCurve<R>>>::splat(point), &Packed::ZERO);
    let times_t = |base: Projective<_>| {
        let mut sum = SpreadPoint::new(&base, [zero; 3]);
        for &digit in R::Curve::constants().t_digits.iter().rev().skip(1) {
            sum.double(zero);
            if digit != 0 {
                let term = if digit < 0 { base.neg() } else { base };
                sum = SpreadPoint::new(&sum.to_projective().add(&term), [zero; 3]);
            }
        }
        sum.to_projective()
    };
    times_t(times_t(point.to_projective())).equals(&times_t_squared(&point)).lane(0)
}
