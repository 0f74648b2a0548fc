//! One element of Fp12 across the lanes, for a pairing that has no company.
//!
//! Lane i of a vector in Fp2 holds the coefficient of wⁱ, and the last two lanes hold zero. A
//! product is then a sum of a few products of that vector, shuffled, with one reduction.

use std::{array, mem::MaybeUninit};

use super::{
    array::room,
    packed2::InColumns2,
    radix::{Packed, Packed2, Radix, Single},
    shuffle::{SECOND, shuffle},
    simd::{Ifma, Simd, Words},
    spread_point::{self, SpreadWalk},
    sums::SumsOfProducts,
    toeplitz::Toeplitz,
};
use crate::{
    curves::{constants::Step, prime_curve::PrimeCurve},
    field::{
        Field,
        lazy::{Lazy, Linear},
        limbs::WordField,
    },
    kernels::{
        gather::{Gather, Load},
        lane_curve::Lone,
    },
    pairing::{
        accumulator::Accumulator,
        cyclotomic::Cyclotomic,
        final_exponentiation::{easy_part, hard_part},
        miller::{Strand, miller_loop},
    },
    points::affine::{Affine, G1, G2},
    secret::Mask,
    tower::{Coordinate, Fp2, Fp12, Line, Tower},
};

/// A lane that holds zero.
const ZERO: u64 = 6;

/// The indices of a shuffle that leaves the last two lanes zero.
const fn lanes([a, b, c, d, e, f]: [u64; 6]) -> Words {
    Words([a, b, c, d, e, f, ZERO, ZERO])
}

/// From f and ξf, the coefficients of f·w^power.
const fn rotation(power: u64) -> Words {
    let (mut indices, mut k) = ([0; 6], 0);
    while k < 6 {
        indices[k as usize] = if k >= power { k - power } else { SECOND + 6 + k - power };
        k += 1;
    }
    lanes(indices)
}

/// The indices of the two factors of each product in a sum.
type Shuffles<const K: usize> = [[Words; 2]; K];

/// The terms of a product by the sum of `powers` of w, whose coefficients are in the first lanes.
const fn product_terms<const K: usize>(powers: [usize; K]) -> Shuffles<K> {
    let (mut terms, mut i) = ([[Words::splat(0); 2]; K], 0);
    while i < K {
        terms[i] = [lanes([i as u64; 6]), rotation(powers[i] as u64)];
        i += 1;
    }
    terms
}

/// The 21 different products of a square. The first factor is from f and 2f, and the second from f
/// and ξf.
const SQUARE: Shuffles<4> = {
    let (mut terms, mut used, mut i) = ([[lanes([ZERO; 6]); 2]; 4], [0; 6], 0);
    while i < 6 {
        let mut j = i;
        while j < 6 {
            let k = (i + j) as usize % 6;
            terms[used[k]][0].0[k] = if i < j { SECOND + i } else { i };
            terms[used[k]][1].0[k] = if i + j >= 6 { SECOND + j } else { j };
            used[k] += 1;
            j += 1;
        }
        i += 1;
    }
    terms
};

/// From two sources, the first in the even lanes and the second in the odd ones.
const ALTERNATE: Words = lanes([0, SECOND + 1, 2, SECOND + 3, 4, SECOND + 5]);

#[derive(Clone, Copy)]
pub struct Spread<R: Radix>(Packed2<R>);

impl<R: SumsOfProducts<Vector: Ifma>> Spread<R> {
    /// Puts the coefficients in the first lanes, and zeros in the rest.
    fn with(coefficients: &[Fp2<Single<R>>], fill: fn(&[&Single<R>; 8]) -> Packed<R>) -> Self {
        let zero = Fp2::ZERO;
        let lanes: [_; 8] = array::from_fn(|lane| coefficients.get(lane).unwrap_or(&zero));
        Self(Fp2 { c0: fill(&lanes.map(|c| &c.c0)), c1: fill(&lanes.map(|c| &c.c1)) })
    }

