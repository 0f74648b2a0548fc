//! The η_T pairing, and its final exponentiation.

use std::marker::PhantomData;

use num_bigint::BigUint;

use super::{Checked, Extension, Factors, Gt, Miller, PairingCurve, eta_t_loop::MillerLoops};
use crate::{
    Curve,
    abelian::{Abelian, signed_digits},
    field::{Field, invert_all},
    points::binary::Affine,
    tower::gf4::Gf4,
};

/// The η_T pairing on the curve `C`.
pub struct EtaT<C>(PhantomData<C>);

impl<C: MillerLoops> PairingCurve for EtaT<C> {
    const CURVE: Curve = C::CURVE;
    type G1 = Affine<C>;
    type G2 = Affine<C>;
    type Prepared = Checked<Affine<C>>;
    type Target = Gf4<C>;

    fn order() -> BigUint {
        let power = |exponent: usize| BigUint::from(1u8) << exponent;
        (power(C::M) + power(C::M.div_ceil(2)) + 1u8) / C::COFACTOR
    }

    fn prepare(points: &[Affine<C>]) -> Vec<Option<Self::Prepared>> {
        Checked::all(points)
    }

    fn miller_loops(products: &[Factors<'_, Self>]) -> Vec<Miller<Gf4<C>>> {
        C::miller_loops(products)
    }

    /// The power (q² - 1)(q + 1 - 2^((m + 1)/2)), where q = 2^m.
    fn final_exponentiations(values: &[Miller<Gf4<C>>]) -> Vec<Gt<Gf4<C>>> {
        let mut inverses: Vec<_> = values.iter().map(|f| f.0).collect();
        invert_all(&mut inverses);
        let hard_part = |(f, inverse): (&Miller<Gf4<C>>, Gf4<C>)| {
            let f = f.0.conjugate() * inverse;
            Gt(f * f.frobenius() * f.square_times(C::M.div_ceil(2)).conjugate())
        };
        values.iter().zip(inverses).map(hard_part).collect()
    }

    fn all_in_gt(elements: &[Gf4<C>]) -> Vec<bool> {
        let order = signed_digits(&Self::order(), 5);
        // Negative digits invert by conjugating, which the first condition justifies.
        let is_member = |element: &Gf4<C>| {
            (*element * element.conjugate()).equals(&Gf4::ONE).reveal()
                && Gt(*element).times(&order).is_identity().reveal()
        };
        elements.iter().map(is_member).collect()
    }

    fn to_tate(value: &Gt<Gf4<C>>) -> Gt<Gf4<C>> {
        Gt(value.0.conjugate().frobenius())
    }

    fn to_textbook(values: &[Gt<Gf4<C>>]) -> Vec<Gt<Gf4<C>>> {
        values.to_vec()
    }

    fn from_textbook(value: &Gt<Gf4<C>>) -> Gt<Gf4<C>> {
        *value
    }
}
