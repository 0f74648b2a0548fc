//! What a CPU worker does with a task. The front end's benchmark replaces this file.

use pairingd_batch::Outcome;
use pairingd_card::Task;

pub fn compute(task: &Task<'_>) -> Vec<Outcome> {
    task.context.compute(&task.items, task.want)
}
