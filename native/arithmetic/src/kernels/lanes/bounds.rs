//! The heaviest column that the formulas of `tower` make, worked out when they are compiled.

/// The range of a column, in units of the largest column of one product in Fp.
#[derive(Clone, Copy)]
struct Range(i64, i64);

impl Range {
    const fn add(self, other: Self, factor: i64) -> Self {
        let (low, high) = if factor < 0 { (other.1, other.0) } else { (other.0, other.1) };
        Self(self.0 + factor * low, self.1 + factor * high)
    }
}

/// The ranges of both coefficients in Fp2.
#[derive(Clone, Copy)]
struct Ranges([Range; 2]);

impl Ranges {
    const ZERO: Self = Self([Range(0, 0); 2]);

    const fn add(self, other: Self, factor: i64) -> Self {
        Self([self.0[0].add(other.0[0], factor), self.0[1].add(other.0[1], factor)])
    }

    const fn xi(self, xi_0: i64, minus_beta: i64) -> Self {
        let [c0, c1] = self.0;
        Self([Range(0, 0).add(c0, xi_0).add(c1, -minus_beta), c0.add(c1, xi_0)])
    }

    const fn weight(self) -> i64 {
        let [Range(a, b), Range(c, d)] = self.0;
        largest(&[-a, b, -c, d])
    }
}

const fn largest(numbers: &[i64]) -> i64 {
    match numbers {
        [] => 0,
        [first, rest @ ..] if *first > largest(rest) => *first,
        [_, rest @ ..] => largest(rest),
    }
}

/// For a radix in which Karatsuba's terms cancel, so that a result has its schoolbook columns.
pub const fn with_cancelling(xi_0: u64, minus_beta: u64) -> u64 {
    let (xi_0, beta) = (xi_0.cast_signed(), minus_beta.cast_signed());
    // The weights of a·b and of ξ·a·b in Fp2, whose digits may have either sign.
    let plain = 1 + beta;
    let (same, differing) = ([xi_0 - beta, 1 + xi_0], [xi_0 + beta, 1 - xi_0]);
    let twisted =
        largest(&[same[0].abs() + beta * same[1], differing[0] + beta * differing[1].abs()]);
    // A square has the terms of a product, and one more for what settling a factor changed.
    let square = plain + 5 * twisted + 2 * plain * (2 + xi_0 + beta);
    // Then a line with a coefficient of weight 2, and a cyclotomic square.
    largest(&[square, plain + 3 * twisted, 6 * twisted]).cast_unsigned()
}

/// For a radix with no negative digit, in which nothing cancels.
pub const fn without_cancelling(xi_0: u64, minus_beta: u64) -> u64 {
    let (xi_0, beta) = (xi_0.cast_signed(), minus_beta.cast_signed());
    let product = Ranges([Range(-beta, 1), Range(-2, 1)]);
    let square = Ranges([Range(0, beta), Range(0, 2)]);
    // The coefficients of `mul6`, which bound those of the sparse products too.
    let crossed = product.add(product, -2);
    let c0 = product.add(crossed.xi(xi_0, beta), 1);
    let (c1, c2) = (crossed.add(product.xi(xi_0, beta), 1), crossed.add(product, 1));
    largest(&[
        c0.add(c0, -2).weight(),
        c1.add(c1, -2).weight(),
        c0.add(c0, -1).add(c2.xi(xi_0, beta), -1).weight(),
        c1.add(c1, -1).add(c0, -1).weight(),
        Ranges::ZERO.add(square.add(square, -2).xi(xi_0, beta), 3).weight(),
    ])
    .cast_unsigned()
}
