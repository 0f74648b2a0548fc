//! A device that takes no time, for `front_end.py`, which alone builds the pool with it.
//!
//! It does the host's whole share for a card on BLS12-381, and answers with the same twelve
//! meaningless coefficients every time.

use std::hint::black_box;

use pairingd_batch::Outcome;
use pairingd_card::Task;

pub fn compute(task: &Task<'_>) -> Vec<Outcome> {
    let coefficients = vec![0x11; task.context.options().curve.gt_bytes()];
    let answer = |item: &&_| {
        black_box(task.context.for_card(item)?);
        Ok(task.context.from_card(&coefficients, task.want).expect("below the modulus"))
    };
    task.items.iter().map(answer).collect()
}
