//! Affine points of the curve and of its twist.

use std::marker::PhantomData;

use crate::{
    curves::prime_curve::PrimeCurve,
    field::{
        Field, from_hex,
        lazy::{Lazy, Linear},
    },
    kernels::gather::{Gather, gather_fields},
    secret::Mask,
    tower::{Coordinate, Fp2, Tower, Twist},
};

/// The curve y² = x³ + b that holds one of a pairing's two groups.
pub trait Side: Copy + Send + Sync + 'static {
    /// The curve whose group this is.
    type Curve: PrimeCurve;
    /// The field of the coordinates.
    type F: Coordinate;
    /// The coefficients of x and y, in hex.
    const GENERATOR: &'static [&'static str];

    /// The constant term.
    fn b() -> &'static Self::F;
    /// The product by 3b.
    fn times_3b(value: &Self::F) -> Self::F;
    /// The cube root of unity ω for which (ωx, y) is -p² times (x, y).
    fn cube_root() -> Self::F;
}

/// The curve itself, over Fp.
#[derive(Clone, Copy)]
pub struct G1<C>(PhantomData<C>);

/// Its twist, over Fp2.
#[derive(Clone, Copy)]
pub struct G2<C>(PhantomData<C>);

impl<C: PrimeCurve> Side for G1<C> {
    type Curve = C;
    type F = C::Fp;
    const GENERATOR: &'static [&'static str] = &C::G1;

    fn b() -> &'static C::Fp {
        &C::constants().b
    }

    fn cube_root() -> C::Fp {
        C::constants().omega[0]
    }

    fn times_3b(value: &C::Fp) -> C::Fp {
        const { assert!(3 * C::B < 32) }
        <C::Fp as Coordinate>::Lazy::settle(
            #[inline(always)]
            |i| <C::Fp as Coordinate>::Lazy::digit(value, i).scaled(3 * C::B),
        )
    }
}

impl<C: PrimeCurve> Side for G2<C> {
    type Curve = C;
    type F = Fp2<C::Fp>;
    const GENERATOR: &'static [&'static str] = &C::G2;

    fn b() -> &'static Self::F {
        &C::constants().twist_b
    }

    fn cube_root() -> Self::F {
        Fp2 { c0: C::constants().omega[1], c1: C::Fp::ZERO }
    }

    fn times_3b(value: &Self::F) -> Self::F {
        if const { matches!(C::Fp::TWIST, Twist::M) } {
            C::Fp::mul_by_xi_and(value, || 3 * C::B)
        } else {
            C::Fp::mul2(value, &C::constants().twist_3b)
        }
    }
}

/// A finite point, laid out as blst's affine points are.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Affine<S: Side> {
    /// The abscissa.
    pub x: S::F,
    /// The ordinate.
    pub y: S::F,
}

impl<S: Side> Affine<S> {
    /// The group's generator, where `S` has one lane.
    pub(crate) fn from_constants() -> Self {
        let (x, y) = S::GENERATOR.split_at(S::F::DEGREE);
        Self { x: from_hex(&x.concat()), y: from_hex(&y.concat()) }
    }

    fn right_side(x: &S::F) -> S::F {
        x.square().product(x) + *S::b()
    }

    pub(crate) fn is_on_curve(&self) -> Mask {
        self.y.square().equals(&Self::right_side(&self.x))
    }

    /// A point with this abscissa if there is one, and otherwise something off the curve.
    pub(crate) fn with_x(x: &S::F) -> Self {
        Self { x: *x, y: Self::right_side(x).sqrt() }
    }

    /// The point or its negative, whichever has the larger y if that is asked for.
    pub(crate) fn with_sign(&self, larger: Mask) -> Self {
        Self { x: self.x, y: S::F::select(self.y.is_larger() ^ larger, &self.y.neg(), &self.y) }
    }

    /// The negative.
    pub fn neg(&self) -> Self {
        Self { x: self.x, y: self.y.neg() }
    }
}

impl<C: PrimeCurve> Affine<G2<C>> {
    /// The endomorphism that multiplies G2 by p.
    pub fn psi(&self) -> Self {
        let [for_x, for_y] = &C::constants().psi;
        Self { x: self.x.conjugate().product(for_x), y: self.y.conjugate().product(for_y) }
    }
}

impl<S: Side<F: Gather<T::F>>, T: Side> Gather<Affine<T>> for Affine<S> {
    const WIDTH: usize = S::F::WIDTH;
    gather_fields!(Affine<T>, Affine { x, y });
}
