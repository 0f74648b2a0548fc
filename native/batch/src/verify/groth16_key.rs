//! A Groth16 verification key, and the keys under which anyone could forge a proof.

use pairingd_arithmetic::{Group, pairing::Point};
use pairingd_encoding::{Code, GtCodec, Options, RawPoint};

use crate::inputs::{self, SetupError, differ_only_in_sign};

/// The most public inputs that a key may have.
pub const MAX_PUBLIC_INPUTS: usize = 8192;

const NO_PHASE_1: &str = "nobody has contributed to phase 1 of its setup; run `snarkjs powersoftau \
                          contribute`, and make the key again";
const NO_PHASE_2: &str = "nobody has contributed to phase 2 of its setup; run `snarkjs zkey \
                          contribute`, and export the key again";
const NO_SETUP: &str = "no sound setup gives that; run the setup again";

/// What is used of a verification key.
pub struct Groth16Key {
    /// α in G1.
    pub alpha_1: RawPoint,
    /// β in G2.
    pub beta_2: RawPoint,
    /// γ in G2.
    pub gamma_2: RawPoint,
    /// δ in G2.
    pub delta_2: RawPoint,
    /// One point of G1 more than there are public inputs.
    pub ic: Vec<RawPoint>,
    /// What the key's file calls those five, for errors.
    pub names: [&'static str; 5],
}

impl Groth16Key {
    /// α, and β, γ and δ, checked in full.
    ///
    /// The equation has three pairings on its right, and a proof supplies A, B and C. If two of β,
    /// γ and δ are equal or opposite, two of those pairings merge, and a forger can match the rest.
    /// A generator stands for a secret that is 1. Only γ may be that, as it is in snarkjs.
    pub(super) fn trapdoor_points<S: GtCodec>(
        &self,
        options: Options,
    ) -> Result<(S::G1, [S::G2; 3]), SetupError> {
        let [alpha_name, beta_name, gamma_name, delta_name, _] = self.names;
        let at_fault = |error| {
            let mut error = SetupError::from(error);
            if error.code == Some(Code::Infinity) {
                error.message += &format!(", so the key proves nothing: {NO_SETUP}");
            }
            error
        };
        let path = |name| format!("verification_key.{name}");
        let in_g2 = |name, raw| inputs::finite_point(&path(name), raw, Group::G2, options);
        let alpha: S::G1 =
            inputs::finite_point(&path(alpha_name), &self.alpha_1, Group::G1, options)
                .map_err(at_fault)?;
        let beta: S::G2 = in_g2(beta_name, &self.beta_2).map_err(at_fault)?;
        let gamma = in_g2(gamma_name, &self.gamma_2).map_err(at_fault)?;
        let delta = in_g2(delta_name, &self.delta_2).map_err(at_fault)?;

        let (generator, same) = ("the generator", differ_only_in_sign::<S::G2>);
        let faults = [
            (same(&gamma, &delta), gamma_name, delta_name, NO_PHASE_2),
            (same(&delta, &Point::generator()), delta_name, generator, NO_PHASE_2),
            (differ_only_in_sign(&alpha, &Point::generator()), alpha_name, generator, NO_PHASE_1),
            (same(&beta, &Point::generator()), beta_name, generator, NO_PHASE_1),
            (same(&beta, &gamma), beta_name, gamma_name, NO_SETUP),
            (same(&beta, &delta), beta_name, delta_name, NO_SETUP),
        ];
        match faults.into_iter().find(|fault| fault.0) {
            None => Ok((alpha, [beta, gamma, delta])),
            Some((_, point, other, cause)) => Err(SetupError::bad_request(format!(
                "verification_key.{point} equals {other}, up to its sign, so anyone could forge \
                 proofs: {cause}"
            ))),
        }
    }
}
