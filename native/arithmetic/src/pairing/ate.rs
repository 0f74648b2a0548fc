//! A prime curve and its points as the other crates see them, on the kernel in use.

use std::marker::PhantomData;

use num_bigint::BigUint;

use super::{Checked, Factors, Gt, Miller, Mixed, PairingCurve, Point, prepared::Lines};
use crate::{
    Curve, Kernel,
    field::Field,
    kernels::{
        dispatch::Vectorized,
        routines::{GroupRoutines, Routines},
    },
    multiples::RandomScalar,
    points::{
        affine::{Affine, G1, G2, Side},
        projective::Projective,
    },
    secret::Mask,
    tower::{Coordinate, Fp12},
};

fn routines<C: Vectorized>() -> &'static dyn Routines<C> {
    C::routines(Kernel::current())
}

/// G1 or G2 of a curve in 64-bit words.
pub trait Subgroup: Side {
    #[doc(hidden)]
    fn routines() -> &'static dyn GroupRoutines<Self>;
}

impl<C: Vectorized> Subgroup for G1<C> {
    fn routines() -> &'static dyn GroupRoutines<Self> {
        routines::<C>().g1()
    }
}

impl<C: Vectorized> Subgroup for G2<C> {
    fn routines() -> &'static dyn GroupRoutines<Self> {
        routines::<C>().g2()
    }
}

impl<S: Subgroup> Point for Affine<S> {
    const DEGREE: usize = S::F::DEGREE;
    type Coordinate = S::F;
    type Projective = Projective<S>;

    fn generator() -> Self {
        Self::from_constants()
    }

    fn new(x: S::F, y: S::F) -> Option<Self> {
        Some(Self { x, y }).filter(|point| point.is_on_curve().reveal())
    }

    fn xy(&self) -> [S::F; 2] {
        [self.x, self.y]
    }

    fn sign(&self) -> Mask {
        self.y.is_larger()
    }

    fn decompress(points: &[(S::F, Mask)]) -> Vec<Option<Self>> {
        S::routines().decompress(points)
    }

    fn lift(seed: u64) -> Option<Self> {
        let small = S::F::read(&[&vec![0; S::F::BYTES - 8][..], &seed.to_be_bytes()].concat())?;
        // The inverse spreads the seed over every coefficient.
        Self::decompress(&[((small + S::F::ONE).invert(), Mask::from_bit(seed & 1))])[0]
    }

    fn neg(&self) -> Self {
        Affine::neg(self)
    }

    fn to_projective(self) -> Projective<S> {
        Affine::to_projective(self)
    }

    fn from_projective(point: &Projective<S>) -> Option<Self> {
        Projective::normalize(&[*point])[0]
    }

    fn in_subgroup(points: &[Self]) -> Vec<bool> {
        S::routines().in_subgroup(points)
    }

    fn sums(lists: &[&[(Checked<Self>, RandomScalar)]]) -> Vec<Option<Self>> {
        S::routines().sums(lists)
    }
}

/// The optimal ate pairing on the curve `C`.
pub struct Ate<C>(PhantomData<C>);

impl<C: Vectorized> Ate<C> {
    fn public_powers(values: &[Gt<Fp12<C::Fp>>], parts: &[Vec<i8>]) -> Vec<Gt<Fp12<C::Fp>>> {
        let values: Vec<_> = values.iter().map(|value| value.0).collect();
        routines::<C>().powers(&values, parts).into_iter().map(Gt).collect()
    }
}

impl<C: Vectorized> PairingCurve for Ate<C> {
    const CURVE: Curve = C::CURVE;
    type G1 = Affine<G1<C>>;
    type G2 = Affine<G2<C>>;
    type Prepared = Lines<C>;
    type Target = Fp12<C::Fp>;

    fn order() -> BigUint {
        C::constants().order.clone()
    }

    fn prepare(points: &[Self::G2]) -> Vec<Option<Self::Prepared>> {
        routines::<C>().prepare(points)
    }

    fn miller_loops(products: &[Factors<'_, Self>]) -> Vec<Miller<Self::Target>> {
        let mixed = products
            .iter()
            .cloned()
            .map(|prepared| Mixed::<Self> { unprepared: Vec::new(), prepared });
        let values = Self::mixed_miller_loops(&mixed.collect::<Vec<_>>());
        values.into_iter().map(|value| value.expect("a prepared point has order r")).collect()
    }

    fn mixed_miller_loops(products: &[Mixed<'_, Self>]) -> Vec<Option<Miller<Self::Target>>> {
        routines::<C>().miller_loops(products).into_iter().map(|f| f.map(Miller)).collect()
    }

    fn final_exponentiations(values: &[Miller<Self::Target>]) -> Vec<Gt<Self::Target>> {
        let values: Vec<_> = values.iter().map(|value| value.0).collect();
        routines::<C>().final_exponentiations(&values).into_iter().map(Gt).collect()
    }

    fn all_in_gt(elements: &[Self::Target]) -> Vec<bool> {
        routines::<C>().in_gt(elements)
    }

    fn to_textbook(values: &[Gt<Self::Target>]) -> Vec<Gt<Self::Target>> {
        Self::public_powers(values, &C::constants().to_textbook)
    }

    fn from_textbook(value: &Gt<Self::Target>) -> Gt<Self::Target> {
        Self::public_powers(&[*value], &C::constants().from_textbook)[0]
    }
}