    fn from_coefficients(coefficients: &[Fp2<Single<R>>]) -> Self {
        Self::with(coefficients, |lanes| Packed::gather(&|lane| lanes[lane]))
    }

    pub fn new(f: &Fp12<Single<R>>) -> Self {
        Self::from_coefficients(&array::from_fn::<_, 6, _>(|i| *f.at(i)))
    }

    pub fn to_words(self) -> Fp12<Single<R>> {
        let coefficients = self.0.scatter();
        Fp12::from_fn(|i| coefficients[i])
    }

    /// Replaces f by a sum of products. Each is a shuffle of `left` times one of f and ξf.
    #[inline(never)]
    fn sum_of_products<const K: usize>(&mut self, left: [&Packed2<R>; 2], terms: &Shuffles<K>) {
        const { assert!(K as u64 <= InColumns2::<R>::PRODUCT_CAPACITY) }
        let (right, mut rooms) =
            ([&self.0, &Toeplitz::twisted(&self.0)], [const { room::<_, 2>() }; K]);
        let mut terms = terms.iter();
        let factors = rooms.each_mut().map(|[a, b]| {
            let [first, second] = terms.next().expect("as many as the rooms");
            (Self::shuffled(a, left, first), Self::shuffled(b, right, second))
        });
        R::digits_into(&mut self.0, true, &[], &factors);
    }

    #[inline(always)]
    fn shuffled<'a>(
        room: &'a mut MaybeUninit<Packed2<R>>,
        [first, second]: [&Packed2<R>; 2],
        indices: &Words,
    ) -> &'a Packed2<R> {
        R::Vector::enter(
            #[inline(always)]
            move || {
                &*room.write(Packed2::from_digits(
                    #[inline(always)]
                    |i| shuffle(first.digit(i), second.digit(i), indices),
                ))
            },
        )
    }

    /// As [`Tower::mul_by_sparse`], whose three coefficients are in the first lanes.
    fn mul_by_sparse(&mut self, abc: &Packed2<R>) {
        let terms = &const { product_terms(Single::<R>::TWIST.powers()) };
        self.sum_of_products([abc, abc], terms);
    }
}

impl<C: PrimeCurve<Fp: WordField>, R: SumsOfProducts<Curve = C, Vector: Ifma>> Accumulator<C>
    for Spread<R>
{
    type Walk = SpreadWalk<R>;

    fn start_walk(p: &Affine<G1<C>>, q: &Affine<G2<C>>) -> SpreadWalk<R> {
        SpreadWalk::new(p, q)
    }

    fn ended_well(walk: &SpreadWalk<R>) -> Mask {
        walk.ended_well()
    }

    fn square12(&mut self) {
        let f = self.0;
        self.sum_of_products([&f, &f.loose_sum(&f)], &SQUARE);
    }

    fn mul12(&mut self, other: &Fp12<C::Fp>) {
        self.mul_in_place(&Self::new(other));
    }

    fn mul_by_step(&mut self, walk: &mut SpreadWalk<R>, step: Step) {
        self.mul_by_sparse(walk.step(step));
    }

    /// Loading leaves a factor in Fp, which the final exponentiation removes.
    fn mul_by_line(&mut self, line: &Line<C::Fp>, at: &[C::Fp; 2]) {
        let abc = [line.offset.scale(&at[1]), line.slope.scale(&at[0]), Fp2::ONE];
        self.mul_by_sparse(&Self::with(&abc, |lanes| Packed::load(|lane| lanes[lane])).0);
    }
}

impl<R: SumsOfProducts<Vector: Ifma>> Cyclotomic for Spread<R> {
    fn mul_in_place(&mut self, other: &Self) {
        self.sum_of_products([&other.0, &other.0], &const { product_terms([0, 1, 2, 3, 4, 5]) });
    }

