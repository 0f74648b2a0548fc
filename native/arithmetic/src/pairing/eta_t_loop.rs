//! The Miller loop of η_T, with no square roots, and a different pair in each lane.
//!
//! The usual loop multiplies h = (m + 1)/2 lines, taking square roots of P and squares of Q as it
//! goes. Here line k is replaced by its 2^k-th root, and the lines are taken last first, with a
//! squaring of the product between them. The value is the same, Q stays fixed, P needs only
//! fourth powers, and the pairs of a product share the squarings.

use super::{Checked, Miller};
use crate::{
    curves::binary_curve::BinaryCurve,
    field::{Field, gf::Gf},
    kernels::carryless::{
        packed::PackedGf,
        word::{Routine, Word},
    },
    points::binary::Affine,
    tower::gf4::Gf4,
};

pub type Factor<'a, C> = (Checked<Affine<C>>, &'a Checked<Affine<C>>);

/// A curve with its own copy of [`Loops`], which is therefore compiled in this crate alone.
pub trait MillerLoops: BinaryCurve {
    fn miller_loops(products: &[Vec<Factor<'_, Self>>]) -> Vec<Miller<Gf4<Self>>>;
}

/// The Miller loops of some products.
pub struct Loops<'a, C: BinaryCurve>(pub &'a [Vec<Factor<'a, C>>]);

impl<C: BinaryCurve> Routine for Loops<'_, C> {
    type Output = Vec<Miller<Gf4<C>>>;

    fn run<W: Word>(self) -> Self::Output {
        let mut values = vec![Miller(Gf4::ONE); self.0.len()];
        let mut multiply = |owner: usize, factor| values[owner].0 = values[owner].0 * factor;
        // A product fills all lanes as far as it can. Pairs left over ride with other products'.
        let mut leftovers = Vec::new();
        for (owner, factors) in self.0.iter().enumerate() {
            let rows = factors.chunks_exact(W::LANES);
            leftovers.extend(rows.remainder().iter().map(|&factor| (owner, factor)));
            if rows.len() > 0 {
                let rows: Vec<_> = rows.map(|row| [row[0], row[W::LANES - 1]]).collect();
                miller_loop::<C, W>(&rows).into_iter().for_each(|lane| multiply(owner, lane));
            }
        }
        for row in leftovers.chunks(W::LANES) {
            let lanes = miller_loop::<C, W>(&[[row[0].1, row[row.len() - 1].1]]);
            row.iter().zip(lanes).for_each(|(&(owner, _), lane)| multiply(owner, lane));
        }
        values
    }
}

/// P and Q in each lane.
struct Row<C: BinaryCurve, W: Word> {
    x1: PackedGf<C, W>,
    y1: PackedGf<C, W>,
    x2: PackedGf<C, W>,
    y2: PackedGf<C, W>,
}

impl<C: BinaryCurve, W: Word> Row<C, W> {
    #[inline(always)]
    fn new([(p, q), (r, s)]: &[Factor<'_, C>; 2]) -> Self {
        let (p, q, r, s) = (p.point(), q.point(), r.point(), s.point());
        Self {
            x1: PackedGf::gather(&p.x.0, &r.x.0),
            y1: PackedGf::gather(&p.y.0, &r.y.0),
            x2: PackedGf::gather(&q.x.0, &s.x.0),
            y2: PackedGf::gather(&q.y.0, &s.y.0),
        }
    }
}

/// For each lane, the Miller value of the product down the rows.
fn miller_loop<C: BinaryCurve, W: Word>(rows: &[[Factor<'_, C>; 2]]) -> Vec<Gf4<C>> {
    W::enter(
        #[inline(always)]
        || {
            let zero = PackedGf::<C, W>::gather(&C::ZERO, &C::ZERO);
            let mut f = [zero.plus_bit(true), zero, zero, zero];
            let mut moving = Vec::with_capacity(rows.len());
            for row in rows {
                let row = Row::new(row);
                moving.push(Row { x1: row.x1.square(), y1: row.y1.square(), ..row });
            }
            for k in (0..C::M.div_ceil(2)).rev() {
                let [c0, c1, c2, c3] = [f[0].square(), f[1].square(), f[2].square(), f[3].square()];
                f = [c0 ^ c1 ^ c3, c1 ^ c2, c2 ^ c3, c3];
                // The 2^k-th roots of u and v are their 2^twist-th powers.
                let twist = k.wrapping_neg() % 4;
                let constant = C::B ^ (C::M % 8 == 7) ^ (twist >= 2);
                for Row { x1, y1, x2, y2 } in &mut moving {
                    let (mut g0, mut g1) =
                        (((*x1 * *x2) ^ *y1 ^ *y2).plus_bit(constant), *x1 ^ *x2);
                    if twist % 2 == 1 {
                        (g0, g1) = (g0 ^ g1, g1.plus_bit(true));
                    }
                    multiply_by_line(&mut f, &g0, &g1);
                    (*x1, *y1) = (x1.square().square(), y1.square().square());
                }
            }
            for row in rows {
                let Row { x1, y1, x2, y2 } = Row::new(row);
                let g1 = (x1 ^ x2).plus_bit(true);
                multiply_by_line(&mut f, &((x1.plus_bit(true) * g1) ^ y1 ^ y2), &g1);
            }
            (0..W::LANES).map(|lane| Gf4(f.each_ref().map(|c| Gf(c.lane(lane))))).collect()
        },
    )
}

/// Multiplies by g0 + g1·u + v, in six products.
#[inline(always)]
fn multiply_by_line<C: BinaryCurve, W: Word>(
    f: &mut [PackedGf<C, W>; 4],
    g0: &PackedGf<C, W>,
    g1: &PackedGf<C, W>,
) {
    let [a0, a1, b0, b1] = f;
    let (g, b) = (*g0 ^ *g1, *b0 ^ *b1);
    let (a_low, a_high, a_crossed) = (*a0 * *g0, *a1 * *g1, (*a0 ^ *a1) * g);
    let (b_low, b_high, b_crossed) = (*b0 * *g0, *b1 * *g1, b * g);
    *f = [
        a_low ^ a_high ^ *b1,
        a_low ^ a_crossed ^ b,
        b_low ^ b_high ^ *a0 ^ *b0,
        b_low ^ b_crossed ^ *a1 ^ *b1,
    ];
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;
    use crate::{
        abelian::Abelian,
        binary::{Ss163, Ss283, Ss1223},
        kernels::carryless::{dispatch::run_on_best, x86},
        pairing::Point,
    };

    fn every_word_agrees<C: BinaryCurve>() {
        let p = Checked::all(&[Affine::<C>::generator()])[0].unwrap();
        let multiple = p.point().to_projective().times(&[1, 0, 0, 3]);
        let q = Checked::assume(Affine::from_projective(&multiple).unwrap());
        let products = [vec![(p, &q)], vec![(q, &q), (p, &p), (q, &p)], vec![], vec![(p, &p)]];
        let bytes = |values: Vec<Miller<Gf4<C>>>| values.iter().map(|f| f.0.to_bytes()).collect();
        let portable: Vec<_> = bytes(Loops(&products).run::<u128>());
        assert_eq!(bytes(run_on_best(Loops(&products))), portable);
        if let Ok(values) = x86::run_narrow(Loops(&products)) {
            assert_eq!(bytes(values), portable);
        }
    }

    #[test]
    fn portable_pclmul_and_vpclmul_agree() {
        every_word_agrees::<Ss163>();
        every_word_agrees::<Ss283>();
        every_word_agrees::<Ss1223>();
    }
}
