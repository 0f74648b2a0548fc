//! Affine points of the curve and of its twist.

use std::marker::PhantomData;

use super::{
    PrimeCurve,
    projective::Projective,
    tower::{Coordinate, Fp2},
};
use crate::{
    field::{Field, from_hex},
    pairing::Point,
    secret::Mask,
};

/// The curve y² = x³ + b that holds one of a pairing's two groups.
pub trait Side: Copy + Send + Sync + 'static {
    /// The curve whose group this is.
    type Curve: PrimeCurve;
    /// The field of the coordinates.
    type F: Coordinate;
    /// The coefficients of x and y, in hex.
    const GENERATOR: &'static [&'static str];

    /// The product by b.
    fn times_b(value: &Self::F) -> Self::F;
    /// Whether each point has order r.
    fn in_subgroup(points: &[Affine<Self>]) -> Vec<Mask>;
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

    #[inline(always)]
    fn times_b(value: &C::Fp) -> C::Fp {
        (0..C::B.ilog2()).rev().fold(*value, |sum, bit| {
            if C::B >> bit & 1 == 1 { sum.double() + *value } else { sum.double() }
        })
    }

    fn in_subgroup(points: &[Affine<Self>]) -> Vec<Mask> {
        C::in_g1(points)
    }
}

impl<C: PrimeCurve> Side for G2<C> {
    type Curve = C;
    type F = Fp2<C::Fp>;
    const GENERATOR: &'static [&'static str] = &C::G2;

    fn times_b(value: &Self::F) -> Self::F {
        *value * C::constants().twist_b
    }

    fn in_subgroup(points: &[Affine<Self>]) -> Vec<Mask> {
        points.iter().map(C::in_g2).collect()
    }
}

/// Laid out as blst's affine points are.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Affine<S: Side> {
    /// The abscissa.
    pub x: S::F,
    /// The ordinate.
    pub y: S::F,
}

impl<S: Side> Affine<S> {
    fn right_side(x: &S::F) -> S::F {
        x.square() * *x + S::times_b(&S::F::ONE)
    }

    fn with_x(x: S::F, larger: Mask) -> Option<Self> {
        let y = Self::right_side(&x).sqrt();
        Self::new(x, S::F::select(y.is_larger() ^ larger, &y.neg(), &y))
    }
}

impl<C: PrimeCurve> Affine<G2<C>> {
    /// The endomorphism that multiplies G2 by p.
    pub fn psi(&self) -> Self {
        let [for_x, for_y] = C::constants().psi;
        Self { x: self.x.conjugate() * for_x, y: self.y.conjugate() * for_y }
    }
}

impl<S: Side> Point for Affine<S> {
    const DEGREE: usize = S::F::DEGREE;
    type Coordinate = S::F;
    type Projective = Projective<S>;

    fn generator() -> Self {
        let (x, y) = S::GENERATOR.split_at(Self::DEGREE);
        Self::new(from_hex(&x.concat()), from_hex(&y.concat())).expect("a constant")
    }

    fn new(x: S::F, y: S::F) -> Option<Self> {
        y.square().equals(&Self::right_side(&x)).reveal().then_some(Self { x, y })
    }

    fn xy(&self) -> [S::F; 2] {
        [self.x, self.y]
    }

    fn sign(&self) -> Mask {
        self.y.is_larger()
    }

    fn decompress(points: &[(S::F, Mask)]) -> Vec<Option<Self>> {
        points.iter().map(|&(x, larger)| Self::with_x(x, larger)).collect()
    }

    fn lift(seed: u64) -> Option<Self> {
        let small = S::F::read(&[&vec![0; S::F::BYTES - 8][..], &seed.to_be_bytes()].concat())?;
        // The inverse spreads the seed over every coefficient.
        Self::with_x((small + S::F::ONE).invert(), Mask::from_bit(seed & 1))
    }

    fn neg(&self) -> Self {
        Self { x: self.x, y: self.y.neg() }
    }

    fn to_projective(self) -> Projective<S> {
        Projective { x: self.x, y: self.y, z: S::F::ONE }
    }

    fn from_projective(point: &Projective<S>) -> Option<Self> {
        let inverse = point.z.invert();
        (!point.z.is_zero().reveal()).then(|| Self { x: point.x * inverse, y: point.y * inverse })
    }

    fn in_subgroup(points: &[Self]) -> Vec<bool> {
        S::in_subgroup(points).into_iter().map(Mask::reveal).collect()
    }
}
