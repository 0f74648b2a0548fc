//! A whole chunk through the packer, with an engine that is right on every path but one.

use std::collections::BTreeMap;
use std::sync::Arc;

use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::{Context, Pair, Product, Reading, TagRequest, compute_products, samples};
use pairingd_encoding::{GtFormat, Options, RawPoint};

use super::{Packer, Replies};
use crate::engine::{Codec, Sequence};
use crate::fault::{Fault, FaultKind};

const CURVE: Curve = Curve::Bn254;

type Predicate = fn(&Product) -> bool;

/// It needs no frames: it computes on the CPU when it is asked to read.
struct BrokenOn(Predicate);

impl Codec for BrokenOn {
    fn lanes(&self) -> usize {
        2
    }

    fn prepares(&self) -> bool {
        true
    }

    fn pack(&self, products: &[Product]) -> Vec<Sequence> {
        vec![Sequence { products: (0..products.len()).collect(), frames: Vec::new() }]
    }

    fn read(&self, products: &[&Product], _: &[Vec<u32>]) -> Option<Vec<Reading>> {
        let one = compute_products(CURVE, &[&Product::new(vec![infinity()], false)]).remove(0);
        let reading = |product: &&Product| match (self.0(product), product.verdict) {
            (true, true) => Reading::Verdict(true),
            (true, false) if product.pairs.len() > 1 => {
                Reading::OutsideSubgroup { pair: 1, group: Group::G2 }
            }
            (true, false) => one.clone(),
            (false, true) => Reading::Verdict(compute_products(CURVE, &[product])[0] == one),
            (false, false) => compute_products(CURVE, &[product]).remove(0),
        };
        Some(products.iter().map(reading).collect())
    }
}

fn infinity() -> pairingd_arithmetic::AffinePair {
    pairingd_arithmetic::AffinePair { g1: None, g2: None }
}

/// Six products with the same G2 point.
fn products() -> Vec<Product> {
    let context = Context::new(Options::new(CURVE), None, None).unwrap();
    let point = |group, seed| Some(RawPoint::Bytes(samples::point(CURVE, group, seed)));
    let pair = |seed| Pair { g1: point(Group::G1, seed), g2: point(Group::G2, 99), negate: false };
    (100..106).map(|seed| Product::new(context.for_card(&[pair(seed)]).unwrap(), false)).collect()
}

/// Runs a plain product, and the others after `edit`, on two engines.
fn run(edit: impl Fn(&mut Product), broken: Predicate) -> Result<Vec<Reading>, Fault> {
    let codec: Box<dyn Codec> = Box::new(BrokenOn(broken));
    let packer = Packer::new(2, BTreeMap::from([(CURVE, codec)]));
    let mut products = products();
    products[1..].iter_mut().for_each(edit);
    let (_, manifest) = packer.pack(CURVE, products)?;
    packer.unpack(manifest, Replies(vec![Vec::new(); 2]))
}

#[test]
fn a_sound_engines_readings_come_back_in_the_chunks_order() {
    let right = compute_products(CURVE, &products().iter().collect::<Vec<_>>());
    assert!(run(|product| product.shared_g2 = Some(7), |_| false).unwrap() == right);
    let checks = run(|product| (product.shared_g2, product.verdict) = (Some(7), true), |_| false);
    assert!(checks.unwrap()[1..].iter().all(|reading| *reading == Reading::Verdict(false)));
}

#[test]
fn a_fault_on_one_path_alone_fails_a_known_answer() {
    let tag = Arc::new(TagRequest { prefix: vec![1], gt_format: GtFormat::Gnark });
    let prepared_check = |p: &mut Product| (p.shared_g2, p.verdict) = (Some(0), true);
    for outcome in [
        run(|p| p.shared_g2 = Some(0), |p| p.shared_g2.is_some()),
        run(prepared_check, |p| p.shared_g2.is_some() && p.verdict),
        run(|p| p.g1_checked = true, |p| p.g1_checked),
        run(|p| p.compressed[0] = true, |p| p.compressed[0]),
        run(|p| p.compressed[1] = true, |p| p.compressed[1]),
        run(|p| p.tag = Some(tag.clone()), |p| p.tag.is_some()),
    ] {
        let fault = outcome.err().expect("the fault went unseen");
        assert_eq!(fault.kind(), FaultKind::WrongAnswer);
        assert!(fault.to_string().contains("failed a known answer"), "{fault}");
    }
}

#[test]
fn a_good_point_that_an_engine_refuses_is_a_fault_of_the_engine() {
    let outcome = run(|p| p.pairs.push(p.pairs[0].clone()), |p| p.pairs.len() > 1);
    let fault = outcome.err().expect("the refusal was passed on");
    assert!(fault.is_engine_fault() && fault.to_string().contains("a good point"), "{fault}");
}

#[test]
fn a_point_that_no_engine_would_use_twice_is_not_prepared() {
    let few = |product: &mut Product| {
        product.shared_g2 = product.pairs[0].g1.as_ref().map(|x| usize::from(x[31]));
    };
    assert!(run(few, |product| product.shared_g2.is_some()).is_ok());
}
