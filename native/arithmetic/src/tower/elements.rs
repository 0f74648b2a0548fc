//! How the elements of the extensions lie in memory, whatever the base field.

/// c0 + c1·u.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Fp2<F> {
    pub c0: F,
    pub c1: F,
}

/// The coefficient of wⁱ is at `[i % 2][i / 2]`, as in blst and in the `standard` format.
#[derive(Copy)]
#[repr(C)]
pub struct Fp12<F>(pub [[Fp2<F>; 3]; 2]);

/// The derived method would copy each coefficient once for every level of the tower.
impl<F: Copy> Clone for Fp12<F> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<F> Fp12<F> {
    /// From the coefficient of each power of w.
    #[inline]
    pub fn from_fn(at: impl Fn(usize) -> Fp2<F>) -> Self {
        Self([[at(0), at(2), at(4)], [at(1), at(3), at(5)]])
    }

    /// The coefficient of wⁱ.
    #[inline(always)]
    pub fn at(&self, i: usize) -> &Fp2<F> {
        &self.0[i % 2][i / 2]
    }
}

/// The line y = slope·x - offset on the twist.
#[derive(Clone, Copy)]
pub struct Line<F> {
    pub slope: Fp2<F>,
    pub offset: Fp2<F>,
}
