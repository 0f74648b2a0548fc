//! The choice of the kernel for the prime curves.
//!
//! The quickest kernel that the processor has is taken, if it passes its known answers. AVX-512F
//! must also win a trial against AVX2, since on some processors its wider vectors gain little.

use std::{
    cell::Cell,
    sync::OnceLock,
    time::{Duration, Instant},
};

use super::{corners::PATTERNS, dispatch::Vectorized, known_answers::Questions};
use crate::{Curve, Kernel, list_curves, prime};

/// How many times the throughput of AVX2 the AVX-512F kernel must show.
const WORTH_AVX512F: f64 = 1.3;

static CHOICE: OnceLock<Choice> = OnceLock::new();

thread_local! {
    static OVERRIDE: Cell<Option<Kernel>> = const { Cell::new(None) };
}

/// A process's kernel.
#[derive(Debug, PartialEq)]
pub struct Choice {
    /// The one in use.
    pub kernel: Kernel,
    /// The quicker ones that the processor has too, each with the reason that it is not used.
    pub passed_over: Vec<(Kernel, String)>,
}

/// Makes the process's choice, if it has not been made. The first computation does so otherwise.
///
/// # Errors
/// If the kernel is `forced` and cannot be used, or even the portable one fails its known answers.
pub fn choose(forced: Option<Kernel>) -> Result<&'static Choice, String> {
    let choice = match forced {
        None => CHOICE.get_or_init(|| first_fit(Kernel::is_supported, known_answers, avx512f_gain)),
        Some(kernel) if !kernel.is_supported() => {
            return Err(format!("this processor lacks the instructions of the kernel {kernel}"));
        }
        Some(kernel) => CHOICE.get_or_init(|| Choice { kernel, passed_over: Vec::new() }),
    };
    let kernel = choice.kernel;
    if forced.is_some_and(|forced| forced != kernel) {
        return Err(format!("this process already computes with the kernel {kernel}"));
    }
    if forced.is_some() || kernel == Kernel::Portable {
        known_answers(kernel).map_err(|reason| format!("the kernel {kernel} {reason}"))?;
    }
    Ok(choice)
}

/// The portable kernel is the last resort, and is taken untested.
fn first_fit(
    supported: impl Fn(Kernel) -> bool,
    test: impl Fn(Kernel) -> Result<(), String>,
    avx512f_gain: impl Fn() -> f64,
) -> Choice {
    let mut passed_over = Vec::new();
    let candidates = Kernel::ALL.into_iter().take_while(|&kernel| kernel != Kernel::Portable);
    for kernel in candidates.filter(|&kernel| supported(kernel)) {
        let trial = |()| match (kernel == Kernel::Avx512F).then(&avx512f_gain) {
            Some(gain) if gain < WORTH_AVX512F => {
                Err(format!("had only {gain:.2} times the speed of avx2 in a trial"))
            }
            _ => Ok(()),
        };
        match test(kernel).and_then(trial) {
            Ok(()) => return Choice { kernel, passed_over },
            Err(reason) => passed_over.push((kernel, reason)),
        }
    }
    Choice { kernel: Kernel::Portable, passed_over }
}

/// Calls `$function` for each prime curve, and returns its first error.
macro_rules! on_prime_curves {
    (@ prime $curve:ident $function:ident $argument:ident) => {
        $function::<prime::$curve>($argument)?
    };
    (@ binary $($ignored:ident)+) => {};
    (($function:ident, $argument:ident)
     $($(#[$doc:meta])* $curve:ident: $kind:ident $pairing:ident, $($fact:expr),+;)+) => {
        $(on_prime_curves!(@ $kind $curve $function $argument);)+
    };
}

/// Tries every routine of a kernel that the processor has, on every prime curve.
///
/// # Errors
/// What it got wrong, such as "failed its known answers for powers on bn254".
pub fn known_answers(kernel: Kernel) -> Result<(), String> {
    fn on<C: Vectorized>(kernel: Kernel) -> Result<(), String> {
        let outcome = Questions::<C>::new().ask(C::routines(kernel), C::KNOWN_ANSWER);
        outcome.map_err(|what| format!("failed its known answers for {what} on {}", C::CURVE))
    }
    list_curves!(on_prime_curves!(on, kernel));
    Ok(())
}

/// Compares a kernel with the 64-bit code on every pattern of extreme digits. The known answers
/// have only a few of them.
///
/// # Errors
/// The curve on which they differ.
pub fn compare_at_corners(kernel: Kernel) -> Result<(), Curve> {
    fn on<C: Vectorized>(kernel: Kernel) -> Result<(), Curve> {
        C::routines(kernel).agrees_at_corners(0..PATTERNS).then_some(()).ok_or(C::CURVE)
    }
    list_curves!(on_prime_curves!(on, kernel));
    Ok(())
}

/// The throughput of AVX-512F over that of AVX2, on BLS12-381. Their rounds alternate, and the
/// quickest of each counts, since other work on the machine can only add to a round's time.
fn avx512f_gain() -> f64 {
    let questions = Questions::<prime::Bls12_381>::new();
    let mut best = [Duration::MAX; 2];
    for _ in 0..10 {
        for (kernel, best) in [Kernel::Avx2, Kernel::Avx512F].into_iter().zip(&mut best) {
            let start = Instant::now();
            std::hint::black_box(questions.pairings(Vectorized::routines(kernel), 8));
            *best = start.elapsed().min(*best);
        }
    }
    best[0].div_duration_f64(best[1])
}

impl Kernel {
    /// The kernel with which this thread computes.
    pub fn current() -> Self {
        let chosen =
            || CHOICE.get_or_init(|| first_fit(Self::is_supported, known_answers, avx512f_gain));
        OVERRIDE.get().unwrap_or_else(|| chosen().kernel)
    }

    /// The same, unless the items are too few for a vector.
    pub(crate) fn for_items(count: usize) -> Self {
        let kernel = if count < 2 { Self::Portable } else { Self::current() };
        let worthwhile = count >= kernel.vector_cost().div_ceil(Self::Portable.vector_cost());
        if worthwhile { kernel } else { Self::Portable }
    }

    /// Has this thread compute with this kernel for a while, as tests and benchmarks need.
    pub fn scope<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = OVERRIDE.replace(Some(self));
        let output = work();
        OVERRIDE.set(outer);
        output
    }
}

#[cfg(test)]
mod tests {
    use super::{Kernel::*, *};

    fn chosen(has: &[Kernel], faulty: &[Kernel], gain: f64) -> (Kernel, Vec<Kernel>) {
        let test = |kernel| if faulty.contains(&kernel) { Err("failed".into()) } else { Ok(()) };
        let choice = first_fit(|kernel| has.contains(&kernel), test, || gain);
        (choice.kernel, choice.passed_over.iter().map(|(kernel, _)| *kernel).collect())
    }

    #[test]
    fn a_kernel_that_fails_gives_way_to_the_next() {
        assert_eq!(chosen(&Kernel::ALL, &[], 2.0), (Avx512Ifma, vec![]));
        assert_eq!(chosen(&Kernel::ALL, &[Avx512Ifma], 2.0), (Avx512F, vec![Avx512Ifma]));
        assert_eq!(chosen(&[Avx2, IfmaModel], &[Avx2], 2.0), (Portable, vec![Avx2]));
    }

    #[test]
    fn avx512f_must_win_its_trial() {
        assert_eq!(chosen(&[Avx512F, Avx2], &[], 1.31), (Avx512F, vec![]));
        assert_eq!(chosen(&[Avx512F, Avx2], &[], 1.29), (Avx2, vec![Avx512F]));
    }
}
