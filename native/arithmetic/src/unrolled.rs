//! Loops that must be unrolled, whatever the optimiser thinks of their size.

/// Runs the body for each index below `$count`, a constant of at most 14.
macro_rules! unrolled {
    ($i:ident < $count:expr => $body:expr) => {
        $crate::unrolled::unrolled!($i < $count => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13)
    };
    ($i:ident < $count:expr => $body:expr; $($index:literal)+) => {
        $(#[allow(unconditional_panic, arithmetic_overflow)] // The lints see the dead copies too.
        if const { $index < $count } {
            let $i: usize = $index;
            $body;
        })+
    };
}
pub(crate) use unrolled;
