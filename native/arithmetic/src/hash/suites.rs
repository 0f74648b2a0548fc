//! What is particular to G1 and to G2 of BLS12-381 (RFC 9380, section 8.8).

use std::sync::LazyLock;

use num_bigint::BigUint;

use super::{
    expand::Dst,
    isogeny::{Isogeny, small},
    lone,
    sswu::{self, Suite, SuiteConstants},
};
use crate::{
    Kernel,
    abelian::Abelian,
    curves::{prime::Bls12_381, prime_curve::PrimeCurve},
    field::{Field, from_hex},
    kernels::lane_curve::LaneCurve,
    multiples::{
        prime_lanes::on_lanes,
        windows::{GroupLanes, first},
    },
    points::{
        affine::{Affine, G1, G2, Side},
        projective::Projective,
    },
    secret::Mask,
    tower::{Fp2, Tower},
};

type Fp = <Bls12_381 as PrimeCurve>::Fp;

/// A group that messages can be hashed to. A result of `None` is infinity.
pub trait HashToCurve: Sized {
    /// `hash_to_curve` on each message.
    fn hash(messages: &[&[u8]], dst: &Dst) -> Vec<Option<Self>>;
    /// All of that but the last step, so that the points are on the curve but not of order r.
    fn hash_with_cofactor(messages: &[&[u8]], dst: &Dst) -> Vec<Option<Self>>;
    /// The last step. It is linear, so it may be put off until after a sum of multiples.
    fn clear_cofactor(points: &[Self]) -> Vec<Option<Self>>;
}

macro_rules! hash_to_curve {
    ($($side:ident: $lone:ident),+) => {$(
        impl HashToCurve for Affine<$side<Bls12_381>> {
            fn hash(messages: &[&[u8]], dst: &Dst) -> Vec<Option<Self>> {
                if Kernel::for_items(messages.len()) == Kernel::Portable {
                    let points = messages.iter().map(|message| lone::$lone(message, dst));
                    return Projective::normalize(&points.collect::<Vec<_>>());
                }
                on_lanes!(Bls12_381, messages.len(), L => {
                    cleared::<$side<L>>(messages.len(), sswu::map_messages(messages, dst))
                })
            }

            fn hash_with_cofactor(messages: &[&[u8]], dst: &Dst) -> Vec<Option<Self>> {
                on_lanes!(Bls12_381, messages.len(), L => {
                    first(messages.len(), &sswu::map_messages::<$side<L>>(messages, dst))
                })
            }

            fn clear_cofactor(points: &[Self]) -> Vec<Option<Self>> {
                on_lanes!(Bls12_381, points.len(), L => {
                    cleared::<$side<L>>(points.len(), gathered(points))
                })
            }
        }
    )+};
}
hash_to_curve!(G1: in_g1, G2: in_g2);

fn gathered<V: GroupLanes>(points: &[V::Element]) -> Vec<V> {
    let gather = |group: &[V::Element]| V::gather(&|lane| &group[lane.min(group.len() - 1)]);
    points.chunks(V::WIDTH).map(gather).collect()
}

fn cleared<S: Suite>(
    count: usize,
    mut points: Vec<Projective<S>>,
) -> Vec<Option<Affine<S::Single>>> {
    points.iter_mut().for_each(|point| *point = S::clear_cofactor(point));
    first(count, &points)
}

/// The multiple by -t, which is positive.
fn times_minus_t<S: Side>(point: &Projective<S>) -> Projective<S> {
    point.times(&S::Curve::constants().t_digits)
}

/// (p - 3)/4, with which one power gives both a root and an inverse.
fn exponent() -> BigUint {
    (Fp::modulus() - 3u8) / 4u8
}

/// A square root of a constant that has one.
fn root(square: Fp) -> Fp {
    square.pow(&exponent()) * square
}

fn parity(element: &Fp) -> u64 {
    u64::from(element.to_bytes()[Fp::BYTES - 1] & 1)
}

