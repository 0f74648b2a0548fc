//! Loops that must be unrolled and closures that must be inlined, whatever their size.

/// Runs the body for each index below `$count`, a constant of at most 14.
///
/// Where a vector is named first, the loop stays a loop if that vector is a model.
macro_rules! unrolled {
    (on $vector:ty: $i:ident < $count:expr => $body:expr) => {
        if const { <$vector>::IS_MODEL } {
            for $i in 0..std::hint::black_box($count) {
                $body;
            }
        } else {
            $crate::unrolled::unrolled!($i < $count => $body);
        }
    };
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

/// A closure that is sure to be inlined, as any that handles a vector must be.
macro_rules! inlined {
    ($($argument:pat_param),+ => $body:expr) => {
        std::convert::identity(
            #[inline(always)]
            |$($argument),+| $body,
        )
    };
}
pub(crate) use inlined;
