//! GF(2^4m), with u² = u + 1 and v² = v + u.

use std::array;

use crate::{
    curves::binary_curve::BinaryCurve,
    field::{Field, gf::Gf, operators, read_array},
    pairing::Extension,
    secret::Mask,
};

/// The coefficients of 1, u, v and uv.
#[derive(Clone, Copy)]
pub struct Gf4<C: BinaryCurve>(pub [Gf<C>; 4]);

operators!(impl [C: BinaryCurve] Gf4<C> {
    Add::add = |a, b| Self(array::from_fn(|i| a.0[i] + b.0[i]));
    Sub::sub = |a, b| *a + *b;
    Mul::mul = Self::product;
});

impl<C: BinaryCurve> Gf4<C> {
    fn product(&self, other: &Self) -> Self {
        let quadratic = |a0: Gf<C>, a1, b0, b1| {
            let low = a0 * b0;
            (low + a1 * b1, low + (a0 + a1) * (b0 + b1))
        };
        let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = (self.0, other.0);
        let low = quadratic(a0, a1, b0, b1);
        let high = quadratic(a2, a3, b2, b3);
        let crossed = quadratic(a0 + a2, a1 + a3, b0 + b2, b1 + b3);
        Self([low.0 + high.1, low.1 + high.0 + high.1, crossed.0 + low.0, crossed.1 + low.1])
    }

    /// Squares the basis, but not the coefficients. Four times over, it changes nothing.
    fn square_basis(self, times: usize) -> Self {
        (0..times % 4)
            .fold(self, |Self([c0, c1, c2, c3]), _| Self([c0 + c1 + c3, c1 + c2, c2 + c3, c3]))
    }

    /// The power 2^times.
    pub fn square_times(mut self, times: usize) -> Self {
        Gf::square_all(&mut self.0, times);
        self.square_basis(times)
    }

    /// The power 2^m, which fixes the coefficients.
    pub fn frobenius(&self) -> Self {
        self.square_basis(C::M)
    }
}

impl<C: BinaryCurve> Field for Gf4<C> {
    const ZERO: Self = Self([Gf::ZERO; 4]);
    const ONE: Self = Self([Gf::ONE, Gf::ZERO, Gf::ZERO, Gf::ZERO]);
    const BYTES: usize = 4 * Gf::<C>::BYTES;

    fn square(&self) -> Self {
        self.square_times(1)
    }

    fn invert(&self) -> Self {
        let half_norm = *self * self.conjugate();
        let inverse_norm = (half_norm * half_norm.frobenius()).0[0].invert();
        Self((self.conjugate() * half_norm.frobenius()).0.map(|c| c * inverse_norm))
    }

    fn is_zero(&self) -> Mask {
        let [a, b, c, d] = self.0.each_ref().map(Gf::is_zero);
        a & b & c & d
    }

    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        Self(array::from_fn(|i| Gf::select(mask, &if_true.0[i], &if_false.0[i])))
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        read_array(bytes).map(Self)
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.0.iter().for_each(|c| c.write(out));
    }
}

impl<C: BinaryCurve> Extension for Gf4<C> {
    fn conjugate(&self) -> Self {
        self.square_basis(2 * C::M)
    }

    fn cyclotomic_square(&self) -> Self {
        self.square()
    }
}
