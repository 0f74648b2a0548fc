//! Brings a card up without the service: `exercise ADDRESS [PAIRINGS]`.
//!
//! On each of the card's curves it runs the self-test and then a batch, which it compares with the
//! CPU's, and prints the cycles that the gateware counted.

use std::env;
use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::{Context, Pair, Product, Want, samples};
use pairingd_card::Card;
use pairingd_encoding::{Options, RawPoint};

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let address = arguments.next().ok_or("usage: exercise ADDRESS [PAIRINGS]")?.parse()?;
    let wanted = arguments.next().map_or(Ok(1), |count| count.parse())?;
    let mut card = Card::open(&address)?;
    let identity = card.identity().clone();
    println!("{identity:?}");
    for curve in &identity.curves {
        let started = Instant::now();
        card.self_test(*curve)?;
        println!("{curve}: the self-test passed in {:.2?}", started.elapsed());
        compare(&mut card, *curve, identity.round_up(wanted))?;
    }
    Ok(())
}

fn compare(card: &mut Card, curve: Curve, count: usize) -> Result<(), Box<dyn Error>> {
    let point = |group, seed| Some(RawPoint::Bytes(samples::point(curve, group, seed)));
    let pair =
        |seed| Pair { g1: point(Group::G1, seed), g2: point(Group::G2, !seed), negate: false };
    let pairs: Vec<_> = (100..).take(count).map(pair).collect();
    let items: Vec<_> = pairs.chunks(1).collect();
    let context = Context::new(Options::new(curve), None, None).map_err(|error| error.cause)?;
    let expected = context.compute(&items, Want::Value);

    let (before, started) = (card.counters()?, Instant::now());
    let lowered: Result<Vec<_>, _> = context.for_card_all(&items).into_iter().collect();
    let products = lowered.map_err(|error| error.cause)?.into_iter();
    let readings =
        card.compute(curve, products.map(|pairs| Product::new(pairs, false)).collect())?;
    let (after, elapsed) = (card.counters()?, started.elapsed());
    if context.raise(readings, Want::Value) != Some(expected) {
        return Err(format!("{curve}: the card and the CPU disagree").into());
    }
    let cycles = (after.busy_cycles - before.busy_cycles) / (after.pairings - before.pairings);
    println!(
        "{curve}: {count} pairings agree with the CPU, in {elapsed:.2?}; {cycles} cycles each"
    );
    Ok(())
}
