//! The choice between ADX and plain Rust.

/// Evaluates `$body` with `$multiplier` naming the best `Montgomery` that the processor runs.
macro_rules! with_multiplier {
    ($multiplier:ident => $body:expr) => {
        match () {
            #[cfg(target_arch = "x86_64")]
            () if $crate::kernels::cpu::has_adx() => {
                type $multiplier = $crate::kernels::words::adx::Adx;
                $body
            }
            () => {
                type $multiplier = $crate::kernels::words::montgomery::Plain;
                $crate::kernels::words::dispatch::apart(move || $body)
            }
        }
    };
}
pub(crate) use with_multiplier;

/// Keeps the portable code from crowding the other out of the instruction cache.
#[cfg_attr(target_arch = "x86_64", inline(never))]
pub fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}
