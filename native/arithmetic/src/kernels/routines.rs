//! Everything that is done to a batch, dealt out to one kernel's lanes.
//!
//! The traits are used as objects, so each kernel's code is compiled once, and in this crate.

use std::{marker::PhantomData, ops::Range};

use super::{
    corners,
    gather::Gather,
    lane_curve::{LaneCurve, Lone},
    products::{self, Pairs},
    strands::{self, Costs},
};
use crate::{
    Kernel,
    abelian::Abelian,
    curves::prime_curve::PrimeCurve,
    multiples::public_sums::{self, Terms},
    pairing::{
        cyclotomic::Elements,
        final_exponentiation::{easy_part, hard_part, in_gt},
        lines,
        prepared::Lines,
    },
    points::{
        affine::{Affine, G1, G2, Side},
        combined_check::all_in_subgroup,
        projective::Projective,
        subgroup::SubgroupCheck,
    },
    secret::Mask,
    tower::{Coordinate, Fp12, Line, Tower},
};

/// The bytes of enough values to share inversions, and few enough to stay in the cache.
const BLOCK_BYTES: usize = 64 << 10;
/// A subgroup check combines no more points than stay in the cache, and one bad point spoils only those.
const MOST_COMBINED: usize = 2048;
const IN_WORDS: usize = Kernel::Portable.vector_cost();

