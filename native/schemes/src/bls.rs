//! BLS12-381, on which identity-based encryption and archives are built.

use pairingd_arithmetic::{
    field::Field,
    pairing::{self, Checked, Mixed, PairingCurve},
    prime::{self, Affine, Ate, Bls12_381},
};
use zeroize::Zeroizing;

/// The pairing.
pub type Bls = Ate<Bls12_381>;
/// A point of its first group.
pub type G1 = Affine<prime::G1<Bls12_381>>;
/// A point of its second group.
pub type G2 = Affine<prime::G2<Bls12_381>>;
/// A value of it.
pub type Gt = pairing::Gt<<Bls as PairingCurve>::Target>;
/// A number modulo its order.
pub type Scalar = crate::Scalar<Bls>;

/// Enough pairings to share their inversions. It bounds the memory of their Miller values.
const BLOCK: usize = 256;

/// The pairing of each pair.
pub fn pair_all(pairs: &[(Checked<G1>, Checked<G2>)]) -> Vec<Gt> {
    let block = |pairs: &[(Checked<G1>, Checked<G2>)]| {
        let product = |&(p, q): &(_, Checked<G2>)| Mixed::<Bls> {
            unprepared: vec![(p, *q.point())],
            prepared: Vec::new(),
        };
        let loops = Bls::mixed_miller_loops(&pairs.iter().map(product).collect::<Vec<_>>());
        let loops: Vec<_> = loops.into_iter().map(|value| value.expect("order r")).collect();
        Bls::final_exponentiations(&loops)
    };
    pairs.chunks(BLOCK).flat_map(block).collect()
}

/// The pairing of each point with one of G2, which is prepared once.
pub fn pair_with(points: &[Checked<G1>], shared: &Checked<G2>) -> Vec<Gt> {
    if let [point] = points {
        return pair_all(&[(*point, *shared)]);
    }
    let prepared = Bls::prepare(&[*shared.point()]).remove(0).expect("order r");
    let block = |points: &[Checked<G1>]| {
        let products: Vec<_> = points.iter().map(|&point| vec![(point, &prepared)]).collect();
        Bls::final_exponentiations(&Bls::miller_loops(&products))
    };
    points.chunks(BLOCK).flat_map(block).collect()
}

/// A value's 576 `standard` bytes, which are what the service answers with.
pub fn value_bytes(value: &Gt) -> Zeroizing<Vec<u8>> {
    Zeroizing::new(value.0.to_bytes())
}
