//! Wrapping file keys for names.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use age_core::format::FILE_KEY_BYTES;
use pairingd_arithmetic::{abelian::Abelian, multiples::Powers};

use super::{
    name::Name,
    public_key::{Epoch, PublicKey, hash_identities},
    stanza::{self, WrappedKey},
    tables::{Table, Tables},
};
use crate::{
    Secret,
    bls::{self, Bls, G1, Gt, Scalar},
    fixed_base::{Base, GENERATOR},
    points,
};

/// So many are wrapped at once. It bounds the memory of their values.
const BLOCK: usize = 512;

/// Encrypts under one authority, and keeps the tables that make that quick.
pub struct Sender {
    public_key: PublicKey,
    base: Base<G1>,
    tables: Mutex<Tables>,
}

impl Sender {
    /// With no tables yet.
    pub fn new(public_key: PublicKey) -> Self {
        Self { base: Base::new(public_key.point), public_key, tables: Mutex::default() }
    }

    /// Wraps each file key for its name.
    pub fn wrap_all(
        &self,
        jobs: &[(&Secret<FILE_KEY_BYTES>, &Name)],
        epoch: Epoch,
    ) -> Vec<WrappedKey> {
        jobs.chunks(BLOCK).flat_map(|jobs| self.wrap_block(jobs, epoch)).collect()
    }

    fn wrap_block(
        &self,
        jobs: &[(&Secret<FILE_KEY_BYTES>, &Name)],
        epoch: Epoch,
    ) -> Vec<WrappedKey> {
        let ids: Vec<_> = jobs.iter().map(|job| self.public_key.identity(job.1, epoch)).collect();
        let seeds: Vec<_> = jobs.iter().map(|_| Secret::random()).collect();
        let scalar = |i: usize| stanza::scalar(&seeds[i], jobs[i].0.expose(), &ids[i]);
        let scalars: Vec<_> = (0..jobs.len()).map(scalar).collect();
        let (us, values) = (GENERATOR.multiples(&scalars), self.values(&ids, &scalars));
        let wrapped = |i: usize| {
            let u = points::compressed(&us[i]).try_into().expect("a point of G1");
            let seed_mask = stanza::seed_mask(&bls::value_bytes(&values[i]), &u, &ids[i]);
            WrappedKey {
                authority: self.public_key.fingerprint(),
                epoch,
                u,
                masked_seed: seed_mask.xor(seeds[i].expose()),
                masked_key: stanza::key_mask(&seeds[i]).xor(jobs[i].0.expose()),
            }
        };
        (0..jobs.len()).map(wrapped).collect()
    }

    /// e(r·sG, Q) for each identity and its scalar r. With a table, that is e(sG, Q) to the power r.
    fn values(&self, ids: &[Vec<u8>], scalars: &[Scalar]) -> Vec<Gt> {
        let mut places = BTreeMap::<_, Vec<_>>::new();
        ids.iter().enumerate().for_each(|(i, id)| places.entry(id).or_default().push(i));
        let (mut values, mut others) = (vec![Gt::IDENTITY; ids.len()], Vec::new());
        for (id, places) in places {
            let Some(table) = self.table(id, places.len()) else {
                others.extend(places);
                continue;
            };
            let exponent = |&i: &usize| Bls::exponent(scalars[i].to_bytes().expose());
            let exponents: Vec<_> = places.iter().map(exponent).collect();
            let powers = table(&exponents.iter().collect::<Vec<_>>());
            places.into_iter().zip(powers).for_each(|(i, power)| values[i] = power);
        }
        if !others.is_empty() {
            let (ids, scalars): (Vec<_>, Vec<_>) =
                others.iter().map(|&i| (&ids[i], scalars[i].clone())).unzip();
            let pairs = self.base.multiples(&scalars).into_iter().zip(hash_identities(&ids));
            let pairings = bls::pair_all(&pairs.collect::<Vec<_>>());
            others.into_iter().zip(pairings).for_each(|(i, pairing)| values[i] = pairing);
        }
        values
    }

    fn table(&self, id: &[u8], count: usize) -> Option<Table> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner).get(id, count, || {
            let base = bls::pair_all(&[(self.public_key.point, hash_identities(&[id])[0])]);
            Arc::new(Bls::fixed_base(&base[0]))
        })
    }
}
