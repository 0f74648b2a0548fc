//! Products of pairs, dealt out to the Miller loops of one kernel.

use super::{
    gather::Gather,
    lane_curve::{LaneCurve, Lone},
    strands::{self, Costs, Cut},
};
use crate::{
    curves::{family::Family, prime_curve::PrimeCurve},
    field::Field,
    pairing::{
        MixedFactors,
        miller::{Strand, affine_miller_loops, miller_loop},
        prepared::{Lines, PreparedPair},
    },
    points::affine::{Affine, G1, G2},
    secret::Mask,
    tower::Fp12,
};

/// So many pairs repay the inversions of affine walks, on a BLS12 curve and on a BN curve. The
/// latter's loop is longer, and its field is slower to invert.
const WORTH_AFFINE: [usize; 2] = [64, 144];
/// About how many values and affine walks go together, so that they stay in the second cache.
const BLOCK: usize = 96;

pub type Pairs<'a, C> = MixedFactors<'a, Affine<G1<C>>, Affine<G2<C>>, Lines<C>>;

/// A strand's Miller value, and whether its unprepared points have order r.
type Value<C> = (Fp12<<C as PrimeCurve>::Fp>, Mask);
/// One vector's strands, and their values.
type Strands<'a, C> = &'a [Strand<'a, C>];
type Values<C> = Vec<Value<C>>;

/// A kernel's loops. Behind this table, the choice among them is compiled only once for a curve.
struct Loops<C: PrimeCurve> {
    lone: fn(&[Strand<'_, C>; 1]) -> Value<C>,
    vector: fn(Strands<'_, C>) -> Values<C>,
    affine: fn(&[Strands<'_, C>]) -> Vec<Values<C>>,
}

/// As `PairingCurve::mixed_miller_loops`, in the lanes of `L`.
pub fn miller_loops<C: PrimeCurve, L: LaneCurve<Single = C>>(
    products: &[Pairs<'_, C>],
) -> Vec<Option<Fp12<C::Fp>>> {
    fn lanes<C: PrimeCurve, F: Gather<C::Fp>>((f, good): &(Fp12<F>, Mask)) -> Values<C> {
        f.scatter().into_iter().zip((0..).map(|lane| good.lane(lane))).collect()
    }
    let loops = Loops::<C> {
        lone: L::Lone::miller_loop,
        vector: |strands| {
            let mut f = Fp12::<L::Fp>::ONE;
            let good = miller_loop::<C, L, _>(&mut f, strands);
            lanes::<C, _>(&(f, good))
        },
        affine: |vectors| affine_miller_loops::<C, L>(vectors).iter().map(lanes::<C, _>).collect(),
    };
    let vector = L::KERNEL.vector_cost();
    loops.run(
        products,
        L::KERNEL.lanes(),
        &Costs { strand: 6, terms: [10, 6], vector, lone: L::Lone::COST },
    )
}

impl<C: PrimeCurve> Loops<C> {
    /// Cuts the products into strands, and multiplies their values together again.
    fn run(
        &self,
        products: &[Pairs<'_, C>],
        width: usize,
        costs: &Costs,
    ) -> Vec<Option<Fp12<C::Fp>>> {
        let enough = WORTH_AFFINE[usize::from(C::FAMILY == Family::Bn)] / width;
        let pairs = products.iter().flat_map(|product| &product.prepared);
        pairs.clone().for_each(|(_, lines)| lines.count_use());
        let prepared = PreparedPair::all(pairs.map(|(point, lines)| (point.point(), *lines)));
        let mut rest = &prepared[..];
        let own = |product: &Pairs<'_, C>| rest.split_off(..product.prepared.len());
        let prepared: Vec<_> = products.iter().filter_map(own).collect();

        let counts = products.iter().map(|each| [each.unprepared.len(), each.prepared.len()]);
        let cuts = strands::plan(&counts.collect::<Vec<_>>(), width, costs);
        let strand = |Cut { list, ranges }: &Cut| Strand {
            unprepared: &products[*list].unprepared[ranges[0].clone()],
            prepared: &prepared[*list][ranges[1].clone()],
        };
        let strands: Vec<_> = cuts.iter().map(strand).collect();

        // The longest strands come first.
        let walked = |cuts: &[Cut]| costs.prefer_vector(cuts).then(|| cuts[0].ranges[0].len());
        let walks: Vec<_> = cuts.chunks(width).map_while(walked).filter(|&n| n > 0).collect();
        let mut found = Vec::with_capacity(strands.len().next_multiple_of(width));
        if walks.iter().sum::<usize>() >= enough {
            let vectors: Vec<_> = strands.chunks(width).take(walks.len()).collect();
            let blocks = (walks.iter().sum::<usize>() + walks.len()).div_ceil(BLOCK);
            let blocks = vectors.chunks(vectors.len().div_ceil(blocks));
            found.extend(blocks.flat_map(self.affine).flatten());
        }
        for (cuts, strands) in
            cuts.chunks(width).zip(strands.chunks(width)).skip(found.len() / width)
        {
            if costs.prefer_vector(cuts) {
                found.extend((self.vector)(strands));
            } else {
                found.extend(strands.iter().map(std::array::from_ref).map(self.lone));
            }
        }

        let (mut values, mut good) = (vec![None; products.len()], vec![true; products.len()]);
        for (cut, (factor, verdict)) in cuts.iter().zip(found) {
            values[cut.list] = Some(values[cut.list].map_or(factor, |value| value * factor));
            good[cut.list] &= verdict.reveal();
        }
        (values.into_iter().zip(good))
            .map(|(value, good)| good.then(|| value.unwrap_or(Fp12::ONE)))
            .collect()
    }
}
