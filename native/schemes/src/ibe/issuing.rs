//! From shares to private keys: by hand, or by servers that each answer with their part.

use std::{collections::BTreeMap, num::NonZeroU8};

use pairingd_arithmetic::{field::Field, pairing::Checked};
use zeroize::Zeroizing;

use super::{
    authority::Authority,
    error::{Error, Kind},
    name::Name,
    private_key::PrivateKey,
    public_key::{Epoch, hash_identities},
    share::{self, Share},
};
use crate::{
    bls::{self, G1, G2, Scalar},
    one_time_key::{OneTimeKey, OneTimePublicKey},
    points,
};

const POINT_BYTES: usize = 96;

/// Each name's key for these epochs, for one who has enough shares in hand.
///
/// # Errors
/// If there are no epochs, or too few shares, or one is not the authority's.
pub fn issue_all(
    authority: &Authority,
    shares: &[&Share],
    names: &[Name],
    epochs: &[Epoch],
) -> Result<Vec<PrivateKey>, Error> {
    shares.iter().try_for_each(|share| authority.check(share))?;
    let shares: BTreeMap<_, _> = shares.iter().map(|share| (share.number, &share.scalar)).collect();
    let (given, threshold) = (shares.len(), authority.threshold());
    if given < threshold.into() {
        let cause = format!("a key takes {threshold} different shares, and got only {given}");
        return Err(Kind::BadKey.because(cause));
    }
    if epochs.is_empty() {
        return Err(Kind::BadKey.because("a key must have an epoch"));
    }
    let weights = share::weights(&shares.keys().copied().collect::<Vec<_>>());
    let terms = shares.values().zip(&weights).map(|(scalar, weight)| scalar.mul(weight));
    let secret = terms.fold(Scalar::from(0), |sum, term| sum.add(&term));
    let public_key = authority.public_key();
    let public = |secret| points::compressed::<G1>(&points::multiply(&points::generator(), secret));
    if secret.is_zero() || public(&secret) != points::compressed(&public_key.point) {
        return Err(inconsistent());
    }

    let of_name = |name| epochs.iter().map(move |&epoch| public_key.identity(name, epoch));
    let identities: Vec<_> = names.iter().flat_map(of_name).collect();
    let points = points::multiply_all(&hash_identities(&identities), &secret);
    let key = |(name, points): (&Name, &[_])| key(authority, name, epochs, points.iter().copied());
    Ok(names.iter().zip(points.chunks(epochs.len())).map(key).collect())
}

/// A server's parts of a name's key, one for each epoch, which only the one-time key opens.
pub fn answer(
    authority: &Authority,
    share: &Share,
    name: &Name,
    epochs: &[Epoch],
    to: &OneTimePublicKey,
) -> Vec<u8> {
    let identities = authority.public_key().identity_points(name, epochs);
    let parts = points::multiply_all(&identities, &share.scalar);
    to.encrypt(&Zeroizing::new(parts.iter().flat_map(points::compressed).collect::<Vec<_>>()))
}

/// What a server sent back.
pub struct Answer {
    /// The server.
    pub number: NonZeroU8,
    /// Whose login it says this is.
    pub name: String,
    /// What it says that [`answer`] gave.
    pub parts: Vec<u8>,
}

/// What the answers came to.
pub struct Combined {
    /// `None` if too few were right.
    pub key: Option<PrivateKey>,
    /// The servers whose answers were wrong, or were for another name than the key's.
    pub liars: Vec<NonZeroU8>,
}

/// Checks each answer, and combines a threshold of right ones.
///
/// # Errors
/// If right answers give a wrong key.
pub fn combine(
    authority: &Authority,
    one_time_key: &OneTimeKey,
    epochs: &[Epoch],
    answers: &[Answer],
) -> Result<Combined, Error> {
    let mut by_name = BTreeMap::<Name, BTreeMap<_, _>>::new();
    let mut liars = Vec::new();
    for answer in answers {
        match checked_parts(authority, one_time_key, epochs, answer) {
            Some((name, parts)) => {
                drop(by_name.entry(name).or_default().insert(answer.number, parts))
            }
            None => liars.push(answer.number),
        }
    }
    let threshold = usize::from(authority.threshold());
    let most = by_name.iter().max_by_key(|(_, servers)| servers.len());
    let Some((name, servers)) = most.filter(|(_, servers)| servers.len() >= threshold) else {
        return Ok(Combined { key: None, liars });
    };

    let weights = share::weights(&servers.keys().copied().take(threshold).collect::<Vec<_>>());
    let point = |at: usize| {
        let terms = servers.values().map(|parts: &Vec<_>| parts[at]).zip(weights.iter().cloned());
        points::combine(&terms.collect::<Vec<_>>())
    };
    let points: Vec<_> =
        (0..epochs.len()).map(point).collect::<Option<_>>().ok_or_else(inconsistent)?;
    // The weights are the same in every epoch, so one shows whether the threshold is the true one.
    let public_key = authority.public_key();
    if !are_multiples(&public_key.point, &public_key.identity_points(name, &epochs[..1]), &points) {
        return Err(inconsistent());
    }
    let numbers = answers.iter().map(|answer| answer.number);
    let liars = numbers.filter(|number| !servers.contains_key(number)).collect();
    Ok(Combined { key: Some(key(authority, name, epochs, points)), liars })
}

fn checked_parts(
    authority: &Authority,
    one_time_key: &OneTimeKey,
    epochs: &[Epoch],
    answer: &Answer,
) -> Option<(Name, Vec<Checked<G2>>)> {
    let (name, bytes) = (answer.name.parse().ok()?, one_time_key.decrypt(&answer.parts)?);
    if bytes.is_empty() || bytes.len() != epochs.len() * POINT_BYTES {
        return None;
    }
    let parts = points::read_all(&bytes.chunks(POINT_BYTES).collect::<Vec<_>>());
    let parts: Vec<_> = parts.into_iter().collect::<Result<_, _>>().ok()?;
    let identities = authority.public_key().identity_points(&name, epochs);
    are_multiples(&authority.server(answer.number)?.point, &identities, &parts)
        .then_some((name, parts))
}

/// Whether each multiple is its point times the scalar that takes G to `public`.
fn are_multiples(public: &Checked<G1>, points: &[Checked<G2>], multiples: &[Checked<G2>]) -> bool {
    let pairs = points.iter().zip(multiples);
    let pairs = pairs.flat_map(|(q, multiple)| [(*public, *q), (points::generator(), *multiple)]);
    let values = bls::pair_all(&pairs.collect::<Vec<_>>());
    values.chunks(2).all(|both| both[0].0.equals(&both[1].0).reveal())
}

fn key(
    authority: &Authority,
    name: &Name,
    epochs: &[Epoch],
    points: impl IntoIterator<Item = Checked<G2>>,
) -> PrivateKey {
    let points = epochs.iter().copied().zip(points).collect();
    PrivateKey { authority: authority.public_key().clone(), name: name.clone(), points }
}

fn inconsistent() -> Error {
    Kind::BadKey.because("the authority's file was altered: its shares do not make its public key")
}
