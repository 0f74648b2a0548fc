//! The isogeny that carries the simplified SWU map's points to the pairing's curve.

use crate::field::Field;

/// From y² = x³ + ax + b, the map (x, y) → (n(x)/h(x)², y·m(x)/h(x)³). Coefficients ascend.
pub struct Isogeny<F> {
    h: Vec<F>,
    n: Vec<F>,
    m: Vec<F>,
}

impl<F: Field> Isogeny<F> {
    /// Kohel's form of Vélu's formulas, for the monic kernel polynomial `h`. The image is then
    /// scaled by 1/`divisor`, which gives the rational maps of RFC 9380, appendix E.
    pub fn new(a: F, b: F, h: Vec<F>, divisor: F) -> Self {
        let cubic = [b, a, F::ZERO, F::ONE];
        let (half, slope) = (h.len() - 1, derivative(&h));
        let linear = [h[half - 1].double(), small(2 * half as i64 + 1)];
        let n = combination(&[
            (1, &[&linear, &h, &h]),
            (-2, &[&derivative(&cubic), &slope, &h]),
            (4, &[&cubic, &slope, &slope]),
            (-4, &[&cubic, &derivative(&slope), &h]),
        ]);
        let m = combination(&[(1, &[&derivative(&n), &h]), (-2, &[&n, &slope])]);
        let scale = divisor.invert();
        let (n, m) = (product(&n, &[scale.square()]), product(&m, &[scale.square() * scale]));
        Self { h, n, m }
    }

    /// The same map over another form of the field.
    pub fn map<G>(&self, convert: impl Fn(&F) -> G) -> Isogeny<G> {
        let [h, n, m] = [&self.h, &self.n, &self.m].map(|f| f.iter().map(&convert).collect());
        Isogeny { h, n, m }
    }

    /// The image of (x/d, y), in projective coordinates. A point of the kernel gives infinity.
    pub fn apply(&self, x: &F, d: &F, y: &F) -> [F; 3] {
        let next = |power: &F| Some(*power * *d);
        let powers: Vec<F> = std::iter::successors(Some(*d), next).take(self.m.len() - 1).collect();
        // Horner's rule, times the power of d that clears the denominators.
        let [h, n, m] = [&self.h, &self.n, &self.m].map(|f| {
            let (top, lower) = f.split_last().expect("a polynomial");
            lower.iter().rev().zip(&powers).fold(*top, |sum, (c, power)| sum * *x + *c * *power)
        });
        [n * h, m * *y * *d, h.square() * h * *d]
    }
}

/// An integer as an element of the field.
pub fn small<F: Field>(integer: i64) -> F {
    let size = (0..integer.abs()).fold(F::ZERO, |sum, _| sum + F::ONE);
    if integer < 0 { size.neg() } else { size }
}

fn derivative<F: Field>(f: &[F]) -> Vec<F> {
    (1..f.len()).map(|i| f[i] * small(i as i64)).collect()
}

fn product<F: Field>(f: &[F], g: &[F]) -> Vec<F> {
    let mut product = vec![F::ZERO; (f.len() + g.len()).saturating_sub(1)];
    for (i, a) in f.iter().enumerate() {
        product[i..].iter_mut().zip(g).for_each(|(sum, b)| *sum = *sum + *a * *b);
    }
    product
}

/// A sum of integers times products of polynomials.
fn combination<F: Field>(terms: &[(i64, &[&[F]])]) -> Vec<F> {
    let mut sum = Vec::new();
    for (integer, factors) in terms {
        let term = factors.iter().fold(vec![small(*integer)], |term, f| product(&term, f));
        sum.resize(sum.len().max(term.len()), F::ZERO);
        sum.iter_mut().zip(term).for_each(|(sum, c)| *sum = *sum + c);
    }
    sum
}
