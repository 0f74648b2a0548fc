//! Moving digits from lane to lane.

use super::{
    packed2::Complex,
    radix::Radix,
    simd::{Ifma, Words},
};

/// What is added to an index to name a lane of the second source.
pub const SECOND: u64 = 8;

/// One digit of an element of Fp or of Fp2, in each lane.
pub trait Shuffle: Copy {
    fn with(self, second: Self, indices: &Words) -> Self;
}

impl<V: Ifma> Shuffle for V {
    #[inline(always)]
    fn with(self, second: Self, indices: &Words) -> Self {
        self.shuffle(second, indices.vector())
    }
}

impl<R: Radix<Vector: Ifma>> Shuffle for Complex<R> {
    #[inline(always)]
    fn with(self, Self([c0, c1]): Self, indices: &Words) -> Self {
        Self([self.0[0].with(c0, indices), self.0[1].with(c1, indices)])
    }
}

/// Each lane is the one that its index names.
#[inline(always)]
pub fn shuffle<T: Shuffle>(first: T, second: T, indices: &Words) -> T {
    first.with(second, indices)
}