/// A kernel's work on the points of one group. The methods are those of `Point`.
pub trait GroupRoutines<T: Side> {
    fn in_subgroup(&self, points: &[Affine<T>]) -> Vec<bool>;
    fn decompress(&self, points: &[(T::F, Mask)]) -> Vec<Option<Affine<T>>>;
    fn sums(&self, lists: &[Terms<'_, T>]) -> Vec<Option<Affine<T>>>;
}

/// A kernel's work on one curve. The methods are those of `PairingCurve`.
pub trait Routines<C: PrimeCurve> {
    fn g1(&self) -> &dyn GroupRoutines<G1<C>>;
    fn g2(&self) -> &dyn GroupRoutines<G2<C>>;
    fn prepare(&self, points: &[Affine<G2<C>>]) -> Vec<Option<Lines<C>>>;
    fn miller_loops(&self, products: &[Pairs<'_, C>]) -> Vec<Option<Fp12<C::Fp>>>;
    fn final_exponentiations(&self, values: &[Fp12<C::Fp>]) -> Vec<Fp12<C::Fp>>;
    /// Each value of GT to one power, which is given in `Lattice::public_parts`.
    fn powers(&self, values: &[Fp12<C::Fp>], parts: &[Vec<i8>]) -> Vec<Fp12<C::Fp>>;
    fn in_gt(&self, elements: &[Fp12<C::Fp>]) -> Vec<bool>;
    /// Whether the lanes agree with the words on these patterns of extreme digits.
    fn agrees_at_corners(&self, patterns: Range<usize>) -> bool;
}

/// The items for the lanes, and those at the end that are too few to fill a vector with profit.
fn split<T>(items: &[T], kernel: Kernel, lone_cost: usize) -> (&[T], &[T]) {
    let rest = items.len() % kernel.lanes();
    items.split_at(items.len() - if rest * lone_cost < kernel.vector_cost() { rest } else { 0 })
}

/// Each item's verdict, from its lane of a vector's test, or from a test of its own.
fn verdicts<T>(
    (many, few): (&[T], &[T]),
    width: usize,
    vector: &dyn Fn(&[T]) -> Mask,
    lone: fn(&T) -> Mask,
) -> Vec<bool> {
    let masks: Vec<_> = many.chunks(width).map(vector).collect();
    let lanes = (0..many.len()).map(|i| masks[i / width].lane(i % width));
    lanes.chain(few.iter().map(lone)).map(Mask::reveal).collect()
}

/// The routines in the lanes of the curve `L`.
pub struct InLanes<L>(pub PhantomData<L>);

/// The routines for the group `T`, in the lanes of `S`.
struct GroupInLanes<T: Side, S> {
    kernel: Kernel,
    /// The subgroup check of a point that has no company.
    check_lone: fn(&Affine<T>) -> Mask,
    lanes: PhantomData<S>,
}

impl<F, T, S> GroupRoutines<T> for GroupInLanes<T, S>
where
    F: Coordinate + Gather<F>,
    T: SubgroupCheck<F = F>,
    S: SubgroupCheck<F: Gather<F>>,
{
    fn in_subgroup(&self, points: &[Affine<T>]) -> Vec<bool> {
        if const { T::PRIME_ORDER } {
            return vec![true; points.len()];
        }
        let check_vector = |group: &[_]| S::in_subgroup(&Affine::<S>::pack(group)[0]);
        let check_block = |block: &[_]| {
            if block.len() >= T::WORTH_COMBINING && all_in_subgroup::<T, S>(block) {
                return vec![true; block.len()];
            }
            verdicts(
                split(block, self.kernel, IN_WORDS),
                S::F::WIDTH,
                &check_vector,
                self.check_lone,
            )
        };
        points.chunks(MOST_COMBINED).flat_map(check_block).collect()
    }

    fn decompress(&self, points: &[(F, Mask)]) -> Vec<Option<Affine<T>>> {
        let xs: Vec<F> = points.iter().map(|point| point.0).collect();
        let (many, few) = split(&xs, self.kernel, IN_WORDS);
        let vectors: Vec<_> = S::F::pack(many).iter().map(Affine::<S>::with_x).collect();
        signed(Affine::unpack(&vectors, many.len()), few, points)
    }

    fn sums(&self, lists: &[Terms<'_, T>]) -> Vec<Option<Affine<T>>> {
        // A strand has 110 doublings, and a term 31 additions.
        let costs =
            Costs { strand: 24, terms: [10, 0], vector: self.kernel.vector_cost(), lone: IN_WORDS };
        let counts: Vec<_> = lists.iter().map(|list| [list.len(), 0]).collect();
        let mut totals = vec![Projective::<T>::IDENTITY; lists.len()];
        for cuts in strands::plan(&counts, S::F::WIDTH, &costs).chunks(S::F::WIDTH) {
            let strands: Vec<_> =
                cuts.iter().map(|cut| &lists[cut.list][cut.ranges[0].clone()]).collect();
            let sums = if costs.prefer_vector(cuts) {
                public_sums::sums::<T, S>(&strands)
            } else {
                strands.chunks(1).flat_map(public_sums::sums::<T, T>).collect()
            };
            cuts.iter()
                .zip(&sums)
                .for_each(|(cut, sum)| totals[cut.list] = totals[cut.list].add(sum));
        }
        Projective::normalize(&totals)
    }
}

impl<F, C, L> Routines<C> for InLanes<L>
where
    F: Tower + Gather<F>,
    C: PrimeCurve<Fp = F>,
    L: LaneCurve<Single = C>,
{
    fn g1(&self) -> &dyn GroupRoutines<G1<C>> {
        &GroupInLanes::<G1<C>, G1<L>> {
            kernel: L::KERNEL,
            check_lone: L::Lone::in_g1,
            lanes: PhantomData,
        }
    }

    fn g2(&self) -> &dyn GroupRoutines<G2<C>> {
        &GroupInLanes::<G2<C>, G2<L>> {
            kernel: L::KERNEL,
            check_lone: G2::in_subgroup,
            lanes: PhantomData,
        }
    }

    fn prepare(&self, points: &[Affine<G2<C>>]) -> Vec<Option<Lines<C>>> {
        let (many, few) = split(points, L::KERNEL, IN_WORDS);
        let mut prepared = Vec::with_capacity(points.len());
        for vector in Affine::<G2<L>>::pack(many) {
            let (lines, good) = lines::prepare(&vector);
            let lines: Vec<Vec<Line<F>>> = lines.iter().map(Line::scatter).collect();
            let own = |lane| lines.iter().map(|lanes| lanes[lane]).collect();
            prepared.extend((0..L::Fp::WIDTH).map(|lane| (own(lane), good.lane(lane))));
        }
        prepared.truncate(many.len());
        prepared.extend(few.iter().map(lines::prepare));
        (prepared.into_iter().zip(points))
            .map(|((lines, good), point)| good.reveal().then(|| Lines::new(point, lines)))
            .collect()
    }

    fn miller_loops(&self, products: &[Pairs<'_, C>]) -> Vec<Option<Fp12<F>>> {
        products::miller_loops::<C, L>(products)
    }

    fn final_exponentiations(&self, values: &[Fp12<F>]) -> Vec<Fp12<F>> {
        let (many, few) = split(values, L::KERNEL, L::Lone::COST);
        let mut powers =
            in_blocks::<F, L>(many, &|values| hard_part::<L, _>(&easy_part::<L>(&values)));
        if !few.is_empty() {
            powers.extend(L::Lone::final_exponentiations(few));
        }
        powers
    }

    fn powers(&self, values: &[Fp12<F>], parts: &[Vec<i8>]) -> Vec<Fp12<F>> {
        let (many, few) = split(values, L::KERNEL, IN_WORDS);
        let mut powers = in_blocks::<F, L>(many, &|values| Elements(values).pow_in_parts(parts));
        powers.extend(Elements::<C>(few.to_vec()).pow_in_parts(parts).0);
        powers
    }

    fn in_gt(&self, elements: &[Fp12<F>]) -> Vec<bool> {
        let (many, few) = split(elements, L::KERNEL, IN_WORDS);
        verdicts((many, few), L::Fp::WIDTH, &|group| in_gt::<L>(&Fp12::pack(group)[0]), in_gt::<C>)
    }

    fn agrees_at_corners(&self, patterns: Range<usize>) -> bool {
        patterns.step_by(L::Fp::WIDTH).all(corners::agree::<C, L>)
    }
}

/// Adds the points of the `few` last abscissas to those `found`, and gives each its sign.
fn signed<T: Side>(
    found: Vec<Affine<T>>,
    few: &[T::F],
    asked: &[(T::F, Mask)],
) -> Vec<Option<Affine<T>>> {
    (found.into_iter().chain(few.iter().map(Affine::<T>::with_x)).zip(asked))
        .map(|(point, &(_, sign))| point.is_on_curve().reveal().then(|| point.with_sign(sign)))
        .collect()
}

/// Takes values through the lanes, a few vectors at a time.
fn in_blocks<F: Copy + 'static, L: PrimeCurve<Fp: Gather<F>>>(
    values: &[Fp12<F>],
    operation: &dyn Fn(Vec<Fp12<L::Fp>>) -> Elements<L>,
) -> Vec<Fp12<F>> {
    let mut results = Vec::with_capacity(values.len());
    for block in values.chunks(BLOCK_BYTES / size_of::<Fp12<L::Fp>>() * L::Fp::WIDTH) {
        results.append(&mut Fp12::unpack(&operation(Fp12::pack(block)).0, block.len()));
    }
    results
}
