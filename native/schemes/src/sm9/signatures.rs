//! Signatures (GM/T 0044.2).

use pairingd_arithmetic::{multiples::Multiply, pairing::Checked};

use super::{
    BLOCK, G1, Scalar,
    asn1::{self, Field},
    hashes::{h1, h2},
    keys::{P1, P2_LINES, PublicKey, Purpose, Signing, UserKey, sums},
    lines, pair, value_bytes,
};
use crate::points;

/// A signature whose parts are in range.
#[derive(Clone)]
pub struct Signature {
    /// From 1 to N - 1.
    pub h: Scalar,
    /// The standard's S.
    pub s: Checked<G1>,
}

impl Signature {
    /// From h, which may lack its leading zeros, and S in any of a point's forms.
    pub fn from_parts(h: &[u8], s: &[u8]) -> Option<Self> {
        Some(Self { h: Scalar::from_bytes(&*asn1::padded(h)?)?, s: points::read(s).ok()? })
    }

    /// From the standard's DER, or bare h ‖ S.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        match asn1::fields(bytes).as_deref() {
            Some(&[Field::Octets(h), Field::Bits(s)]) => Self::from_parts(h, s),
            _ => bytes.split_at_checked(32).and_then(|(h, s)| Self::from_parts(h, s)),
        }
    }

    /// The standard's DER.
    pub fn to_der(&self) -> Vec<u8> {
        let (h, s) = (self.h.to_bytes(), points::uncompressed(&self.s));
        asn1::sequence(&[Field::Octets(h.expose()), Field::Bits(&s)]).to_vec()
    }
}

/// What a verifier is asked about.
pub struct SignedMessage<'a> {
    /// Who is said to have signed.
    pub identity: &'a [u8],
    /// What they signed.
    pub message: &'a [u8],
    /// The signature.
    pub signature: Signature,
}

/// For each, the points A and B for which the standard's w is e(A, P2) e(B, sP2).
///
/// It defines w as e(S, H1·P2 + sP2) e(P1, sP2)ʰ. With A = H1·S and B = S + h·P1, both points
/// of G2 are fixed, and there is no power in GT. B is `None` at infinity.
pub fn pairing_points(signed: &[SignedMessage<'_>]) -> Vec<(Checked<G1>, Option<Checked<G1>>)> {
    let hash = |each: &SignedMessage<'_>| h1(each.identity, Signing::HID).multiplier::<G1>();
    let hashes: Vec<_> = signed.iter().map(hash).collect();
    let s: Vec<_> = signed.iter().map(|each| each.signature.s).collect();
    let terms: Vec<_> = s.iter().map(|s| *s.point()).zip(&hashes).collect();
    let h: Vec<_> = signed.iter().map(|each| each.signature.h.clone()).collect();
    let b = sums(&s, &P1.multiples(&h)).into_iter().map(|sum| sum.map(Checked::assume));
    points::finite(G1::multiples(&terms)).into_iter().zip(b).collect()
}

impl SignedMessage<'_> {
    /// Whether a signature's h is the hash of the message and of w, given as its `standard` bytes.
    pub fn holds(message: &[u8], h: &Scalar, w: &[u8]) -> bool {
        h2(message, w).to_bytes() == h.to_bytes()
    }
}

impl PublicKey<Signing> {
    /// Whether each signature is valid. Since w is hashed, no two can share a pairing.
    pub fn verify(&self, signed: &[SignedMessage<'_>]) -> Vec<bool> {
        let own_lines = self.lines.get_or_init(|| lines(&self.point.point));
        let mut verdicts = Vec::with_capacity(signed.len());
        for signed in signed.chunks(BLOCK) {
            let product = |(a, b): (_, Option<_>)| {
                [(a, &*P2_LINES)].into_iter().chain(b.map(|b| (b, own_lines))).collect()
            };
            let products: Vec<_> = pairing_points(signed).into_iter().map(product).collect();
            let values = signed.iter().zip(value_bytes(&pair(&products)));
            verdicts.extend(
                values.map(|(each, w)| SignedMessage::holds(each.message, &each.signature.h, &w)),
            );
        }
        verdicts
    }
}

impl UserKey<Signing> {
    /// A signature of each message.
    pub fn sign(&self, messages: &[&[u8]]) -> Vec<Signature> {
        messages.chunks(BLOCK).flat_map(|block| self.sign_with(block, Scalar::random)).collect()
    }

    pub(super) fn sign_with(
        &self,
        messages: &[&[u8]],
        draw: impl Fn() -> Scalar,
    ) -> Vec<Signature> {
        loop {
            let r: Vec<_> = messages.iter().map(|_| draw()).collect();
            let values = messages.iter().zip(value_bytes(&self.public.base().powers(&r)));
            let h: Vec<_> = values.map(|(message, w)| h2(message, &w)).collect();
            let l: Vec<_> = r.iter().zip(&h).map(|(r, h)| r.sub(h)).collect();
            if !l.iter().any(Scalar::is_zero) {
                let s = self.point.multiples(&l);
                return h.into_iter().zip(s).map(|(h, s)| Signature { h, s }).collect();
            }
        }
    }
}
