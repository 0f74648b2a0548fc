//! Fp12 = Fp2[w]/(w⁶ - ξ), held as two halves in Fp6 = Fp2[v] with v = w².

use super::{Fp2, Fp12, Tower};
use crate::{
    field::{Field, TABLE, operators, read_array},
    pairing::Extension,
    secret::Mask,
};

operators!(impl [F: Tower] Fp12<F> {
    Add::add = |a, b| Self::from_fn(|i| *a.at(i) + *b.at(i));
    Sub::sub = |a, b| Self::from_fn(|i| *a.at(i) - *b.at(i));
    Mul::mul = |a, b| a.updated(|a| F::mul12(a, b));
});

impl<F: Tower> Fp12<F> {
    /// A copy, after an operation that works in place.
    #[inline(always)]
    fn updated(&self, operation: impl FnOnce(&mut Self)) -> Self {
        let mut copy = *self;
        operation(&mut copy);
        copy
    }

    /// The inverses, for one inversion in Fp among them all.
    pub fn inverses(elements: &[Self]) -> Vec<Self> {
        let norm_and_cofactor = |f: &Self| {
            let [a, b, c] = (*f * f.conjugate()).0[0];
            let cofactor = [
                a.square() - (b * c).mul_by_xi(),
                c.square().mul_by_xi() - a * b,
                b.square() - a * c,
            ];
            (a * cofactor[0] + (c * cofactor[1] + b * cofactor[2]).mul_by_xi(), cofactor)
        };
        let (mut norms, cofactors): (Vec<_>, Vec<_>) =
            elements.iter().map(norm_and_cofactor).unzip();
        Fp2::invert_all(&mut norms);
        (elements.iter().zip(norms).zip(cofactors))
            .map(|((f, inverse), [a, b, c])| {
                f.conjugate() * Self([[a * inverse, b * inverse, c * inverse], [Fp2::ZERO; 3]])
            })
            .collect()
    }
}

impl<F: Tower> Field for Fp12<F> {
    const ZERO: Self = Self([[Fp2::ZERO; 3]; 2]);
    const ONE: Self = Self([[Fp2::ONE, Fp2::ZERO, Fp2::ZERO], [Fp2::ZERO; 3]]);
    const BYTES: usize = 12 * F::BYTES;

    #[inline(always)]
    fn square(&self) -> Self {
        self.updated(F::square12)
    }

    fn invert(&self) -> Self {
        Self::inverses(&[*self])[0]
    }

    fn is_zero(&self) -> Mask {
        (1..6).fold(self.at(0).is_zero(), |all, i| all & self.at(i).is_zero())
    }

    #[inline(never)]
    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        Self::from_fn(|i| Fp2::select(mask, if_true.at(i), if_false.at(i)))
    }

    #[inline(never)]
    fn scan(&mut self, masks: &[Mask; TABLE], entries: [&Self; TABLE], otherwise: &Self) {
        for i in 0..6 {
            self.0[i % 2][i / 2].scan(masks, entries.map(|entry| entry.at(i)), otherwise.at(i));
        }
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        read_array(bytes).map(|[a, b, c, d, e, f]| Self([[a, b, c], [d, e, f]]))
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.0.as_flattened().iter().for_each(|c| c.write(out));
    }
}

impl<F: Tower> Extension for Fp12<F> {
    fn conjugate(&self) -> Self {
        let [even, [a, b, c]] = &self.0;
        Self([*even, [a.neg(), b.neg(), c.neg()]])
    }

    #[inline(always)]
    fn cyclotomic_square(&self) -> Self {
        self.updated(F::cyclotomic_square)
    }

    fn mul_in_place(&mut self, other: &Self) {
        F::mul12(self, other);
    }

    fn cyclotomic_square_in_place(&mut self) {
        F::cyclotomic_square(self);
    }
}
