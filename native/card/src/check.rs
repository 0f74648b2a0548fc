//! Brings a card up without the service: tests and measures its link, and then each engine.

use std::time::{Duration, Instant};

use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::{Context, Pair, Product, Want, samples};
use pairingd_encoding::{Options, RawPoint};

use crate::address::Address;
use crate::bus;
use crate::card::Card;
use crate::fault::{Fault, FaultKind};
use crate::link::Link;
use crate::link::description::Description;
use crate::registers::INTERFACE_VERSION;

/// The link is timed for about this long.
const LINK_TIME: Duration = Duration::from_millis(200);

/// Gives `report` a heading and a finding for each check as it passes, and stops at the first fault.
/// `pairings` is the size of the batch that is compared with the CPU's, on each curve.
pub fn check_card(
    address: &Address,
    pairings: Option<usize>,
    report: &mut dyn FnMut(&str, &str),
) -> Result<(), Fault> {
    let mut link = Link::open(bus::connect(address)?)?;
    describe(link.description(), report);
    if let Some(notice) = link.notice() {
        report("Warning", notice);
    }
    let sensors = link.sensors()?;
    if let Some(state) = sensors.power_state {
        report("Power", &format!("state {state}, where 0 is normal and 3 critical"));
    }
    if let Some(celsius) = sensors.celsius {
        report("Temperature", &format!("{celsius:.0} °C"));
    }
    measure_link(&mut link, report)?;
    let mut card = Card::over(link)?;
    for curve in card.identity().curves.clone() {
        let time = card.self_test(curve)?;
        report(
            curve.name(),
            &format!("every engine and lane passed its known answers in {time:.2?}"),
        );
        measure_engines(&mut card, curve, report)?;
        // An emulator takes seconds over one round, and a real card under a millisecond.
        let usual = if card.identity().emulated { 1 } else { 2000 };
        let count = card.identity().round_up(pairings.unwrap_or(usual));
        compare(&mut card, curve, count, report)?;
    }
    Ok(())
}

fn describe(card: &Description, report: &mut dyn FnMut(&str, &str)) {
    let Description { profile, engine, engines, .. } = card;
    let emulated = if card.emulated { ", emulated" } else { "" };
    report(
        "Image",
        &format!("{profile}{emulated}, with {engines} {engine} engine{}", plural(*engines as u64)),
    );
    report("Curves", &card.curves.join(", "));
    let digests = if card.digests { "with" } else { "without" };
    let (most_in, most_out) = (card.max_payload_words, card.max_reply_words);
    report(
        "Interface",
        &format!(
            "version {INTERFACE_VERSION}, {digests} digests; {most_in} words in and {most_out} out"
        ),
    );
}

/// Program frames carry any words at all to every engine, under a checksum, and compute nothing.
fn measure_link(link: &mut Link, report: &mut dyn FnMut(&str, &str)) -> Result<(), Fault> {
    let poll = repeat(|| link.counters().map(drop))?;
    report("Registers", &format!("reading all the counters twice takes {poll:.2?}"));

    let round_trip = repeat(|| link.load(&[0]))?;
    report("Round trip", &format!("{round_trip:.2?} for one word to every engine and its answer"));

    let pattern: Vec<_> = (0..4096u32).map(|index| index.wrapping_mul(0x9e37_79b9)).collect();
    let copies = link.description().engines;
    let rate =
        (copies * size_of_val(&pattern[..])) as f64 / repeat(|| link.load(&pattern))?.as_secs_f64();
    report("To the card", &format!("{:.2} MB/s, with every checksum right", rate / 1e6));
    Ok(())
}

/// The mean time of `action`, which runs at least once.
fn repeat(mut action: impl FnMut() -> Result<(), Fault>) -> Result<Duration, Fault> {
    let (started, mut runs) = (Instant::now(), 0);
    while runs == 0 || started.elapsed() < LINK_TIME {
        action()?;
        runs += 1;
    }
    Ok(started.elapsed() / runs)
}

fn plural(count: u64) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// Runs each engine's share of the self-test alone, so that the counters show that engine only.
fn measure_engines(
    card: &mut Card,
    curve: Curve,
    report: &mut dyn FnMut(&str, &str),
) -> Result<(), Fault> {
    for engine in 0..card.identity().engines {
        let (mut frames, _) = card.packer().pack_self_test(curve)?;
        frames.sequences.retain(|(own, _)| *own == engine);
        frames.sequences.truncate(1);
        let before = card.counters()?;
        card.submit(frames)?;
        card.collect(Duration::MAX)?;
        let after = card.counters()?;
        let cycles = after.busy_cycles.saturating_sub(before.busy_cycles);
        let pairings = after.pairings.saturating_sub(before.pairings);
        let finding =
            format!("engine {engine}: {cycles} cycles for {pairings} pairing{}", plural(pairings));
        report(curve.name(), &finding);
    }
    Ok(())
}

fn compare(
    card: &mut Card,
    curve: Curve,
    count: usize,
    report: &mut dyn FnMut(&str, &str),
) -> Result<(), Fault> {
    let point = |group, seed| Some(RawPoint::Bytes(samples::point(curve, group, seed)));
    let pair =
        |seed| Pair { g1: point(Group::G1, seed), g2: point(Group::G2, !seed), negate: false };
    // The CPU is far slower than a card, so a few different pairs are repeated.
    let pairs: Vec<_> = (100..).take(count.min(61)).map(pair).collect();
    let items: Vec<_> = pairs.chunks(1).collect();
    let context = Context::new(Options::new(curve), None, None).expect("nothing is shared");
    let expected = context.compute(&items, Want::Value);
    let points: Vec<_> = context.for_card_all(&items).into_iter().flatten().collect();
    let products =
        points.iter().cycle().take(count).map(|pairs| Product::new(pairs.clone(), false));
    let (frames, manifest) = card.packer().pack(curve, products.collect())?;

    let (before, started) = (card.counters()?, Instant::now());
    card.submit(frames)?;
    let replies = card.collect(Duration::MAX)?.expect("a chunk was submitted");
    let (seconds, after) = (started.elapsed().as_secs_f64(), card.counters()?);
    let outcomes = context.raise(card.packer().unpack(manifest, replies)?, Want::Value);
    if !outcomes.is_some_and(|outcomes| outcomes.iter().eq(expected.iter().cycle().take(count))) {
        return Err(
            FaultKind::WrongAnswer.because(format!("the card and the CPU disagree on {curve}"))
        );
    }
    let cycles = after.cycles.saturating_sub(before.cycles) as f64;
    let busy = after.busy_cycles.saturating_sub(before.busy_cycles) as f64;
    let finding = format!(
        "{count} pairings agree with the CPU: {:.0} a second, {:.2} MB/s of values, with the \
         engines {:.0}% busy at {:.2} MHz",
        count as f64 / seconds,
        (count * curve.gt_bytes()) as f64 / seconds / 1e6,
        100.0 * busy / cycles / f64::from(after.engines),
        cycles / seconds / 1e6,
    );
    report(curve.name(), &finding);
    Ok(())
}