    /// Granger and Scott, in one product. For each (x, y) of (a0, a3), (a1, a4) and (a2, a5), the
    /// lane that is to get x² + ξy² computes (x + y)(x + ξy), and the one for 2xy computes xy.
    #[inline(never)]
    fn square_in_place(&mut self) {
        const X: Words = lanes([0, 2, 1, 0, 2, 1]);
        const EVEN_X: Words = lanes([0, ZERO, 1, ZERO, 2, ZERO]);
        const EVEN_Y: Words = lanes([3, ZERO, 4, ZERO, 5, ZERO]);
        const XI_Y_OR_Y: Words = lanes([SECOND + 3, 5, SECOND + 4, 3, SECOND + 5, 4]);
        const OWN_XY: Words = lanes([3, ZERO, 5, ZERO, 1, ZERO]);
        const XI_IN_LANE_1: Words = lanes([0, SECOND + 1, 2, 3, 4, 5]);
        const {
            let weight = 2 + Single::<R>::XI_0 + Single::<R>::MINUS_BETA;
            assert!(weight <= InColumns2::<R>::FACTOR_CAPACITY);
        }
        let f = &self.0;
        let left = InColumns2::factor(
            || 0,
            #[inline(always)]
            |i| {
                let f = f.digit(i);
                shuffle(f, f, &X) + shuffle(f, f, &EVEN_Y)
            },
        );
        let right = InColumns2::factor(
            || Single::<R>::MINUS_BETA,
            #[inline(always)]
            |i| {
                let f = f.digit(i);
                shuffle(f, f, &EVEN_X) + shuffle(f, f.xi(), &XI_Y_OR_Y)
            },
        );
        let room = &mut MaybeUninit::uninit();
        let (products, f) = (R::digits(room, false, &[], &[(&left, &right)]), &mut self.0);
        R::Vector::enter(
            #[inline(always)]
            || {
                *f = Packed2::settled(
                    #[inline(always)]
                    |i| {
                        let (own, f) = (products.digit(i), f.digit(i).scaled(2));
                        let xy = shuffle(own, own, &OWN_XY);
                        let even = (own - xy - xy.xi()).scaled(3) - f;
                        shuffle(
                            even,
                            shuffle(own, own.xi(), &XI_IN_LANE_1).scaled(6) + f,
                            &ALTERNATE,
                        )
                    },
                );
            },
        );
    }

    fn invert_in_place(&mut self) {
        self.0 = *Self::shuffled(&mut MaybeUninit::uninit(), [&self.0, &self.0.neg()], &ALTERNATE);
    }

    fn frobenius(self, times: usize) -> Self {
        let factors = Self::from_coefficients(&R::Curve::constants().frobenius).0;
        Self((0..times).fold(self.0, |f, _| f.conjugate().product(&factors)))
    }

    fn pow_t(&self) -> Self {
        let windows = &R::Curve::constants().t_windows;
        let power = self.pow(&windows.links, &windows.digits);
        if R::Curve::T < 0 { power.inverse() } else { power }
    }
}

impl<F, C, R> Lone<C> for Spread<R>
where
    F: Tower + WordField + Load<F>,
    C: PrimeCurve<Fp = F>,
    R: SumsOfProducts<Curve = C, Vector: Ifma>,
{
    const COST: usize = 3;

    fn in_g1(point: &Affine<G1<C>>) -> Mask {
        spread_point::in_g1::<R>(point)
    }

    fn miller_loop(strand: &[Strand<'_, C>; 1]) -> (Fp12<F>, Mask) {
        let mut f = Self::new(&Fp12::ONE);
        let good = miller_loop::<C, C, _>(&mut f, strand);
        (f.to_words(), good)
    }

    fn final_exponentiations(values: &[Fp12<F>]) -> Vec<Fp12<F>> {
        let finish = |f| hard_part::<C, _>(&Self::new(f)).to_words();
        easy_part::<C>(values).0.iter().map(finish).collect()
    }
}
