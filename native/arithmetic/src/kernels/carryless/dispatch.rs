//! The choice of a word for a routine.

use super::word::Routine;

/// Runs the routine on the widest word that the processor has.
pub fn run_on_best<J: Routine>(routine: J) -> J::Output {
    #[cfg(target_arch = "x86_64")]
    let routine = match super::x86::run(routine) {
        Ok(output) => return output,
        Err(routine) => routine,
    };
    routine.run::<u128>()
}