impl<L: LaneCurve<Single = Bls12_381>> Suite for G1<L> {
    fn constants() -> &'static SuiteConstants<Fp> {
        const A: &str = "00144698a3b8e9433d693a02c96d4982b0ea985383ee66a8d8e8981aefd881ac98936f8da0e0f97f5cf428082d584c1d";
        const B: &str = "12e2908d11688030018b12e8753eee3b2016c1f0f24f4070a0b9c14fcef35ef55a23215a316ceaa5d1cc48e98e172be0";
        /// The monic polynomial whose square is the RFC's `x_den`, without its leading 1.
        const KERNEL: [&str; 5] = [
            "133341fb0962a34cb0504a9c4fada0a5090d38679b4c040d5d1c3afb023a3409fcc0815fea66d8b02bbef9c8b5a66e07",
            "0264908af037bcede00d054cf5d4775e83eb6cf63c76b969f8ed174fb59fcff78d201f46f6cfc4ed6552e59ce75177b0",
            "1335c502c1f54c49aceea65e87fd7203ba0f626f305fc0cfd606a5dae9f3c8e81a4b3b69600129fabd307c69bf319d39",
            "094440f65f408a6e930e16e3e92dd17bf60d6e9679a8d3d58593de55ac23703042d609537eb3549aac234d896ca82944",
            "04afe09d5cf4956a23b6b71f59d2b3407b415a774b7be81bbb6fa99cbc798e0ac98ba725a5bc328016b1c268b4766e85",
        ];
        static CONSTANTS: LazyLock<SuiteConstants<Fp>> = LazyLock::new(|| {
            let (a, b, z) = (from_hex(A), from_hex(B), small::<Fp>(11));
            let kernel = KERNEL.map(from_hex).into_iter().chain([Fp::ONE]).collect();
            let isogeny = Isogeny::new(a, b, kernel, small(11));
            SuiteConstants { a, b, z, root: root(z.neg()), exponent: exponent(), isogeny }
        });
        &CONSTANTS
    }

    fn hash_to_field(message: &[u8], dst: &Dst) -> [Fp; 2] {
        dst.hash_to_field(message)
    }

    /// Appendix F.2.1.2.
    fn sqrt_ratio(u: &L::Fp, v: &L::Fp, constants: &SuiteConstants<L::Fp>) -> (Mask, L::Fp) {
        let uv = *u * *v;
        let root = (uv * v.square()).pow(&constants.exponent) * uv;
        let is_square = (root.square() * *v).equals(u);
        (is_square, Field::select(is_square, &root, &(root * constants.root)))
    }

    fn sgn0(element: &Fp) -> u64 {
        parity(element)
    }

    /// The multiple by 1 - t.
    fn clear_cofactor(point: &Projective<Self>) -> Projective<Self> {
        times_minus_t(point).add(point)
    }
}

impl<L: LaneCurve<Single = Bls12_381>> Suite for G2<L> {
    fn constants() -> &'static SuiteConstants<Fp2<Fp>> {
        static CONSTANTS: LazyLock<SuiteConstants<Fp2<Fp>>> = LazyLock::new(|| {
            let number = |c0, c1| Fp2::<Fp> { c0: small(c0), c1: small(c1) };
            let (a, b, z) = (number(0, 240), number(1012, 1012), number(-2, -1));
            let isogeny = Isogeny::new(a, b, vec![number(6, -6), Fp2::ONE], number(-3, 0));
            let root = Fp2 { c0: root(z.norm().neg()), c1: Fp::ZERO };
            SuiteConstants { a, b, z, root, exponent: exponent(), isogeny }
        });
        &CONSTANTS
    }

    fn hash_to_field(message: &[u8], dst: &Dst) -> [Fp2<Fp>; 2] {
        let [a, b, c, d] = dst.hash_to_field(message);
        [Fp2 { c0: a, c1: b }, Fp2 { c0: c, c1: d }]
    }

    /// By norms, which takes two powers in Fp in place of a longer one in Fp2.
    fn sqrt_ratio(
        u: &Self::F,
        v: &Self::F,
        constants: &SuiteConstants<Self::F>,
    ) -> (Mask, Self::F) {
        // u/v is w/n with n in Fp. It is a square exactly when the norm of w has a root s.
        let (w, two_n) = (*u * v.conjugate(), v.norm().double());
        let norm = w.norm();
        let s = norm.pow(&constants.exponent) * norm;
        let is_square = s.square().equals(&norm);
        let w = Fp2::select(is_square, &w, &(w * constants.z));
        let s = Field::select(is_square, &s, &(s * constants.root.c0));
        // The root's c0 squared is (w.c0 ± s)/2n. If this sign gives no square, its negative is c1².
        let sum = w.c0 + s;
        let sum = Field::select(sum.is_zero(), &(w.c0 - s), &sum);
        let inverse = (sum * two_n * two_n.square()).pow(&constants.exponent) * two_n;
        let (c0, c1) = (inverse * sum, inverse * w.c1);
        let is_c0 = (c0.square() * two_n).equals(&sum);
        (is_square, Fp2::select(is_c0, &Fp2 { c0, c1 }, &Fp2 { c0: c1.neg(), c1: c0 }))
    }

    fn sgn0(element: &Fp2<Fp>) -> u64 {
        parity(&element.c0) | element.c0.is_zero().select(parity(&element.c1), 0)
    }

    /// Budroni and Pintore's \[t² - t - 1\]P + \[t - 1\]ψ(P) + ψ²(2P), as in appendix G.3.
    fn clear_cofactor(point: &Projective<Self>) -> Projective<Self> {
        let minus_psi = point.endomorphism(1).neg();
        let high = times_minus_t(&times_minus_t(point).add(point).add(&minus_psi));
        high.add(&point.neg()).add(&minus_psi).add(&point.double().endomorphism(2))
    }
}
