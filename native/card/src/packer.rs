//! Turns a chunk's products into frames, and the card's replies into readings that can be trusted.
//!
//! None of this touches the card, so the workers do it while the card's thread moves other frames.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use pairingd_arithmetic::Curve;
use pairingd_batch::{Abilities, Product, Reading};

use crate::engine::{Codec, Frame};
use crate::engine_path::{self, EnginePath};
use crate::fault::{Fault, FaultKind};
use crate::known_answers::KnownAnswers;
use crate::refusals::Refusals;
use crate::share::{self, Share};

/// A chunk, as the card's thread sends it.
pub struct Frames {
    pub(crate) curve: Curve,
    /// Frames that run back to back, with the engine that runs them.
    pub(crate) sequences: Vec<(usize, Vec<Frame>)>,
    pub(crate) shared_point: Option<u64>,
}

impl Frames {
    /// Says that all the chunk's pairs have one G2 point. An engine that goes straight from one
    /// chunk to another with the same `name` does not prepare the point again.
    pub fn name_shared_point(&mut self, name: u64) {
        self.shared_point = Some(name);
    }
}

/// What the card sent back for a chunk: each engine's payloads, in order.
pub struct Replies(pub(crate) Vec<Vec<Vec<u32>>>);

/// What is in a chunk's frames, which is needed to read their replies.
pub struct Manifest {
    curve: Curve,
    products: usize,
    shares: Vec<Share>,
}

/// The host's half of one card's engines.
pub struct Packer {
    engines: usize,
    codecs: BTreeMap<Curve, Box<dyn Codec>>,
    /// Varies the known answers, so that an engine which repeats its last reply fails one.
    turn: AtomicUsize,
    /// Where the next chunk's products begin, so that short chunks use different engines.
    next_engine: AtomicUsize,
}

impl Packer {
    pub(crate) fn new(engines: usize, codecs: BTreeMap<Curve, Box<dyn Codec>>) -> Self {
        Self { engines, codecs, turn: AtomicUsize::new(0), next_engine: AtomicUsize::new(0) }
    }

    pub(crate) fn codecs(&self) -> impl Iterator<Item = &dyn Codec> {
        self.codecs.values().map(Box::as_ref)
    }

    /// What the card can take off the host on this curve.
    pub fn abilities(&self, curve: Curve) -> Abilities {
        self.codec(curve).map(Codec::abilities).unwrap_or_default()
    }

    /// The products that fill every lane of every engine once.
    pub fn width(&self, curve: Curve) -> usize {
        self.engines * self.codec(curve).map_or(1, Codec::lanes)
    }

    /// Deals products to the engines. Known answers follow them on every path that they take.
    pub fn pack(&self, curve: Curve, products: Vec<Product>) -> Result<(Frames, Manifest), Fault> {
        let (codec, count) = (self.codec(curve)?, products.len());
        // Preparing a point pays only if each engine uses it more than once.
        let fewest_prepared = if codec.prepares() { self.width(curve) + 1 } else { usize::MAX };
        let mut shares = Vec::new();
        for (path, work) in engine_path::sort(products, fewest_prepared) {
            let turn = self.turn.fetch_add(1, Ordering::Relaxed);
            let known = path.known_answers(curve, &work, turn).into();
            let first = self.next_engine.load(Ordering::Relaxed);
            let dealt = share::deal(work, self.engines, first, &known, codec);
            self.next_engine.fetch_add(dealt.len(), Ordering::Relaxed);
            shares.extend(dealt);
        }
        Ok(split(curve, count, shares))
    }

    pub(crate) fn pack_self_test(&self, curve: Curve) -> Result<(Frames, Manifest), Fault> {
        let (codec, suite) = (self.codec(curve)?, KnownAnswers::of(curve));
        let mut tests: Vec<Arc<[_]>> =
            vec![suite.self_test(codec.lanes(), codec.prepares()).into()];
        if let Some(path) = EnginePath::using(codec.abilities()) {
            let values = suite.values().cycle().take(codec.lanes());
            tests.push(values.map(|known| path.adapt(curve, known.clone())).collect());
        }
        let shares = (0..self.engines).flat_map(|engine| {
            tests.iter().map(move |known| Share::new(engine, Vec::new(), known.clone(), codec))
        });
        Ok(split(curve, 0, shares.collect()))
    }

    /// Each product's reading, if every reply is sound, every known answer right, and every
    /// refusal true.
    pub fn unpack(&self, manifest: Manifest, replies: Replies) -> Result<Vec<Reading>, Fault> {
        let codec = self.codec(manifest.curve)?;
        let mut unread: Vec<_> = replies.0.iter().map(Vec::as_slice).collect();
        let mut readings = vec![None; manifest.products];
        let mut refusals = Refusals::default();
        for share in &manifest.shares {
            for (place, product, reading) in share.read(codec, &mut unread[share.engine])? {
                refusals.note(product, &reading);
                readings[place] = Some(reading);
            }
        }
        if !refusals.are_true(manifest.curve) {
            return Err(FaultKind::WrongAnswer.because("an engine refused a good point"));
        }
        let readings: Option<_> = readings.into_iter().collect();
        readings.ok_or_else(|| FaultKind::WrongAnswer.because("a product was left unanswered"))
    }

    pub(crate) fn codec(&self, curve: Curve) -> Result<&dyn Codec, Fault> {
        let lacking = || FaultKind::Incompatible.because(format!("the card does not run {curve}"));
        self.codecs.get(&curve).map(Box::as_ref).ok_or_else(lacking)
    }
}

/// Parts the shares' frames, which go to the card, from what stays on the host.
fn split(curve: Curve, products: usize, mut shares: Vec<Share>) -> (Frames, Manifest) {
    let mut sequences = Vec::new();
    for share in &mut shares {
        let engine = share.engine;
        sequences.extend(share.take_frames().map(|frames| (engine, frames)));
    }
    (Frames { curve, sequences, shared_point: None }, Manifest { curve, products, shares })
}

#[cfg(test)]
mod tests;
