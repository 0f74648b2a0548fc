//! Times each stage of a batch on each kernel, in this process and with no service around it.
//!
//! Its arguments are a curve and, to leave the others out, a kernel.

use std::{hint::black_box, time::Instant};

use pairingd_arithmetic::{Curve, Group, Kernel};
use pairingd_batch::{Context, Pair, Want, group, samples};
use pairingd_encoding::{GtFormat, Options, RawPoint};

/// About as many as a worker takes at a time.
const ITEMS: usize = 256;
const ROUNDS: usize = 9;

/// Prints the quickest round's time for each of `count` items.
fn time<T>(name: &str, count: usize, work: impl Fn() -> T) {
    let round = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    let best = (0..ROUNDS).map(round).min().unwrap_or_default();
    println!("  {name:<28}{:>8.1} µs", best.as_secs_f64() * 1e6 / count as f64);
}

fn main() -> Result<(), String> {
    let mut arguments = std::env::args().skip(1);
    let curve: Curve = arguments.next().ok_or("name a curve")?.parse()?;
    let kernels = match arguments.next() {
        Some(name) => vec![name.parse()?],
        None => Kernel::ALL.into_iter().filter(|&kernel| kernel != Kernel::IfmaModel).collect(),
    };
    for kernel in kernels.into_iter().filter(|kernel| kernel.is_supported()) {
        println!("{curve} on {kernel}, for each item");
        kernel.scope(|| stages(curve));
    }
    Ok(())
}

fn stages(curve: Curve) {
    let point =
        |group, seed: usize| Some(RawPoint::Bytes(samples::point(curve, group, seed as u64)));
    let context =
        |options, g2: Option<RawPoint>| Context::new(options, None, g2.as_ref()).expect("a sample");
    let (plain, shared) =
        (context(Options::new(curve), None), context(Options::new(curve), point(Group::G2, 0)));
    let pairs: Vec<_> = (0..ITEMS)
        .map(|i| Pair { g1: point(Group::G1, i), g2: point(Group::G2, i), negate: false })
        .collect();
    let first_points: Vec<_> = pairs.iter().map(|pair| Pair { g2: None, ..pair.clone() }).collect();
    let (items, first_points): (Vec<_>, Vec<_>) =
        (pairs.chunks(1).collect(), first_points.chunks(1).collect());

    time("a pairing", ITEMS, || plain.compute(&items, Want::Value));
    time("but its final exponentiation", ITEMS, || plain.compute(&items, Want::Piece));
    time("with a shared G2 point", ITEMS, || shared.compute(&first_points, Want::Value));
    time("a factor of one product", ITEMS, || plain.compute(&[&pairs], Want::Value));
    time("a lone pairing", 1, || plain.compute(&items[..1], Want::Value));
    if GtFormat::offered(curve).contains(&GtFormat::Textbook) {
        let textbook =
            context(Options { gt_format: GtFormat::Textbook, ..Options::new(curve) }, None);
        time("in the textbook format", ITEMS, || textbook.compute(&items, Want::Value));
    }

    let generator = pairingd_encoding::generator(curve, Group::G2);
    let bytes = |point: Result<_, _>| Some(RawPoint::Bytes(point.expect("a sample")));
    let check = |i: usize| {
        let message = samples::point(curve, Group::G1, i as u64);
        let signature = bytes(group::multiply(curve, Group::G1, &message, &[7]));
        let key = bytes(group::multiply(curve, Group::G2, &generator, &[7]));
        [
            Pair { g1: signature, g2: bytes(Ok(generator.clone())), negate: true },
            Pair { g1: bytes(Ok(message)), g2: key, negate: false },
        ]
    };
    let mut checks: Vec<_> = (0..2 * ITEMS).map(check).collect();
    for name in ["a check, all true", "a check, 1% false"] {
        let items: Vec<_> = checks.iter().map(|check| &check[..]).collect();
        time(name, items.len(), || plain.compute(&items, Want::Verdict));
        checks.iter_mut().skip(17).step_by(100).for_each(|check| check[0].negate = false);
    }
}
