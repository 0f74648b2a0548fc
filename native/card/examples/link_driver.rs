//! The driver's half of bench/link.py: `link_driver WORK LANES HOST_NS POLL_NS MODEL [COST...]`.
//!
//! It keeps the stand-in engines of the program `MODEL` busy through the real [`Link`], checks every
//! word that comes back, and prints the values that arrived in each simulated second.
//! `WORK` is `values`, or `search` for stored entries, whose values the shell hashes.

use std::error::Error;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Command;

use pairingd_card::bus;
use pairingd_card::engine::Frame;
use pairingd_card::link::Link;
use pairingd_card::recipe::Recipe;
use sha2::{Digest, Sha256};

/// An engine's cycles, and the words that it takes: a BLS12-381 pair's six coordinates and a flag.
const PAIRING: (usize, usize) = (14_500, 6 * 12 + 1);
/// The same for a stored entry, which has two coordinates.
const ENTRY: (usize, usize) = (11_500, 2 * 12 + 1);
/// A status and twelve coefficients.
const WORDS_OUT: usize = 1 + 12 * 12;
/// For each engine: the frames that fill the pipeline, and then those that are timed.
const FRAMES: (usize, usize) = (1, 4);
/// link_model.cpp's operation for the host's own time.
const SPEND: u32 = 100;

/// A frame that tells the stand-in its reply's length and its cycles, and the reply to expect.
fn frame(is_search: bool, lanes: usize, number: usize) -> (Frame, Vec<u32>) {
    let (cycles, words_in) = if is_search { ENTRY } else { PAIRING };
    let (cycles, words_in, reply_words) = (lanes * cycles, lanes * words_in, lanes * WORDS_OUT);
    let mut payload = vec![(lanes << 16 | reply_words) as u32];
    payload.push((cycles - words_in - reply_words) as u32);
    payload.extend((2..words_in).map(|word| (number * words_in + word) as u32));
    let sum = payload.iter().fold(0u32, |sum, word| sum.rotate_left(1) ^ word);
    let reply: Vec<_> = (0..reply_words as u32)
        .map(|word| sum.wrapping_add(word.wrapping_mul(0x9e37_79b9)))
        .collect();
    let (recipe, reply) = if is_search { digests(lanes, &reply) } else { (Vec::new(), reply) };
    let (command, cycles) = (words_in as u16, cycles as u64);
    (Frame { command, recipe, payload, reply_words: reply.len(), cycles }, reply)
}

/// The recipe that keeps the statuses and hashes each lane's value, and what it makes of `reply`.
fn digests(lanes: usize, reply: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let (mut recipe, mut hashed) = (Recipe::default(), reply[..lanes].to_vec());
    recipe.copy(0..lanes);
    for lane in 0..lanes {
        let starts = (0..12).map(|coefficient| lanes + 12 * (coefficient * lanes + lane));
        let numbers = starts.map(|start| start..start + 12);
        recipe.digest(&[], numbers.clone(), false);
        let words = numbers.flat_map(|number| reply[number].iter().rev());
        let digest = Sha256::digest(words.flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>());
        hashed.extend(digest.as_chunks().0.iter().copied().map(u32::from_be_bytes));
    }
    (recipe.finish(), hashed)
}

/// Lets simulated time pass, and gives the new time in nanoseconds.
fn spend(model: &mut UnixStream, nanoseconds: usize) -> io::Result<u64> {
    model.write_all([SPEND, 0, nanoseconds as u32].map(u32::to_le_bytes).as_flattened())?;
    let mut now = [0; 8];
    model.read_exact(&mut now)?;
    Ok(u64::from_le_bytes(now))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [work, lanes, host_ns, poll_ns, program, costs @ ..] = &arguments[..] else {
        return Err("bench/link.py runs this".into());
    };
    let (lanes, host_ns, poll_ns): (usize, usize, _) =
        (lanes.parse()?, host_ns.parse()?, poll_ns.parse()?);
    let frame = |number| frame(work == "search", lanes, number);
    let (mut clock, theirs) = UnixStream::pair()?;
    let (input, output) = (OwnedFd::from(theirs.try_clone()?), OwnedFd::from(theirs));
    let mut model = Command::new(program).args(costs).stdin(input).stdout(output).spawn()?;
    let mut link = Link::open(bus::over_stream(clock.try_clone()?))?;

    let (engines, each) = (link.description().engines, FRAMES.0 + FRAMES.1);
    for engine in 0..engines {
        (0..each + 1).for_each(|n| link.push_sequence(engine, vec![frame(n * engines + engine).0]));
    }
    // For each engine, when each of its replies arrived.
    let mut arrivals = vec![Vec::new(); engines];
    while arrivals.iter().any(|times| times.len() < each) {
        link.step()?;
        let values: usize = (0..engines).map(|engine| link.replies_ready(engine) * lanes).sum();
        let now = spend(&mut clock, values * host_ns)?;
        for (engine, times) in arrivals.iter_mut().enumerate() {
            for reply in link.take_replies(engine, link.replies_ready(engine)) {
                if reply != frame(times.len() * engines + engine).1 {
                    return Err("a reply is not what its engine was to send".into());
                }
                times.push(now);
            }
        }
        spend(&mut clock, poll_ns)?;
    }
    let span = |times: &Vec<u64>| (times[each - 1] - times[FRAMES.0 - 1]) as f64 / 1e9;
    println!(
        "{:.0}",
        arrivals.iter().map(|times| (FRAMES.1 * lanes) as f64 / span(times)).sum::<f64>()
    );
    drop((link, clock));
    model.wait()?;
    Ok(())
}
