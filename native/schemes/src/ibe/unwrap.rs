//! Unwrapping file keys. A stanza does not say whose it is, so each is tried with each key that
//! has its authority and epoch.

use std::{collections::BTreeMap, convert::Infallible};

use age_core::format::FILE_KEY_BYTES;
use pairingd_arithmetic::pairing::Checked;
use zeroize::Zeroizing;

use super::{
    error::{Error, Kind},
    private_key::PrivateKey,
    stanza::{self, WrappedKey},
};
use crate::{
    Secret,
    bls::{self, G1, G2},
    fixed_base::GENERATOR,
    points,
};

/// So many are tried at once. It bounds the memory of their values.
const BLOCK: usize = 8192;

type Values = Vec<Zeroizing<Vec<u8>>>;

/// Whatever gives the bytes of each point's pairing with a private key's, or fails with `E`.
pub trait Pair<E>: FnMut(&[Checked<G1>], &Checked<G2>) -> Result<Values, E> {}

impl<E, F: FnMut(&[Checked<G1>], &Checked<G2>) -> Result<Values, E>> Pair<E> for F {}

/// The [`Pair`] that computes here.
pub fn pair_locally(points: &[Checked<G1>], key: &Checked<G2>) -> Result<Values, Infallible> {
    Ok(bls::pair_with(points, key).iter().map(bls::value_bytes).collect())
}

/// The file key of each file, given its stanzas, or why there is none.
///
/// # Errors
/// Those of `pair`.
pub fn unwrap_all<E>(
    keys: &[&PrivateKey],
    files: &[&[WrappedKey]],
    mut pair: impl Pair<E>,
) -> Result<Vec<Result<Secret<FILE_KEY_BYTES>, Error>>, E> {
    let mut file_keys = vec![None; files.len()];
    for key in keys {
        let mut by_epoch = BTreeMap::<_, Vec<_>>::new();
        for (file, stanzas) in files.iter().enumerate().filter(|file| file_keys[file.0].is_none()) {
            for wrapped in stanzas.iter().filter(|wrapped| fits(key, wrapped)) {
                by_epoch.entry(wrapped.epoch).or_default().push((file, wrapped));
            }
        }
        for block in by_epoch.values().flat_map(|tries| tries.chunks(BLOCK)) {
            for (file, file_key) in unwrap_block(key, block, &mut pair)? {
                file_keys[file].get_or_insert(file_key);
            }
        }
    }
    let outcome = |(file_key, stanzas): (Option<_>, &&[_])| {
        file_key.ok_or_else(|| Kind::WrongKey.because(explain(keys, stanzas)))
    };
    Ok(file_keys.into_iter().zip(files).map(outcome).collect())
}

fn fits(key: &PrivateKey, wrapped: &WrappedKey) -> bool {
    wrapped.authority == key.authority.fingerprint() && key.points.contains_key(&wrapped.epoch)
}

/// The files that open, with their keys. All the stanzas are of one epoch.
fn unwrap_block<E>(
    key: &PrivateKey,
    tries: &[(usize, &WrappedKey)],
    pair: &mut impl Pair<E>,
) -> Result<Vec<(usize, Secret<FILE_KEY_BYTES>)>, E> {
    let epoch = tries[0].1.epoch;
    let id = key.authority.identity(&key.name, epoch);
    let us = points::read_all::<G1>(&tries.iter().map(|each| &each.1.u[..]).collect::<Vec<_>>());
    let (tries, us): (Vec<&(usize, &WrappedKey)>, Vec<_>) =
        tries.iter().zip(us).filter_map(|(each, u)| Some((each, u.ok()?))).unzip();
    let recover = |(&&(_, wrapped), value): (&&(usize, &WrappedKey), Zeroizing<Vec<u8>>)| {
        let seed =
            Secret::new(stanza::seed_mask(&value, &wrapped.u, &id).xor(&wrapped.masked_seed));
        let file_key = Secret::new(stanza::key_mask(&seed).xor(&wrapped.masked_key));
        (stanza::scalar(&seed, file_key.expose(), &id), file_key)
    };
    let (scalars, file_keys): (Vec<_>, Vec<_>) =
        tries.iter().zip(pair(&us, &key.points[&epoch])?).map(recover).unzip();
    let opened = tries.iter().zip(file_keys).zip(GENERATOR.multiples(&scalars)).filter_map(
        |((&&(file, wrapped), file_key), u)| {
            let matches = Secret::from_slice(&points::compressed(&u))? == Secret::new(wrapped.u);
            matches.then_some((file, file_key))
        },
    );
    Ok(opened.collect())
}

/// Says only what anyone could see from the stanzas, and so nothing of why a try failed.
fn explain(keys: &[&PrivateKey], stanzas: &[WrappedKey]) -> String {
    let couples = || keys.iter().flat_map(|key| stanzas.iter().map(move |wrapped| (key, wrapped)));
    if let Some((key, _)) = couples().find(|(key, wrapped)| fits(key, wrapped)) {
        let whom = if keys.len() == 1 { key.name.as_str() } else { "any of these keys" };
        return format!("the file is not for {whom}, or its header is damaged");
    }
    let mut of_authority =
        couples().filter(|both| both.0.authority.fingerprint() == both.1.authority);
    if let Some((key, &WrappedKey { epoch, .. })) = of_authority.next() {
        let (dates, name) = (key.authority.dates(epoch, epoch), &key.name);
        return format!(
            "the file is from the epoch {dates}, which this key of {name} does not open"
        );
    }
    match stanzas.first() {
        Some(WrappedKey { authority, .. }) => {
            format!("the file needs a key from the authority {authority}, and got none")
        }
        None => "the file is for another kind of age key, and for no name".into(),
    }
}
