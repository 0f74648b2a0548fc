//! Every lazily reduced formula, on the digits that take its carries and columns furthest.
//!
//! The formulas are polynomials, so the lanes must agree with the words on any input at all.

use super::gather::{Gather, Load};
use crate::{
    abelian::Abelian,
    curves::{constants::Step, prime_curve::PrimeCurve},
    field::Field,
    pairing::{
        affine_walk::AffineWalk,
        cyclotomic::{compress, compressed, unscale},
        lines::Walk,
    },
    points::{
        affine::{Affine, G1, G2},
        jacobian::Jacobian,
        projective::Projective,
    },
    secret::Mask,
    tower::{Coordinate, Fp2, Fp12, Line, Tower},
};

/// There is a pattern for each choice of lowest or highest digits in twelve coefficients.
pub const PATTERNS: usize = 1 << 12;

/// Whether the lanes of `L` agree with the words, on one pattern each, from `first` onward.
pub fn agree<C: PrimeCurve, L: PrimeCurve<Fp: Load<C::Fp>>>(first: usize) -> bool {
    let element = |stride: usize| {
        let coefficient =
            |bit: usize| L::Fp::extreme(|lane| ((first + lane) * stride) >> bit & 1 == 1);
        Fp12::from_fn(|i| Fp2 { c0: coefficient(2 * i), c1: coefficient(2 * i + 1) })
    };
    // The second operand is the same pattern, and then an unrelated one.
    [element(1), element(1365)].iter().all(|b| {
        let a = element(1);
        let found: Vec<_> = everything::<L>(&a, b).iter().map(Fp12::scatter).collect();
        a.scatter().iter().zip(b.scatter()).enumerate().all(|(lane, (a, b))| {
            let mut results = everything::<C>(a, &b).into_iter().zip(&found);
            results.all(|(expected, found)| expected.equals(&found[lane]).reveal())
        })
    })
}

fn everything<C: PrimeCurve>(a: &Fp12<C::Fp>, b: &Fp12<C::Fp>) -> Vec<Fp12<C::Fp>> {
    let ([first, second], [third, fourth]) = (a.0, b.0);
    let [x, y, z] = third;
    let mut results = vec![*a; 6];
    C::Fp::mul12(&mut results[0], b);
    C::Fp::square12(&mut results[1]);
    C::Fp::cyclotomic_square(&mut results[2]);
    C::Fp::mul_by_line(&mut results[3], &Line { slope: x, offset: y }, &[z.c0, z.c1]);
    C::Fp::mul_by_sparse(&mut results[4], &fourth);
    compress::<C>(&mut results[5]);
    C::Fp::compressed_square(compressed(&mut results[5]));
    unscale(&mut results[5]);
    results.push(Fp12([[first[0] * x, x.square(), x.mul_by_xi()], [x + y, x - y, x.triple()]]));

    let [p, q] = [first, second].map(|[x, y, z]| Projective::<G2<C>> { x, y, z });
    results.push(Fp12([p.add(&q), p.double()].map(|point| [point.x, point.y, point.z])));
    let [p, q] = [first, second].map(|[x, y, _]| Projective::<G1<C>> { x: x.c0, y: x.c1, z: y.c0 });
    let (sum, double) = (p.add(&q), p.double());
    let pair = |c0, c1| Fp2 { c0, c1 };
    results.push(Fp12([[pair(sum.x, double.x), pair(sum.y, double.y), pair(sum.z, double.z)]; 2]));
    let [mut double, mut sum] = [first, second].map(|[x, y, z]| Jacobian { x, y, z });
    sum.add(&double);
    double.double();
    results.push(Fp12([double, sum].map(|point| [point.x, point.y, point.z])));
    let mut walk = Walk::<C>::new(&Affine { x, y });
    let lines = [Step::Double, Step::Add(0)].map(|step| walk.step(step).map(|c| c.product(&z)));
    results.push(Fp12(lines));
    let point = Affine::<G1<C>> { x: z.c0, y: z.c1 };
    let mut walk = AffineWalk::start_all(&[(point, Affine { x, y })]).remove(0);
    let steps = [Step::Double, Step::Add(0)].map(|step| {
        let norm = walk.run(step).norm();
        let Line { slope, offset } = walk.step(step, &first[0], Mask::from_bit(0));
        [slope, offset.scale(&z.c0), pair(norm, norm)]
    });
    results.push(Fp12(steps));
    results
}
